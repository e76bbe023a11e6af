import type { Change, Location } from "../../support/migration.ts";
import { patchBase, relativePath } from "../../support/paths.ts";
import { diffFile } from "../diff.ts";
import { type Report, totalsOf } from "../report.ts";

export function* render({ migration, cwd, written }: Report): Iterable<string> {
  const base = patchBase(migration, cwd);
  const local = (path: string): string => relativePath(cwd, path);
  const place = ({ path, line, column, endLine, endColumn }: Location): Location => ({
    path: local(path),
    line,
    column,
    endLine,
    endColumn,
  });
  const report = {
    summary: { ...totalsOf(migration), written },
    files: migration.files.map((file) => ({
      path: local(file.path),
      status: file.status,
      renamedFrom: file.renamedFrom && local(file.renamedFrom),
      transforms: file.transforms,
      diff: diffFile(file, base),
    })),
    findings: migration.findings.map((finding) => ({
      severity: finding.severity,
      transform: finding.transform,
      ...place(finding),
      message: finding.message,
      remedy: finding.remedy,
      excerpt: finding.excerpt,
    })),
    withheld: migration.withheld.map((change: Change) => ({
      transform: change.transform,
      ...place(change),
      paths: change.paths.map(local),
    })),
    unfinished: migration.unfinished.map(local),
    stateSteps: migration.stateSteps.map((step) => ({ ...step, root: local(step.root) })),
  };
  yield `${JSON.stringify(report, undefined, 2)}\n`;
}
