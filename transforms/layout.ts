import { type Edit, insert, remove, replace, span } from "../src/engine/edits.ts";
import { commentLines, hasLineBreak, spreadOverLines } from "../src/rewrite/entries.ts";
import type { EntryNode, ListNode, ObjectNode } from "../src/syntax/nodes.ts";
import { isIdentifier } from "../src/syntax/tree.ts";
import { type Context, defineTransform } from "../src/transform.ts";

export default defineTransform({
  id: "layout",
  kind: "required",
  summary: "Put names, commas and line breaks where the newer syntax needs them.",
  why: "0.11 ignored line breaks and spare commas, and let any name be quoted. Later engines reject all of that.",
  example: {
    before: 'output "zone"\n{\n  "value" = "north", description = "Where it runs"\n}\n',
    after: 'output "zone" {\n  value       = "north"\n  description = "Where it runs"\n}\n',
  },

  visit: {
    object(body, context) {
      if (body.file.isJson) context.change(body, trailingJsonComma(body, body.entries.at(-1)));
      else {
        const edits = context.analysis.slots.isBlockBody(body) ? layOutBlock(body, context) : layOutMap(body);
        context.change(body.entries[0]?.key ?? body, [...edits, ...body.entries.flatMap(joinHeader)]);
      }
    },

    list(list, { change }) {
      if (list.file.isJson) change(list, trailingJsonComma(list, list.items.at(-1)));
      else if (list.file.legacyOnly) change(list, fixCommas(list));
    },
  },
});

function layOutBlock(body: ObjectNode, { analysis }: Context): Edit[] {
  const { file, entries } = body;
  const edits: Edit[] = [];
  for (const { key, name, comma } of entries) {
    if (comma) edits.push(remove({ file, ...comma }));
    if (key.kind === "template" && isIdentifier(name ?? "")) {
      edits.push(remove(span(file, key.start, key.start + 1)), remove(span(file, key.end - 1, key.end)));
    }
  }
  const [first] = entries;
  const isOneLiner =
    entries.length === 1 &&
    first !== undefined &&
    !hasLineBreak(file, body.start, first.start) &&
    !hasLineBreak(file, first.end, body.end) &&
    analysis.slots.of(first).form !== "block";
  return first === undefined || isOneLiner ? edits : [...edits, ...spreadOverLines(body)];
}

function layOutMap({ file, entries }: ObjectNode): Edit[] {
  return entries.flatMap(({ end, comma }, index) => {
    const next = entries[index + 1];
    if (comma) return hasLineBreak(file, end, comma.start) ? [remove({ file, ...comma })] : [];
    return next && !hasLineBreak(file, end, next.start) ? [insert(file, end, ",")] : [];
  });
}

/** Brings a label, an `=`, a brace or a value up to the line of its name. Comments between them go above. */
function joinHeader(entry: EntryNode): Edit[] {
  const { file, key, labels, equals, value } = entry;
  if (!hasLineBreak(file, key.end, value.start)) return [];
  const tokens = [key, ...labels, ...(equals ? [equals] : []), value];
  const gaps = tokens.slice(1).map((token, index) => span(file, tokens[index]?.end ?? 0, token.start));
  const broken = gaps.filter((gap) => hasLineBreak(file, gap.start, gap.end));
  const comments = broken.map((gap) => commentLines(gap)).join("");
  return [...broken.map((gap) => replace(gap, " ")), ...(comments ? [insert(file, entry.start, comments)] : [])];
}

function fixCommas({ file, items, start, end }: ListNode): Edit[] {
  return [...items, undefined].flatMap((item, index) => {
    const gap = span(file, items[index - 1]?.end ?? start + 1, item?.start ?? end - 1);
    const comments = file.commentsIn(gap);
    const commas = [...file.slice(gap).matchAll(/,/g)]
      .map((match) => gap.start + match.index)
      .filter((at) => !comments.some((comment) => comment.start <= at && at < comment.end));
    if (commas.length === 0) return index > 0 && item ? [insert(file, gap.start, ",")] : [];
    return commas.slice(index === 0 ? 0 : 1).map((at) => remove(span(file, at, at + 1)));
  });
}

function trailingJsonComma({ file, end }: ObjectNode | ListNode, last: { readonly end: number } | undefined): Edit[] {
  const at = last ? file.text.slice(last.end, end).search(/^\s*,/) === 0 && file.text.indexOf(",", last.end) : false;
  return at === false ? [] : [remove(span(file, at, at + 1))];
}
