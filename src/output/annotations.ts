/** Findings and changes as one list of marks on lines, for CI services. */

import { hashOf } from "../support/digest.ts";
import { splitLines } from "../support/lines.ts";
import type { Location, Severity } from "../support/migration.ts";
import { patchBase, relativePath } from "../support/paths.ts";
import type { Report } from "./report.ts";
import { ruleFor } from "./rules.ts";

/** The gravest first, since services show only the first few. */
const KINDS = ["error", "review", "change", "note"] as const;

export interface Annotation extends Location {
  readonly kind: Severity | "change";
  readonly transform: string;
  readonly message: string;
  /** The path from the repository's root. */
  readonly name: string;
  /** Unique in the report, and the same after lines move or the checkout does. */
  readonly fingerprint: string;
}

export function annotationsOf({ migration, cwd, written }: Report): Annotation[] {
  const base = patchBase(migration, cwd);
  const sources = new Map(migration.files.map((file) => [file.renamedFrom ?? file.path, splitLines(file.before)]));
  // What has been written is no longer to do, and a file that does not exist yet has no line to mark.
  const created = new Set(migration.files.flatMap(({ path, status }) => (status === "created" ? path : [])));
  const changes = written ? [] : migration.changes.filter(({ path }) => !created.has(path));
  const marks = [
    ...migration.findings.map((finding) => ({
      ...finding,
      kind: finding.severity,
      message: `${finding.message}\n${finding.remedy}`.trim(),
    })),
    ...[...changes, ...migration.withheld].map((change) => ({
      ...change,
      kind: "change" as const,
      message: ruleFor(change.transform).summary,
      excerpt: sources.get(change.path)?.[change.line - 1] ?? "",
    })),
  ];

  const seen = new Map<string, number>();
  return KINDS.flatMap((kind) => marks.filter((mark) => mark.kind === kind)).map((mark) => {
    const { kind, transform, message, path, line, column, endLine, endColumn } = mark;
    const name = relativePath(base, path);
    const identity = JSON.stringify([kind, transform, name, mark.excerpt.slice(0, 500).replace(/\s/g, "")]);
    const occurrence = seen.get(identity) ?? 0;
    seen.set(identity, occurrence + 1);
    const fingerprint = hashOf("sha256", `${identity}${occurrence}`, "hex").slice(0, 32);
    return { kind, transform, message, name, path, line, column, endLine, endColumn, fingerprint };
  });
}
