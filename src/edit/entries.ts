/** Adds and removes whole arguments and blocks, and leaves the lines and comments around them as they are. */

import type { EntryNode, Node, ObjectNode } from "../syntax/nodes.ts";
import { isInsideInterpolation, positionAmong } from "../syntax/tree.ts";
import { code, type Edit, type Fragment, insert, remove, replace, type Span, span } from "./edits.ts";

/** A line break within a comment ends no argument, and so does not count. */
export function hasLineBreak(file: Node["file"], start: number, end: number): boolean {
  if (start < end && file.text[start] === "\n") return true;
  const text = file.text.slice(start, end);
  if (!text.includes("\n")) return false;
  if (!text.includes("/*")) return true;
  let from = start;
  return [...file.commentsIn({ start, end }), { start: end, end }].some((comment) => {
    const gap = file.text.slice(from, comment.start);
    from = comment.end;
    return gap.includes("\n");
  });
}

/** The offset before the spaces and tabs that end at `offset`. */
export function skipSpacesBack(text: string, offset: number): number {
  let at = offset;
  while (text[at - 1] === " " || text[at - 1] === "\t") at--;
  return at;
}

export function startsLine({ file, start }: Span): boolean {
  const at = skipSpacesBack(file.text, start);
  return at === 0 || file.text[at - 1] === "\n" || file.text[at - 1] === "\uFEFF";
}

/** The comments within a span, each on a line of its own, to be put back where the span's text is dropped. */
export function commentLines(target: Span, except: readonly Span[] = []): string {
  const { file } = target;
  const lost = file
    .commentsIn(target)
    .filter((comment) => !except.some(({ start, end }) => start <= comment.start && comment.end <= end));
  return lost.map((comment) => `${file.slice(comment)}\n`).join("");
}

const REST_OF_LINE = /[ \t]*(?:\r?\n|$)/y;
const BLANK_LINE = /[ \t]*\r?\n/y;

function matchEnd(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/**
 * Removes an entry with its line, and a blank line that would be left spare. Comments within it stay, unless they are
 * in one of the `moved` spans.
 */
export function removeEntry(entry: EntryNode, moved: readonly Span[] = []): Edit {
  const { file } = entry;
  const { text } = file;
  if (file.isJson) return remove(jsonEntryWithComma(entry));
  // A comma on a later line goes by itself, and the line break before it may be the only one.
  const end = entry.comma && !hasLineBreak(file, entry.end, entry.comma.start) ? entry.comma.end : entry.end;
  const comments = commentLines(span(file, entry.start, end), moved);
  const lineEnd = startsLine(entry) ? matchEnd(REST_OF_LINE, text, end) : undefined;
  if (comments) return replace(span(file, entry.start, end), lineEnd === undefined ? comments : comments.trimEnd());
  if (lineEnd === undefined)
    return remove(span(file, entry.start, end + (/^[ \t]*/.exec(text.slice(end, end + 80))?.[0].length ?? 0)));

  const lineStart = skipSpacesBack(text, entry.start);
  const isFirstLine = lineStart === (text.startsWith("\uFEFF") ? 1 : 0);
  const isAfterGap =
    isFirstLine || /(?:\n[ \t\r]*|\{[ \t\r]*)\n$/.test(text.slice(Math.max(lineStart - 80, 0), lineStart));
  return remove(span(file, lineStart, (isAfterGap && matchEnd(BLANK_LINE, text, lineEnd)) || lineEnd));
}

function jsonEntryWithComma(entry: EntryNode): Span {
  const { entries } = entry.parent as ObjectNode;
  const index = positionAmong(entries, entry);
  const [previous, next] = [entries[index - 1], entries[index + 1]];
  return next ? span(entry.file, entry.start, next.start) : span(entry.file, previous?.end ?? entry.start, entry.end);
}

/** Opens a line in the braces: after `previous` and its trailing comment, else as the first. */
export function addEntry(body: ObjectNode, line: Fragment, previous?: EntryNode): Edit[] {
  const { file, entries } = body;
  if (file.isJson) {
    const [first] = entries;
    return [
      first
        ? insert(file, first.start, code`${line},${file.text.slice(body.start + 1, first.start) || " "}`)
        : insert(file, body.start + 1, code` ${line} `),
    ];
  }
  const after = previous ? (previous.comma?.end ?? previous.end) : body.start + 1;
  const [first] = entries;
  const next = previous ? entries[positionAmong(entries, previous) + 1] : first;
  const limit = next?.start ?? body.end - 1;
  const trailing = file
    .commentsIn({ start: after, end: limit })
    .findLast(({ start }) => !hasLineBreak(file, after, start));
  const at = trailing?.end ?? after;
  return [insert(file, at, code`\n${line}`), ...spreadOverLines(body)];
}

/** Gives the braces and each entry a line of their own. Two transforms may both ask for this. */
export function spreadOverLines(body: ObjectNode): Edit[] {
  const { file, entries } = body;
  const isFile = body === file.body;
  const edits: Edit[] = [];
  for (let index = isFile ? 1 : 0; index < entries.length + (isFile ? 0 : 1); index++) {
    const previous = index > 0 ? entries[index - 1] : undefined;
    const stop = index < entries.length ? (entries[index] as EntryNode).start : body.end - 1;
    const from = previous ? (previous.comma?.end ?? previous.end) : body.start + 1;
    if (hasLineBreak(file, previous?.end ?? from, stop)) continue;
    edits.push(replace(span(file, Math.max(skipSpacesBack(file.text, stop), from), stop), "\n"));
  }
  return edits;
}

/** In JSON an expression has to stand in a string, unless it is in one already. */
export function needsJsonString(node: Node): boolean {
  return node.file.isJson && !isInsideInterpolation(node);
}
