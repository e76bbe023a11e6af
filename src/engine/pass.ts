/** One parse's worth of work: read, propose, decide, assemble. */

import { SchemaCatalog } from "../analysis/schema/catalog.ts";
import { Analysis } from "../decisions/analysis.ts";
import type { Transform } from "../edit/transform.ts";
import type { Change, Location, MigrateOptions, Migration } from "../support/migration.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Module } from "../workspace/module.ts";
import type { Repository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assemble } from "./assemble.ts";
import { describeChange, widenSelection } from "./changes.ts";
import { Findings, locate } from "./findings.ts";
import { type FoundBlockers, NONE_FOUND, withNewBlockers } from "./found-blockers.ts";
import { reportLeftBehind } from "./left-behind.ts";
import { Permissions } from "./permissions.ts";
import { type Proposal, Proposer } from "./proposals.ts";
import { checkSuppressions, noteAssumedDialect, reportUnconverted, reportUntouched } from "./run-findings.ts";
import { suppressionsIn } from "./suppressions.ts";
import { Triage } from "./triage.ts";
import { visitModule } from "./visit-module.ts";

export type Result = Omit<Migration, "changes" | "stateSteps" | "unfinished"> & {
  describeChanges(): readonly Change[];
  /** The user does not have a created file yet, so what is found in it points at the code that it was made for. */
  readonly origins: ReadonlyMap<string, Location>;
};

export interface Pass {
  readonly all: readonly Transform[];
  /** Those that the whole run applies. */
  readonly selected: readonly Transform[];
  /** Those that this pass applies. */
  readonly active: readonly Transform[];
  readonly migratesDialect: boolean;
  readonly repository: Repository;
  /** The code as the user has it, where earlier passes have changed the repository's text. */
  readonly original?: Workspace;
  /** The modules to visit. Absent for all that are selected. */
  readonly folders?: readonly string[];
  /** The folders of the modules in which an earlier pass left something of 0.11. */
  readonly unfinished?: ReadonlySet<string>;
}

export interface PassResult {
  readonly migration: Result;
  readonly analysis: Analysis;
  readonly modules: readonly Module[];
  readonly applied: readonly Proposal[];
  readonly untouched: ReadonlySet<Module>;
  readonly unfinished: ReadonlySet<string>;
  /** The folders of the modules that it took wholly from 0.11 to the newer dialect. */
  readonly migrated: ReadonlySet<string>;
}

export function runPass(pass: Pass, options: MigrateOptions, known: FoundBlockers = NONE_FOUND): PassResult {
  const { all, selected, repository } = pass;
  const permissions: Permissions = new Permissions(all, selected, options, () => analysis, known);
  const schemas = new SchemaCatalog(options.schemas ?? []);
  const analysis: Analysis = new Analysis(repository, schemas, options.from, permissions, pass.original);
  const { workspace } = analysis;
  const findings = new Findings(repository);
  const triage = new Triage(analysis, permissions, findings);
  const proposer = new Proposer(pass.active, analysis, options.to ?? "0.12", (severity, transform, at, advice) => {
    if (repository.isEditable(at.file.path)) findings.add(severity, transform.id, at, advice);
  });

  const modules = pass.folders?.map(workspace.moduleAt) ?? workspace.selectedModules();
  const untouched = new Set(modules.filter((module) => permissions.staysUntouched(module)));
  const filesOf = (module: Module): SourceFile[] => [...module.files, ...workspace.variableFilesOf(module).files];
  let visited = 0;
  const visit = (module: Module): void => {
    const files = filesOf(module);
    if (untouched.has(module)) reportUntouched(module, repository, permissions, findings);
    else visitModule(module, files, proposer, triage, workspace);
    for (const file of files) if (repository.isEditable(file.path)) checkSuppressions(file, all, findings);
    options.onProgress?.(++visited, modules.length);
  };
  // What other modules get depends on which modules stay as they are, so a new one of those means deciding again.
  const rerunIfBlocked = (): PassResult | undefined => {
    const blockers = withNewBlockers(known, { faults: proposer.faults, questions: triage.questions });
    return blockers && runPass(pass, options, blockers);
  };
  // These are the likeliest to stay, and go first so that little is done twice.
  const doubtful = new Set(modules.filter((module) => filesOf(module).some((file) => workspace.isDoubtful(file))));
  doubtful.forEach(visit);
  const restarted = rerunIfBlocked();
  if (restarted) return restarted;
  modules.filter((module) => !doubtful.has(module)).forEach(visit);
  triage.admit(proposer.visitSelection(modules));

  const isFinished = (module: Module): boolean =>
    !untouched.has(module) && !triage.incomplete.has(module) && !pass.unfinished?.has(module.folder);
  const completed = new Set(modules.filter((module) => isFinished(module) && module.files.length > 0));
  const running = pass.migratesDialect ? modules.filter((module) => !untouched.has(module)) : [];
  const leftBehind = reportLeftBehind(running, new Set(modules), workspace, proposer, findings);
  if (pass.migratesDialect) reportUnconverted(workspace, permissions, findings);
  const proposed = triage.accepted.length;
  const byModule = Map.groupBy(triage.accepted, ({ module }) => module);
  for (const module of completed) {
    const neededVersions = byModule.get(module)?.flatMap(({ needsVersion }) => needsVersion ?? []) ?? [];
    // After the first pass, only a change that needs a later engine can alter a module's requirements.
    if (pass.original && neededVersions.length === 0) continue;
    const requirements = proposer.visitCompleted(module, neededVersions);
    triage.admit(requirements, !repository.isGiven(module.folder));
  }
  triage.admit(proposer.visitRun(completed));
  const repeated = rerunIfBlocked();
  if (repeated) return repeated;

  const chosen = options.select ? widenSelection(triage, proposed, options.select) : triage;
  const marked = markedBy(chosen.accepted);
  const isNarrowed = all.some((each) => each.kind === "required" && !each.targets && !selected.includes(each));
  const modulesOf = (file: SourceFile): readonly Module[] => (file.role === "plain" ? [] : workspace.modulesOf(file));
  const mustBeModern = (file: SourceFile): boolean =>
    !isNarrowed && suppressionsIn(file).length === 0 && modulesOf(file).every((module) => completed.has(module));
  const { files, applied } = assemble(chosen.accepted, {
    findings,
    modulesOf,
    mustBeModern,
    isMarked: (file) =>
      isNarrowed ||
      modulesOf(file).every((module) => marked.has(module) || readsAsModern(module, file, options, workspace)),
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
    origins: originsOf(applied),
    describeChanges: () => applied.map(describeChange),
    changeCount: applied.length,
    withheld: chosen.withheld.map(describeChange),
    findings: findings.sorted(),
  };
  const wasLegacy = (module: Module): boolean => module.dialect.usual === "0.11" && module.files.every(mustBeModern);
  const unfinished = foldersOf([...modules.filter((module) => !completed.has(module)), ...leftBehind]);
  const migrated = foldersOf([...markedBy(applied)].filter(wasLegacy));
  return { migration, analysis, modules, applied, untouched, unfinished, migrated };
}

function originsOf(changes: readonly Proposal[]): Map<string, Location> {
  const origins = new Map<string, Location>();
  for (const { at, edits } of changes) {
    for (const edit of edits) if (edit.kind === "create" && !edit.isCopy) origins.set(edit.path, locate(at));
  }
  return origins;
}

function markedBy(changes: readonly Proposal[]): Set<Module> {
  return new Set(changes.filter(({ transform }) => transform.marksDialect).map(({ module }) => module));
}

function foldersOf(modules: readonly Module[]): Set<string> {
  return new Set(modules.map(({ folder }) => folder));
}

/** A later run reads what both dialects accept in this file as 0.12. */
function readsAsModern(
  { dialect, files }: Module,
  file: SourceFile,
  { from }: MigrateOptions,
  { units }: Workspace,
): boolean {
  if (dialect.isMarked || (files.length === 0 && units.familyOf(file.path))) return true;
  return file.role === "variables" && (files.length > 0 ? dialect.usual === "0.12" : from !== "0.11");
}
