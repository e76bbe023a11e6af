/** Joins a migration with one that was made from its result, so that the two read as one from the original files. */

import { diffLines, type LineDiff } from "../support/lines.ts";
import { memoize } from "../support/memoize.ts";
import type { Change, FileChange, Finding, Location } from "../support/migration.ts";
import { partition } from "../syntax/source-file.ts";
import { inFileOrder } from "./findings.ts";
import type { Run } from "./run.ts";

type Result = Run["migration"];

/** `id` is the one transform of the later migration. Its other findings only repeat those of the earlier. */
export function chain(earlier: Result, later: Result, id: string): Result {
  const files = new Map(earlier.files.map((file) => [file.path, file]));
  for (const file of later.files) {
    const first = files.get(file.path);
    files.set(file.path, first ? joinFileChanges(first, file) : file);
  }
  const traceBack = tracerOf(earlier.files);
  const isNew = ({ transform, severity }: Finding): boolean =>
    transform === id || (transform === "engine" && severity === "error");
  return {
    ...earlier,
    files: [...files.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
    describeChanges: () => [...earlier.describeChanges(), ...later.describeChanges().map(traceBack)],
    changeCount: earlier.changeCount + later.changeCount,
    withheld: [...earlier.withheld, ...later.withheld.map(traceBack)],
    findings: inFileOrder([...earlier.findings, ...later.findings.filter(isNew).map(traceBack)]),
  };
}

function joinFileChanges(first: FileChange, second: FileChange): FileChange {
  const lineCount = (text: string): number => text.split("\n").length;
  const isDeleted = second.status === "deleted";
  return {
    ...first,
    ...(isDeleted && { status: "deleted", path: first.renamedFrom ?? first.path, renamedFrom: undefined }),
    after: second.after,
    windows: [
      { beforeStart: 0, beforeCount: lineCount(first.before), afterStart: 0, afterCount: lineCount(second.after) },
    ],
    transforms: [...first.transforms, ...second.transforms],
  };
}

/** From a place in the changed files to where it was in the original. On a line that changed, that is the whole line. */
export function tracerOf(files: readonly FileChange[]): <Place extends Change | Finding>(place: Place) => Place {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const diffOf = memoize(diffLines);
  return (place) => {
    const file = byPath.get(place.path);
    if (!file || file.status === "created") return place;
    const diff = diffOf(file);
    const [line, endLine] = [originalLine(diff, place.line), originalLine(diff, place.endLine)];
    const [text, endText] = [diff.before[line - 1] ?? "", diff.before[endLine - 1] ?? ""];
    const isSame = text === diff.after[place.line - 1] && endText === diff.after[place.endLine - 1];
    const location: Location = {
      path: file.renamedFrom ?? file.path,
      line,
      column: isSame ? place.column : text.length - text.trimStart().length + 1,
      endLine,
      endColumn: isSame ? place.endColumn : endText.trimEnd().length + 1,
    };
    return { ...place, ...location, ...("excerpt" in place && !isSame && { excerpt: text.trimEnd() }) };
  };
}

function originalLine({ before, blocks }: LineDiff, line: number): number {
  const block = blocks[partition(blocks, ({ afterStart }) => afterStart < line) - 1];
  if (!block) return line;
  const offset = line - block.afterStart;
  const within =
    offset > block.afterCount ? offset - block.afterCount + block.beforeCount : Math.min(offset, block.beforeCount);
  return Math.max(1, Math.min(before.length, block.beforeStart + within));
}
