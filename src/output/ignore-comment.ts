import { basename } from "node:path";
import { DIALECTS } from "../support/migration.ts";
import { parse } from "../syntax/parse.ts";
import { ParseError, type SourceFile } from "../syntax/source-file.ts";
import { isInsideInterpolation } from "../syntax/tree.ts";
import { roleOf } from "../workspace/file-names.ts";

export interface Insertion {
  readonly offset: number;
  readonly text: string;
}

/**
 * A suppression comment, above the innermost argument or block around the offset that starts a line. Right above the
 * offset it could land inside a heredoc. JSON has no comments, and gets none.
 */
export function ignoreComment(path: string, text: string, offset: number, transform: string): Insertion | undefined {
  const file = read(path, text);
  if (file === undefined || file.isJson) return undefined;
  // Children come before their parents, so the first entry found is the innermost.
  for (const node of file.nodes) {
    if (node.kind !== "entry" || offset < node.start || offset >= node.end || isInsideInterpolation(node)) continue;
    const indent = text.slice(text.lastIndexOf("\n", node.start) + 1, node.start).replace("\uFEFF", "");
    if (indent.trim() !== "") continue;
    return { offset: node.start, text: `# tflift-ignore ${transform}: reviewed${file.lineEnd}${indent}` };
  }
  return undefined;
}

function read(path: string, text: string): SourceFile | undefined {
  const role = roleOf(basename(path)) ?? "configuration";
  for (const dialect of DIALECTS) {
    try {
      return parse(path, role, dialect, text);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
    }
  }
  return undefined;
}
