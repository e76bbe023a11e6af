/** Findings and changes point into the files as the user has them, whichever pass made them. */

import { diffLines, type LineDiff } from "../support/lines.ts";
import { memoize } from "../support/memoize.ts";
import type { Location } from "../support/migration.ts";
import { partition } from "../syntax/source-file.ts";
import type { Result } from "./pass.ts";

/** From a place in the changed files to where it was in the original. On a line that changed, that is the whole line. */
export function tracerOf({
  files,
  origins,
}: Pick<Result, "files" | "origins">): <Place extends Location>(place: Place) => Place {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const diffOf = memoize(diffLines);
  return (place) => {
    const origin = origins.get(place.path);
    if (origin) return { ...place, ...origin, ...("excerpt" in place && { excerpt: "" }) };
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
    return {
      ...place,
      ...location,
      ...("excerpt" in place && place.excerpt !== "" && !isSame && { excerpt: text.trimEnd() }),
    };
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
