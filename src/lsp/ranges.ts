import type { Position, Range } from "vscode-languageserver";
import type { Location } from "../index.ts";

export function rangeOf({ line, column, endLine, endColumn }: Location): Range {
  return { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } };
}

export function compare(one: Position, other: Position): number {
  return one.line - other.line || one.character - other.character;
}

/** What the range touches in one file, innermost first. */
export function touching<Item extends Location>(items: readonly Item[], path: string, range: Range): Item[] {
  const touches = ({ start, end }: Range): boolean => compare(start, range.end) <= 0 && compare(range.start, end) <= 0;
  return items
    .filter((item) => item.path === path && touches(rangeOf(item)))
    .sort((a, b) => b.line - a.line || b.column - a.column || a.endLine - b.endLine || a.endColumn - b.endColumn);
}
