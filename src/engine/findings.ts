import type { Span } from "../edit/edits.ts";
import type { Advice } from "../edit/transform.ts";
import type { Finding, Location, Severity } from "../support/migration.ts";
import type { Repository } from "../workspace/repository.ts";
import { isSuppressed } from "./suppressions.ts";

const MAX_EXCERPT = 400;

export const FAULT_REMEDY =
  "Migrate that place by hand and run again. If 0.11 accepts it as it is, report this as a fault in tflift.";

export function locate({ file, start, end }: Span): Location {
  const { line, column } = file.position(start);
  const last = file.position(end);
  return { path: file.path, line, column, endLine: last.line, endColumn: last.column };
}

/** Collects findings, each cause once. */
export class Findings {
  readonly #all: Finding[] = [];
  readonly #causes = new Map<string, Set<unknown>>();
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
  }

  add(severity: Severity, transform: string, at: Span, { message, remedy, cause }: Advice): void {
    if (severity !== "error" && isSuppressed(transform, at)) return;
    const causes = this.#causes.get(transform) ?? new Set();
    const key = cause ?? `${at.file.path}:${at.start}:${message}`;
    if (causes.has(key)) return;
    this.#causes.set(transform, causes.add(key));
    const location = locate(at);
    this.#all.push({
      severity,
      transform,
      ...location,
      message,
      remedy,
      excerpt: this.#repository.isPrivate(at.file.path) ? "" : at.file.lineText(location.line).slice(0, MAX_EXCERPT),
    });
  }

  sorted(): Finding[] {
    return inFileOrder(this.#all);
  }
}

export function inFileOrder(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) =>
    a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1,
  );
}
