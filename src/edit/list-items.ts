import type { ListNode } from "../syntax/nodes.ts";
import { type Edit, remove, respell, type Span, span } from "./edits.ts";
import { hasLineBreak, skipSpacesBack, startsLine } from "./entries.ts";

/** Puts any number of texts in the place of each item, and keeps the list's layout and comments. */
export function replaceItems(list: ListNode, texts: readonly (readonly string[])[]): Edit[] {
  const { file, items } = list;
  const isOneLine = !hasLineBreak(file, list.start, list.end) && file.commentsIn(list).length === 0;
  if (texts.some(({ length }) => length === 0) && (isOneLine || file.isJson))
    return [respell(list, `[${texts.flat().join(", ")}]`)];
  return items.flatMap((item, index) => {
    const text = texts[index]?.join(startsLine(item) ? ",\n" : ", ");
    if (text) return text === file.slice(item) ? [] : [respell(item, text)];
    const [rest = "", lineEnd] = /^[ \t]*,?[ \t]*(\r?\n)?/.exec(file.text.slice(item.end, list.end)) ?? [];
    const [comma] = rest.includes(",") ? [] : commasIn(span(file, item.end, items[index + 1]?.start ?? list.end));
    const isAlone = lineEnd !== undefined && startsLine(item);
    const end = item.end + rest.length - (isAlone ? 0 : (lineEnd?.length ?? 0));
    const removal = remove(span(file, isAlone ? skipSpacesBack(file.text, item.start) : item.start, end));
    return comma === undefined ? [removal] : [removal, remove(span(file, comma, comma + 1))];
  });
}

const COMMENT_OR_COMMA = /\/\*.*?\*\/|(?:#|\/\/)[^\n]*|,/gs;

/** The offsets of the commas in the gap between two items. */
export function commasIn(gap: Span): number[] {
  const matches = [...gap.file.slice(gap).matchAll(COMMENT_OR_COMMA)];
  return matches.filter(([text]) => text === ",").map(({ index }) => gap.start + index);
}
