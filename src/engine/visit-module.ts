import type { SourceFile } from "../syntax/source-file.ts";
import { isOverrideFile } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Proposer } from "./proposals.ts";
import type { Triage } from "./triage.ts";

/**
 * Of a file outside the given paths a run needs only the changes that reach in from it, and whether it leaves its module
 * incomplete. That spares an editor most of the module, and the callers and remote states that the rest would read.
 */
export function visitModule(
  module: Module,
  files: readonly SourceFile[],
  proposer: Proposer,
  triage: Triage,
  workspace: Workspace,
): void {
  const { repository } = workspace;
  const isWhole = repository.isGiven(module.folder) || module.files.some(({ path }) => isOverrideFile(path));
  const outside = isWhole ? [] : files.filter((file) => !repository.isGiven(file.path) && !workspace.isDoubtful(file));
  triage.admit(proposer.visit(module, files, new Set(outside)));
  if (outside.length === 0 || triage.incomplete.has(module)) return;
  for (const proposals of proposer.visitLocally(module, outside)) {
    triage.admit(proposals);
    if (triage.incomplete.has(module)) return;
  }
}
