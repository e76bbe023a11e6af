/** Moves and removes entries together with the comments that describe them. */

import type { EntryNode, Range } from "../syntax/nodes.ts";
import { partition } from "../syntax/source-file.ts";
import { type Edit, remove, type Span, span } from "./edits.ts";
import { skipSpacesBack, startsLine } from "./entries.ts";

/** The entry, the comments directly above it, and those at the end of its last line. */
export function withComments(entry: EntryNode): Span {
  const { file } = entry;
  const { comments, text } = file;
  let { start, end } = entry;
  for (let index = partition(comments, (comment) => comment.start < start) - 1; index >= 0; index--) {
    const comment = comments[index] as Range;
    if (!/^[ \t\r]*\n?[ \t]*$/.test(text.slice(comment.end, start)) || !startsLine({ file, ...comment })) break;
    start = comment.start;
  }
  for (let index = partition(comments, (comment) => comment.start < end); index < comments.length; index++) {
    const comment = comments[index] as Range;
    if (!/^[ \t]*$/.test(text.slice(end, comment.start))) break;
    end = comment.end;
  }
  return span(file, start, end);
}

/** Removes whole lines, with their comments and the blank line that would be left spare. */
export function removeWithComments(entries: readonly EntryNode[], extentOf = withComments): Edit[] {
  return [...Map.groupBy(entries, ({ file }) => file)].flatMap(([file, own]) => {
    const { text } = file;
    const runs: { start: number; end: number }[] = [];
    for (const { start, end } of own.map(extentOf).sort((a, b) => a.start - b.start)) {
      const last = runs.at(-1);
      if (last && text.slice(last.end, start).trim() === "") last.end = end;
      else runs.push({ start, end });
    }
    return runs.map(({ start, end }) => {
      const [above, below] = [text.slice(0, skipSpacesBack(text, start)), text.slice(end)];
      const [lineEnd = "", gapBelow = ""] = /^([ \t\r]*\n?)((?:[ \t\r]*\n)*)/.exec(below)?.slice(1) ?? [];
      const gapAbove = /(?<=\n)\s*$/.exec(above.slice(above.trimEnd().length))?.[0] ?? "";
      const isFirst = /^$|\{$/.test(above.trimEnd().slice(-1));
      const isLast = /^\s*(?:\}|$)/.test(below);
      const from = above.length - (isLast || gapBelow ? gapAbove.length : 0);
      return remove(span(file, from, end + lineEnd.length + (isFirst ? gapBelow.length : 0)));
    });
  });
}
