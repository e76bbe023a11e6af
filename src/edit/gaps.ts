import type { EntryNode, ObjectNode } from "../syntax/nodes.ts";
import { type Edit, remove, span } from "./edits.ts";

/** Removes the blank lines that would end a file or a block once these entries are gone, each from its `startOf`. */
export function removeTrailingGaps(
  removed: readonly EntryNode[],
  startOf = (entry: EntryNode): number => entry.start,
): Edit[] {
  const gone = new Set(removed);
  return [...new Set(removed.map(({ parent }) => parent as ObjectNode))].flatMap((body) => {
    const { file } = body;
    const isBlank = (start: number, end: number): boolean => file.text.slice(start, end).trim() === "";
    let end = body === file.body ? file.original.length : body.end - 1;
    const last = end;
    for (const entry of body.entries.toReversed()) {
      if (!gone.has(entry) || !isBlank(entry.end, end)) break;
      end = startOf(entry);
    }
    const start = file.text.indexOf("\n", file.text.slice(0, end).trimEnd().length) + 1;
    const lineStart = file.text.lastIndexOf("\n", end) + 1;
    return end < last && !file.isJson && start > 0 && start < lineStart ? [remove(span(file, start, lineStart))] : [];
  });
}
