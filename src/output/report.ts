import type { ModuleGraph } from "../inventory/graph.ts";
import type { Migration, Severity } from "../support/migration.ts";

/** What every output format is given. */
export interface Report {
  /** It comes with the graph of its modules for the outputs that need one. */
  readonly migration: Migration & { readonly graph?: ModuleGraph };
  readonly cwd: string;
  /** Whether the files have been changed. */
  readonly written: boolean;
  /** Where the text goes. */
  readonly stream: { readonly isTTY?: boolean };
}

export interface Totals {
  readonly modules: number;
  readonly files: number;
  readonly changes: number;
  readonly withheld: number;
  readonly findings: Readonly<Record<Severity, number>>;
}

export function totalsOf(migration: Migration): Totals {
  const findings = { note: 0, review: 0, error: 0 };
  for (const { severity } of migration.findings) findings[severity]++;
  return {
    modules: migration.modules.length,
    files: migration.files.length,
    changes: migration.changeCount,
    withheld: migration.withheld.length,
    findings,
  };
}
