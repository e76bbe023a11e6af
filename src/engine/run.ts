/** One migration from start to end: read, propose, decide, assemble. */

import { SchemaCatalog } from "../analysis/schema/catalog.ts";
import { Analysis } from "../decisions/analysis.ts";
import type { Transform } from "../edit/transform.ts";
import type { Change, FileChange, MigrateOptions, Migration, Target } from "../support/migration.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { isOverrideFile } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import { Repository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assemble } from "./assemble.ts";
import { chain, tracerOf } from "./chain.ts";
import { describeChange, widenSelection } from "./changes.ts";
import { Findings } from "./findings.ts";
import { Permissions } from "./permissions.ts";
import { type Fault, type Proposal, Proposer } from "./proposals.ts";
import { checkSuppressions, noteAssumedDialect, reportFrozen } from "./run-findings.ts";
import { selectTransforms } from "./selection.ts";
import { suppressionsIn } from "./suppressions.ts";
import { Triage } from "./triage.ts";

/** A migration, and what reports that go beyond it are built from. */
export interface Run {
  readonly migration: Omit<Migration, "changes" | "stateSteps"> & { describeChanges(): readonly Change[] };
  readonly analysis: Analysis;
  readonly target: Target;
  readonly modules: readonly Module[];
  /** The changes that were made. */
  readonly applied: readonly Proposal[];
  /** Modules that stay untouched: a file could not be read, or a transform that they need is off. */
  readonly frozen: ReadonlySet<Module>;
}

/** Only `migration` has the clean-ups in it. The rest of the run describes the original files. */
export function runTransforms(all: readonly Transform[], options: MigrateOptions): Run {
  const transforms = selectTransforms(all, options, options.to ?? "0.12");
  const run = runPass(
    all,
    transforms,
    { active: transforms.filter(({ isCleanUp }) => !isCleanUp), earlier: [] },
    options,
  );
  let { migration } = run;
  for (const cleanUp of transforms.filter(({ isCleanUp }) => isCleanUp)) {
    const traceBack = tracerOf(migration.files);
    const select = options.select && ((change: Change) => options.select?.(traceBack(change)) === true);
    const pass = { active: [cleanUp], earlier: migration.files, original: run.analysis.workspace };
    migration = chain(migration, runPass(all, transforms, pass, { ...options, select }).migration, cleanUp.id);
  }
  return { ...run, migration };
}

interface Pass {
  readonly active: readonly Transform[];
  /** What the passes before it have made of the files. */
  readonly earlier: readonly FileChange[];
  readonly original?: Workspace;
  readonly faults?: ReadonlyMap<string, Fault>;
}

function runPass(
  all: readonly Transform[],
  transforms: readonly Transform[],
  pass: Pass,
  options: MigrateOptions,
): Run {
  const target = options.to ?? "0.12";
  const repository = new Repository(options);
  for (const file of pass.earlier) repository.disk.assume(file);
  const permissions: Permissions = new Permissions(all, transforms, () => analysis, pass.faults);
  const analysis: Analysis = new Analysis(
    repository,
    new SchemaCatalog(options.schemas ?? []),
    options.from,
    permissions,
    pass.original,
  );
  const { workspace } = analysis;
  const findings = new Findings();
  const triage = new Triage(analysis, permissions, findings);
  const proposer = new Proposer(pass.active, analysis, target, (severity, transform, at, advice) => {
    if (repository.isEditable(at.file.path)) findings.add(severity, transform.id, at, advice);
  });

  const modules = workspace.selectedModules();
  const frozen = new Set(modules.filter((module) => permissions.isFrozen(module)));
  for (const [index, module] of modules.entries()) {
    const files = [...module.files, ...workspace.variableFilesOf(module).files];
    if (frozen.has(module)) reportFrozen(module, permissions, findings);
    else migrateModule(module, files, proposer, triage, workspace);
    for (const file of files) if (repository.isEditable(file.path)) checkSuppressions(file, all, findings);
    options.onProgress?.(index + 1, modules.length);
  }

  triage.admit(proposer.visitSelection(modules));

  const isNarrowed = all.some(
    (transform) => transform.kind === "required" && !transform.targets && !transforms.includes(transform),
  );
  const completed = new Set(
    modules.filter((module) => !frozen.has(module) && !triage.incomplete.has(module) && module.files.length > 0),
  );
  const proposed = triage.accepted.length;
  for (const module of completed) triage.admit(proposer.visitCompleted(module));
  triage.admit(proposer.visitRun(completed));
  // What other modules get depends on which modules stay as they are, so a fault means deciding again.
  const faults = new Map([...proposer.faults, ...permissions.faults]);
  if (faults.size > permissions.faults.size) return runPass(all, transforms, { ...pass, faults }, options);
  const chosen = options.select ? widenSelection(triage, proposed, options.select) : triage;
  const marked = new Set(chosen.accepted.filter(({ transform }) => transform.marksDialect).map(({ module }) => module));

  const modulesOf = (file: SourceFile): readonly Module[] => (file.role === "plain" ? [] : workspace.modulesOf(file));

  const { files, applied } = assemble(chosen.accepted, {
    findings,
    modulesOf,
    mustBeModern: (file) =>
      !isNarrowed && suppressionsIn(file).length === 0 && modulesOf(file).every((module) => completed.has(module)),
    isMarked: (file) =>
      isNarrowed || modulesOf(file).every((module) => marked.has(module) || readsAsModern(module, file, options)),
  });
  for (const { transform, at, note, review } of applied) {
    if (note) findings.add("note", transform.id, at, note);
    if (review) findings.add("review", transform.id, at, review);
  }
  noteAssumedDialect(applied, findings);

  const migration = {
    root: repository.root,
    modules: modules.filter((module) => module.files.length + module.failures.length > 0).map(({ folder }) => folder),
    files,
    describeChanges: () => applied.map(describeChange),
    changeCount: applied.length,
    withheld: chosen.withheld.map(describeChange),
    findings: findings.sorted(),
  };
  return { migration, analysis, target, modules, applied, frozen };
}

/**
 * Of a file outside the given paths a run needs only the changes that reach in from it, and whether it leaves its module
 * incomplete. That spares an editor most of the module, and the callers and remote states that the rest would read.
 */
function migrateModule(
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

/** A later run reads what both dialects accept in this file as 0.12. */
function readsAsModern({ dialect, files }: Module, file: SourceFile, { from }: MigrateOptions): boolean {
  if (dialect.isMarked) return true;
  return file.role === "variables" && (files.length > 0 ? dialect.usual === "0.12" : from !== "0.11");
}
