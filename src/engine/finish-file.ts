/** From a file's replacements to its new text: applied, formatted, and read back. */

import MagicString from "magic-string";
import type { Dialect, LineWindow } from "../support/migration.ts";
import type { Range } from "../syntax/nodes.ts";
import { parse } from "../syntax/parse.ts";
import { type FileRole, ParseError, partition, type SourceFile } from "../syntax/source-file.ts";
import { formatEdited, indentUnitOf } from "./format.ts";
import type { Replacement } from "./render.ts";

export interface FinishedFile {
  readonly text: string;
  readonly windows: readonly LineWindow[];
  /** Why a later engine would not parse it. Its offset is in the original. */
  readonly rejection: ParseError | undefined;
}

/** Throws a `ParseError`, with an offset in the original, if neither dialect reads the result in that role. */
export function finishFile(
  file: SourceFile,
  replacements: readonly Replacement[],
  role: FileRole = file.role,
): FinishedFile {
  const { text, edited } = withReplacements(file.original, replacements);
  const windows = lineWindows(file, replacements);
  if (role === "plain") return { text, windows, rejection: undefined };

  const atCause = (offset: number, message: string): ParseError =>
    new ParseError(originalOffset(offset, replacements, edited), message);
  const readAs = (dialect: Dialect): { text: string; read: SourceFile } =>
    file.isJson
      ? { text, read: parse(file.path, role, dialect, text) }
      : formatEdited({ text, edited, indentUnit: indentUnitOf(file) }, role, dialect);
  try {
    const { text: formatted, read } = readAs("0.12");
    const left = read.legacyOnly;
    const rejection =
      left && atCause(read.jsonTemplateAt(left.offset)?.encoded.start ?? left.offset, `${left.form} is left.`);
    return { text: formatted, windows, rejection };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const rejection = atCause(error.offset, error.message);
    try {
      return { text: readAs("0.11").text, windows, rejection };
    } catch {
      throw rejection;
    }
  }
}

/** `edited` are the replacements' ranges in the new text. */
function withReplacements(original: string, replacements: readonly Replacement[]): { text: string; edited: Range[] } {
  const editor = new MagicString(original);
  const edited: Range[] = [];
  let shift = 0;
  for (const { start, end, text } of replacements) {
    if (start === end) editor.appendLeft(start, text);
    else editor.update(start, end, text);
    edited.push({ start: start + shift, end: start + shift + text.length });
    shift += text.length - (end - start);
  }
  return { text: editor.toString(), edited };
}

/** An offset in new text gives the start of the text that it replaced. */
function originalOffset(offset: number, replacements: readonly Replacement[], edited: readonly Range[]): number {
  const index = partition(edited, ({ start }) => start <= offset) - 1;
  const [before, after] = [replacements[index], edited[index]];
  if (!before || !after) return offset;
  return offset < after.end ? before.start : before.end + offset - after.end;
}

/** Formatting keeps the number of lines, so the replacements alone say which lines are new. */
function lineWindows(file: SourceFile, replacements: readonly Replacement[]): LineWindow[] {
  const windows: { -readonly [Key in keyof LineWindow]: number }[] = [];
  let shift = 0;
  for (const { start, end, text } of replacements) {
    const first = file.lineAt(start) - 1;
    const pastEnd = file.lineAt(end);
    const growth = countLineEnds(text) + 1 - (pastEnd - first);
    let window = windows.at(-1);
    if (!window || window.beforeStart + window.beforeCount <= first) {
      window = { beforeStart: first, beforeCount: 0, afterStart: first + shift, afterCount: 0 };
      windows.push(window);
    }
    shift += growth;
    window.beforeCount = pastEnd - window.beforeStart;
    window.afterCount = pastEnd + shift - window.afterStart;
  }
  return windows;
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
