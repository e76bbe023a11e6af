import {
  type Context,
  commasIn,
  commentLines,
  defineTransform,
  type Edit,
  type EntryNode,
  hasLineBreak,
  insert,
  isIdentifier,
  LABEL_COUNTS,
  type ListNode,
  type Node,
  type ObjectNode,
  remove,
  replace,
  type SourceFile,
  skipSpacesBack,
  span,
  spreadOverLines,
  startsLine,
} from "../../src/edit/index.ts";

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
      if (body.file.isJson) context.change(body, fixCommas(body, body.entries));
      else if (!isUsualBlock(body)) {
        const edits = context.analysis.slots.isBlockBody(body) ? layOutBlock(body, context) : layOutMap(body);
        for (const entry of body.entries) if (isSplitHeader(entry)) edits.push(...joinHeader(entry, context));
        if (edits.length > 0) context.change(body.entries[0]?.key ?? body, edits);
      }
    },

    list(list, { change }) {
      change(list, fixCommas(list, list.items));
    },

    call: (call, { change }) => change(call, joinBracket(call, call.name.end)),
    index: (index, { change }) => change(index, joinBracket(index, index.target.end)),

    file(file, { change }) {
      for (const at of file.strayReturns) {
        const stray = span(file, at, at + 1);
        change(stray, replace(stray, /\s/.test(file.text[at + 1] ?? " ") ? "" : " "));
      }
    },
  },
});

/** Written as a block, over several lines, in a file in which the scanner found nothing that later engines reject. */
function isUsualBlock({ file, parent, start, entries }: ObjectNode): boolean {
  if (file.legacyOnly || parent?.kind !== "entry" || parent.equalsAt) return false;
  return file.text[start + 1] === "\n" && entries.every(({ labels }) => labels.length === 0);
}

function layOutBlock(body: ObjectNode, { analysis }: Context): Edit[] {
  const { file, entries } = body;
  const edits: Edit[] = [];
  for (const entry of entries) {
    const { start, name, comma } = entry;
    if (comma) edits.push(removeComma(file, comma.start));
    if (file.text[start] !== '"' || name === undefined || !isIdentifier(name)) continue;
    const { key } = entry;
    // Only the quotes are claimed, so that the name between them can still be changed.
    if (file.slice(key) !== `"${name}"`) edits.push(replace(key, name));
    else edits.push(remove(span(file, key.start, key.start + 1)), remove(span(file, key.end - 1, key.end)));
  }
  const [first] = entries;
  const isOneLiner =
    entries.length === 1 &&
    first !== undefined &&
    !hasLineBreak(file, body.start, first.value.start) &&
    file.commentsIn({ start: first.start, end: first.value.start }).length === 0 &&
    !hasLineBreak(file, first.end, body.end) &&
    analysis.slots.of(first).form !== "block";
  return first === undefined || isOneLiner ? edits : edits.concat(spreadOverLines(body));
}

function layOutMap({ file, entries }: ObjectNode): Edit[] {
  return entries.flatMap(({ end, comma }, index) => {
    const next = entries[index + 1];
    if (comma) return hasLineBreak(file, end, comma.start) ? [removeComma(file, comma.start)] : [];
    return next && !hasLineBreak(file, end, next.start) ? [insert(file, end, ",")] : [];
  });
}

/** A line break or a comment may stand between its name and its value. */
function isSplitHeader({ file, start, value }: EntryNode): boolean {
  return /[\n/]/.test(file.text.slice(start, value.start));
}

/**
 * Brings a label, an `=`, a brace or a value up to the line of its name. Comments between them go above, as they do
 * from among labels, which other transforms may write anew.
 */
function joinHeader(entry: EntryNode, { analysis }: Context): Edit[] {
  const { file, key, labels, equalsAt, value, name = "" } = entry;

  const losesLabels =
    labels.length > (LABEL_COUNTS.get(name) ?? labels.length) ||
    (labels.length > 0 && analysis.slots.of(entry).form !== "block");
  const tokens = [key, ...labels, ...(equalsAt ? [span(file, equalsAt, equalsAt + 1)] : []), value];
  const gaps = tokens
    .slice(1)
    .map((token, index) => span(file, tokens[index]?.end ?? 0, token.start))
    .filter((gap) => hasLineBreak(file, gap.start, gap.end) || (losesLabels && file.commentsIn(gap).length > 0));
  const comments = gaps.map((gap) => commentLines(gap)).join("");
  return [...gaps.map((gap) => replace(gap, " ")), ...(comments ? [insert(file, entry.start, comments)] : [])];
}

/** 0.11 let a line break stand before the bracket of a call or an index. */
function joinBracket({ file, isLegacy, end }: Node, from: number): Edit[] {
  const gap = (isLegacy && /^\s*(?=[([])/.exec(file.text.slice(from, end))?.[0]) || "";
  return gap.includes("\n") ? [remove(span(file, from, from + gap.length))] : [];
}

/** A comma that starts a line takes the spaces after it along, and the line too if there is nothing else on it. */
function removeComma(file: SourceFile, at: number): Edit {
  const comma = span(file, at, at + 1);
  if (!startsLine(comma)) return remove(comma);
  const [spaces = "", lineEnd] = /^[ \t]*(\r?\n)?/.exec(file.text.slice(comma.end)) ?? [];
  const end = comma.end + spaces.length;
  if (lineEnd) return remove(span(file, skipSpacesBack(file.text, at), end));
  return remove(/[,}\]]/.test(file.text[end] ?? "") ? comma : span(file, at, end));
}

/** One comma between items, none before the first, and in JSON none after the last. */
function fixCommas({ file, start, end }: ListNode | ObjectNode, items: readonly Node[]): Edit[] {
  if (!file.legacyOnly) return [];
  const isJson = file.isJson && start < file.original.length;
  return [...items, undefined].flatMap((item, index) => {
    const gap = span(file, items[index - 1]?.end ?? start + 1, item?.start ?? end - 1);
    const commas = commasIn(gap);
    if (commas.length === 0) return index > 0 && item ? [insert(file, gap.start, ",")] : [];
    return commas.slice(index === 0 || (isJson && !item) ? 0 : 1).map((at) => removeComma(file, at));
  });
}
