/** `# tflift-ignore ID: reason` and `# tflift-ignore-file`. */

import { type Span, span } from "../edit/edits.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { EntryNode, Range } from "../syntax/nodes.ts";
import { partition, type SourceFile } from "../syntax/source-file.ts";
import { entryAround } from "../syntax/tree.ts";
import { SpanSet } from "./span-set.ts";

export interface Suppression {
  readonly comment: Span;
  readonly covers: Span;
  /** Empty for all transforms. */
  readonly transforms: readonly string[];
  readonly isWholeFile: boolean;
}

const DIRECTIVE = /^(?:#+|\/\/+|\/\*+)\s*tflift-ignore(-file)?(?![\w-])([^:*]*)/;
const EVERY_TRANSFORM = "*";

export const suppressionsIn: (file: SourceFile) => readonly Suppression[] = memoizeWeakly((file: SourceFile) => {
  if (!file.text.includes("tflift-ignore")) return [];
  const entries = file.nodes.filter((node) => node.kind === "entry").sort((a, b) => a.start - b.start);
  return file.comments.flatMap((comment) => {
    const [directive, wholeFile, ids = ""] = DIRECTIVE.exec(file.slice(comment)) ?? [];
    const covers = directive && (wholeFile ? file.body : coveredEntry(file, entries, comment));
    if (!covers) return [];
    const transforms = ids.split(/[\s,]+/).filter((id) => id !== "");
    return [{ comment: { file, ...comment }, covers, transforms, isWholeFile: wholeFile !== undefined }];
  });
});

const coverageIn: (file: SourceFile) => ReadonlyMap<string, SpanSet> = memoizeWeakly((file: SourceFile) => {
  const pairs = suppressionsIn(file).flatMap(({ covers, transforms }) =>
    (transforms.length > 0 ? transforms : [EVERY_TRANSFORM]).map((id) => ({ id, covers })),
  );
  const groups = [...Map.groupBy(pairs, ({ id }) => id)];
  return new Map(groups.map(([id, group]) => [id, new SpanSet(group.map(({ covers }) => covers))]));
});

export function isSuppressed(transform: string, at: Span): boolean {
  const coverage = coverageIn(at.file);
  return coverage.size > 0 && Boolean(coverage.get(transform)?.covers(at) || coverage.get(EVERY_TRANSFORM)?.covers(at));
}

export const isIgnoredFile: (file: SourceFile) => boolean = memoizeWeakly((file: SourceFile) =>
  suppressionsIn(file).some(({ isWholeFile, transforms }) => isWholeFile && transforms.length === 0),
);

/** The entry that starts on the comment's own line, else the argument that it stands in or ends, else the next entry. */
function coveredEntry(file: SourceFile, entries: readonly EntryNode[], comment: Range): Span | undefined {
  const lineStart = comment.start - file.position(comment.start).column + 1;
  const index = partition(entries, ({ start }) => start < lineStart);
  let entry = entries[index];
  if (!entry || entry.start > comment.start) {
    let around = entries[index - 1];
    while (around && around.end <= lineStart) around = entryAround(around);
    const holdsComment = around !== undefined && around.end > comment.start;
    const holdsNext = holdsComment && (around?.value.kind === "object" || (entry && entry.end <= (around?.end ?? 0)));
    if (around && !holdsNext) entry = around;
  }
  return entry && span(file, entry.start, entry.comma?.end ?? entry.end);
}
