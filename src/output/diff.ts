/** Patches in git's format. */

import { statSync } from "node:fs";
import { diffLines, type LineDiff } from "../support/lines.ts";
import type { FileChange, LineWindow } from "../support/migration.ts";
import { relativePath } from "../support/paths.ts";

const CONTEXT = 3;

/** One file's patch, with its paths relative to `base`. `git apply` turns the old bytes into exactly the new. */
export function diffFile(file: FileChange, base: string): string {
  const from = relativePath(base, file.renamedFrom ?? file.path);
  const to = relativePath(base, file.path);
  let header = `diff --git ${quote(`a/${from}`)} ${quote(`b/${to}`)}\n`;
  if (file.status === "created") header += `new file mode ${gitMode(file.isExecutable)}\n`;
  if (file.status === "deleted") header += `deleted file mode ${gitMode(isExecutable(file.path))}\n`;
  if (file.status === "renamed") header += `rename from ${quote(from)}\nrename to ${quote(to)}\n`;

  const lines = diffLines(file);
  if (lines.blocks.length === 0) return header;
  header += `--- ${file.status === "created" ? "/dev/null" : label(`a/${from}`)}\n`;
  header += `+++ ${file.status === "deleted" ? "/dev/null" : label(`b/${to}`)}\n`;
  return header + hunks(lines);
}

function hunks({ before, after, blocks }: LineDiff): string {
  let text = "";
  let first: LineWindow | undefined;
  let body = "";
  let line = 0;
  for (let index = 0; index < blocks.length; index++) {
    const block = blocks[index] as LineWindow;
    if (first === undefined) {
      first = block;
      line = Math.max(0, block.beforeStart - CONTEXT);
    }
    const afterEnd = block.afterStart + block.afterCount;
    body += marked(" ", before.slice(line, block.beforeStart));
    line = block.beforeStart + block.beforeCount;
    body += marked("-", before.slice(block.beforeStart, line)) + marked("+", after.slice(block.afterStart, afterEnd));

    const next = blocks[index + 1];
    if (next !== undefined && next.beforeStart - line <= 2 * CONTEXT) continue;
    const leading = Math.min(CONTEXT, first.beforeStart);
    const trailing = before.slice(line, line + CONTEXT);
    const old = range(first.beforeStart - leading, line + trailing.length);
    const fresh = range(first.afterStart - leading, afterEnd + trailing.length);
    text += `@@ -${old} +${fresh} @@\n${body}${marked(" ", trailing)}`;
    first = undefined;
    body = "";
  }
  return text;
}

function marked(mark: string, lines: readonly string[]): string {
  const lastLine = lines.at(-1);
  if (lastLine === undefined) return "";
  return mark + lines.join(mark) + (lastLine.endsWith("\n") ? "" : "\n\\ No newline at end of file\n");
}

/** An empty range is named by the line before it. */
function range(start: number, end: number): string {
  return `${end === start ? start : start + 1},${end - start}`;
}

/** Quotes as git does with `core.quotePath` off, which leaves other scripts readable. */
function quote(path: string): string {
  if (/^[\w./+-]*$/.test(path)) return path;
  const escaped = path.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, octal);
  return escaped === path ? path : `"${escaped}"`;
}

function octal(character: string): string {
  return Array.from(Buffer.from(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** The tab tells `patch` where a name with spaces ends. */
function label(path: string): string {
  return path.includes(" ") ? `${quote(path)}\t` : quote(path);
}

function gitMode(executable: boolean | undefined): string {
  return executable ? "100755" : "100644";
}

function isExecutable(path: string): boolean {
  return ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0;
}
