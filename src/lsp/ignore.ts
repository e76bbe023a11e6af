import type { Position, TextEdit } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { DIALECTS } from "../support/migration.ts";
import { parse } from "../syntax/parse.ts";
import { ParseError, type SourceFile } from "../syntax/source-file.ts";
import { isInsideInterpolation } from "../syntax/tree.ts";
import { roleOf } from "../workspace/file-names.ts";
import { LONE_RETURN } from "./edits.ts";

/**
 * A suppression comment, above the innermost argument or block around the position that starts a line. Right above
 * the position it could land inside a heredoc. JSON has no comments, and gets none; nor does a text
 * whose lines editors count differently.
 */
export function ignoreEdit(document: TextDocument, position: Position, transform: string): TextEdit | undefined {
  const file = read(document);
  if (file === undefined || file.isJson || LONE_RETURN.test(document.getText())) return undefined;
  const offset = document.offsetAt(position);
  // Children come before their parents, so the first entry found is the innermost.
  for (const node of file.nodes) {
    if (node.kind !== "entry" || offset < node.start || offset >= node.end || isInsideInterpolation(node)) continue;
    const start = document.positionAt(node.start);
    const indent = document.getText({ start: { line: start.line, character: 0 }, end: start }).replace("\uFEFF", "");
    if (indent.trim() !== "") continue;
    return { range: { start, end: start }, newText: `# tflift-ignore ${transform}: reviewed${file.lineEnd}${indent}` };
  }
  return undefined;
}

function read(document: TextDocument): SourceFile | undefined {
  const role = roleOf(document.uri) ?? "configuration";
  for (const dialect of DIALECTS) {
    try {
      return parse(document.uri, role, dialect, document.getText());
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
    }
  }
  return undefined;
}
