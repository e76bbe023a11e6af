/** GitHub Actions' workflow commands, which become annotations. */

import { printableLines } from "../../support/text.ts";
import { annotationsOf } from "../annotations.ts";
import type { Report } from "../report.ts";

const LEVELS = { error: "error", review: "warning", change: "warning", note: "notice" } as const;

export function* render(report: Report): Iterable<string> {
  for (const { kind, transform, message, name, line, column, endLine, endColumn } of annotationsOf(report)) {
    // GitHub takes columns only for a mark within one line, and counts the last one in.
    const span = endLine === line ? `col=${column},endColumn=${Math.max(column, endColumn - 1)}` : `endLine=${endLine}`;
    const title = property(`tflift ${kind} (${transform})`);
    yield `::${LEVELS[kind]} file=${property(name)},line=${line},${span},title=${title}::${data(message)}\n`;
  }
}

function data(text: string): string {
  return printableLines(text).replace(/[%\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
