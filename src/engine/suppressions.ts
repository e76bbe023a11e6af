/** `# tflift-ignore ID: reason` and `# tflift-ignore-file`. */
import type { EntryNode, Range } from "../syntax/nodes.ts";
import { partition, type SourceFile } from "../syntax/source-file.ts";
import type { Span } from "./edits.ts";

export interface Suppression {
  readonly comment: Span;
  readonly covers: Range;
  /** Empty for all transforms. */
  readonly transforms: readonly string[];
  readonly isWholeFile: boolean;
}

const DIRECTIVE = /^(?:#|\/\/|\/\*)\s*tflift-ignore(-file)?(?![\w-])([^:*]*)/;
const NONE: readonly Suppression[] = [];
const byFile = new WeakMap<SourceFile, readonly Suppression[]>();

export function suppressionsIn(file: SourceFile): readonly Suppression[] {
  let found = byFile.get(file);
  if (!found) {
    found = file.text.includes("tflift-ignore") ? readSuppressions(file) : NONE;
    byFile.set(file, found);
  }
  return found;
}

export function isSuppressed(transform: string, at: Span): boolean {
  return suppressionsIn(at.file).some(
    ({ covers, transforms, isWholeFile }) =>
      (isWholeFile || (covers.start <= at.start && at.end <= covers.end)) &&
      (transforms.length === 0 || transforms.includes(transform)),
  );
}

export function isIgnoredFile(file: SourceFile): boolean {
  return suppressionsIn(file).some(({ isWholeFile, transforms }) => isWholeFile && transforms.length === 0);
}

function readSuppressions(file: SourceFile): Suppression[] {
  const entries = file.nodes.filter((node) => node.kind === "entry").sort((a, b) => a.start - b.start);
  return file.comments.flatMap((comment) => {
    const [directive, wholeFile, ids = ""] = DIRECTIVE.exec(file.slice(comment)) ?? [];
    const covers = wholeFile ? file.body : coveredEntry(file, entries, comment);
    if (!directive || !covers) return [];
    const transforms = ids.split(/[\s,]+/).filter((id) => id !== "");
    return [{ comment: { file, ...comment }, covers, transforms, isWholeFile: wholeFile !== undefined }];
  });
}

/** The entry that starts on the comment's own line, else the next one. */
function coveredEntry(file: SourceFile, entries: readonly EntryNode[], comment: Range): Range | undefined {
  const lineStart = file.text.lastIndexOf("\n", comment.start) + 1;
  const entry = entries[partition(entries, ({ start }) => start < lineStart)];
  return entry && { start: entry.start, end: entry.comma?.end ?? entry.end };
}
