import { type Diagnostic, DiagnosticSeverity, type Hover, MarkupKind, type Position } from "vscode-languageserver";
import { type Change, type Finding, type Location, type Migration, ruleFor } from "../index.ts";
import { docsUrl } from "../support/package.ts";
import { relativePath } from "../support/paths.ts";
import { rangeOf, touching } from "./ranges.ts";

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  review: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Hint,
} as const;

/** A change that reaches other files is withheld from one file's migration, but a quick fix can make it. */
export function changesIn(migration: Migration, path: string): Change[] {
  return [...migration.changes, ...migration.withheld].filter((change) => change.path === path);
}

export function diagnosticsFor(migration: Migration, path: string): Diagnostic[] {
  const findings = migration.findings.filter((finding) => finding.path === path);
  // While a file is half typed, the first error is all that is worth saying.
  const error = findings.find(isError);
  if (error !== undefined) return [findingDiagnostic(error)];

  const diagnostics = [...findings.map(findingDiagnostic), ...changesIn(migration, path).map(changeDiagnostic)];
  const blocker = migration.findings.find(isError);
  if (blocker === undefined || diagnostics.length > 0) return diagnostics;
  const place = `${relativePath(migration.root, blocker.path)}:${blocker.line}`;
  return [fileDiagnostic(`This module is not checked until ${place} can be read.`, DiagnosticSeverity.Hint)];
}

function isError(finding: Finding): boolean {
  return finding.severity === "error";
}

export function findingDiagnostic(finding: Finding): Diagnostic {
  return diagnostic(finding, SEVERITIES[finding.severity], `${finding.message}\n${finding.remedy}`);
}

export function changeDiagnostic(change: Change): Diagnostic {
  const { summary, why = "" } = ruleFor(change.transform);
  return diagnostic(change, DiagnosticSeverity.Information, `${summary}\n${why}`);
}

function diagnostic(item: Location & { transform: string }, severity: DiagnosticSeverity, message: string): Diagnostic {
  const hasDocs = ruleFor(item.transform).why !== undefined;
  return {
    range: rangeOf(item),
    severity,
    source: "tflift",
    code: item.transform,
    codeDescription: hasDocs ? { href: docsUrl(item.transform) } : undefined,
    message: message.trim(),
  };
}

/** About the file as a whole. */
export function fileDiagnostic(message: string, severity: DiagnosticSeverity): Diagnostic {
  const top = { line: 0, character: 0 };
  return { range: { start: top, end: top }, severity, source: "tflift", message };
}

/** What the expression under the cursor gave on 0.11, where that differs. Plain text: it quotes the user's code. */
export function hoverFor(migration: Migration, path: string, position: Position): Hover | null {
  const changes = touching(changesIn(migration, path), path, { start: position, end: position });
  const change = changes.find(({ meaning }) => meaning !== undefined);
  if (change === undefined) return null;
  const value = `${change.meaning}\n\ntflift: ${ruleFor(change.transform).summary}`;
  return { contents: { kind: MarkupKind.PlainText, value }, range: rangeOf(change) };
}
