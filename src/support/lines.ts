/** Which lines of a file changed. Diffs, SARIF fixes and editor edits all start here. */

import { diffArrays } from "diff";
import { watchMemory } from "./memory.ts";
import type { FileChange, LineWindow } from "./migration.ts";

/** Myers' algorithm is quadratic at worst, so it sees no more than this many lines of each text at a time. */
const SLICE = 200;

export interface LineDiff {
  /** Each line keeps its line end. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** In order, with at least one equal line between two of them. Every other line is equal. */
  readonly blocks: readonly LineWindow[];
}

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Takes time in proportion to the file: lines are only searched for within its windows. */
export function diffLines(file: Pick<FileChange, "before" | "after" | "windows">): LineDiff {
  const before = splitLines(file.before);
  const after = splitLines(file.after);
  const blocks: LineWindow[] = [];
  let old = 0;
  let fresh = 0;

  function keep(count: number): void {
    old += count;
    fresh += count;
  }

  function replace(beforeCount: number, afterCount: number): void {
    if (beforeCount + afterCount === 0) return;
    watchMemory();
    const previous = blocks.at(-1);
    const joins = previous !== undefined && previous.beforeStart + previous.beforeCount === old;
    const { beforeStart, afterStart } = joins ? previous : { beforeStart: old, afterStart: fresh };
    if (joins) blocks.pop();
    old += beforeCount;
    fresh += afterCount;
    blocks.push({ beforeStart, beforeCount: old - beforeStart, afterStart, afterCount: fresh - afterStart });
  }

  function pairUpTo(oldEnd: number, freshEnd: number): void {
    while (old < Math.min(oldEnd, before.length) && fresh < Math.min(freshEnd, after.length)) {
      if (before[old] === after[fresh]) keep(1);
      else replace(1, 1);
    }
  }

  function searchUpTo(oldEnd: number, freshEnd: number): void {
    while (old < oldEnd && fresh < freshEnd) {
      if (before[old] === after[fresh]) keep(1);
      else if (oldEnd - old === 1 && freshEnd - fresh === 1) replace(1, 1);
      else searchSlice(oldEnd, freshEnd);
    }
    replace(Math.max(0, oldEnd - old), Math.max(0, freshEnd - fresh));
  }

  function searchSlice(oldEnd: number, freshEnd: number): void {
    const isLast = oldEnd - old <= SLICE && freshEnd - fresh <= SLICE;
    const parts = diffArrays(
      before.slice(old, Math.min(oldEnd, old + SLICE)),
      after.slice(fresh, Math.min(freshEnd, fresh + SLICE)),
    );
    // What follows a slice's last match may match further on, so the next slice sees it again.
    const halfway = old + fresh + SLICE / 2;
    const lastMatch = parts.findLastIndex((part) => !part.added && !part.removed);
    for (const [index, { added, removed, count }] of parts.entries()) {
      if (!isLast && lastMatch >= 0 && index > lastMatch && old + fresh >= halfway) return;
      if (added || removed) replace(removed ? count : 0, added ? count : 0);
      else keep(count);
    }
  }

  for (const { beforeStart, beforeCount, afterStart, afterCount } of file.windows) {
    pairUpTo(beforeStart, afterStart);
    searchUpTo(Math.min(beforeStart + beforeCount, before.length), Math.min(afterStart + afterCount, after.length));
  }
  pairUpTo(before.length, after.length);
  searchUpTo(before.length, after.length);
  return { before, after, blocks };
}

/** Counted from 0, in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export interface TextEdit {
  readonly range: { readonly start: Position; readonly end: Position };
  readonly newText: string;
}

/** Disjoint edits that turn the old text into the new. Most readers of a file drop its BOM, and so count without it. */
export function textEdits(file: Pick<FileChange, "before" | "after" | "windows">, countsBom = false): TextEdit[] {
  const { before, after, blocks } = diffLines(
    countsBom ? file : { ...file, before: withoutBom(file.before), after: withoutBom(file.after) },
  );
  const lastLine = before.at(-1) ?? "\n";
  const startOf = (line: number): Position =>
    line === before.length && !lastLine.endsWith("\n")
      ? { line: line - 1, character: lastLine.length }
      : { line, character: 0 };
  return blocks.map((block) => ({
    range: { start: startOf(block.beforeStart), end: startOf(block.beforeStart + block.beforeCount) },
    newText: after.slice(block.afterStart, block.afterStart + block.afterCount).join(""),
  }));
}

export function withoutBom(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}

export function countLines(files: readonly FileChange[]): { readonly added: number; readonly removed: number } {
  const blocks = files.flatMap((file) => diffLines(file).blocks);
  return {
    added: blocks.reduce((sum, { afterCount }) => sum + afterCount, 0),
    removed: blocks.reduce((sum, { beforeCount }) => sum + beforeCount, 0),
  };
}
