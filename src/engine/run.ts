/** One migration from start to end: read, propose, decide, assemble. */
import { dirname, relative } from "node:path";
import { Analysis } from "../analysis/analysis.ts";
import { SchemaCatalog } from "../analysis/schema/catalog.ts";
import type { Change, FileChange, MigrateOptions, Migration, Target } from "../migration.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Transform } from "../transform.ts";
import type { Module } from "../workspace/module.ts";
import { Repository } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { assemble } from "./assemble.ts";
import { chain, tracerOf } from "./chain.ts";
import { pathsOf, span } from "./edits.ts";
import { FAULT_REMEDY, Findings, locate } from "./findings.ts";
import { Permissions } from "./permissions.ts";
import { type Fault, type Proposal, Proposer } from "./proposals.ts";
import { selectTransforms } from "./selection.ts";
import { suppressionsIn } from "./suppressions.ts";
import { Triage } from "./triage.ts";

/** A migration, and what reports that go beyond it are built from. */
export interface Run {
  readonly migration: Omit<Migration, "stateSteps">;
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
    else triage.admit(proposer.visit(module, files));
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
  const marked = new Set(
    chosen.accepted.filter(({ transform }) => transform.id === "required-version").map(({ module }) => module),
  );

  const modulesOf = (file: SourceFile): readonly Module[] => (file.role === "plain" ? [] : workspace.modulesOf(file));

  const assembly = assemble(chosen.accepted, {
    findings,
    modulesOf,
    mustBeModern: (file) =>
      !isNarrowed && suppressionsIn(file).length === 0 && modulesOf(file).every((module) => completed.has(module)),
    isMarked: (file) =>
      isNarrowed || modulesOf(file).every((module) => marked.has(module) || readsAsModern(module, file, options)),
  });
  const { files } = assembly;
  const applied = assembly.applied.toSorted((a, b) => a.rank - b.rank);
  for (const { transform, at, note, review } of applied) {
    if (note) findings.add("note", transform.id, at, note);
    if (review) findings.add("review", transform.id, at, review);
  }
  noteAssumedDialect(applied, findings);

  const migration = {
    root: repository.root,
    modules: modules.filter((module) => module.files.length + module.failures.length > 0).map(({ folder }) => folder),
    files,
    changes: applied.map(describeChange),
    withheld: chosen.withheld.map(describeChange),
    findings: findings.sorted(),
  };
  return { migration, analysis, target, modules, applied, frozen };
}

/** A later run reads what both dialects accept in this file as 0.12. */
function readsAsModern({ dialect, files }: Module, file: SourceFile, { from }: MigrateOptions): boolean {
  if (dialect.isMarked) return true;
  return file.role === "variables" && (files.length > 0 ? dialect.usual === "0.12" : from !== "0.11");
}

function describeChange({ transform, at, edits, meaning }: Proposal): Change {
  const paths = edits.length === 1 ? pathsOf(edits[0] as (typeof edits)[0]) : [...new Set(edits.flatMap(pathsOf))];
  const { path, line, column, endLine, endColumn } = locate(at);
  return { path, line, column, endLine, endColumn, transform: transform.id, paths, meaning };
}

/** One change can make a file read as 0.12, so all that keeps the meaning of its files goes with it. */
function widenSelection(
  triage: Triage,
  proposed: number,
  select: (change: Change) => boolean,
): Pick<Triage, "accepted" | "withheld"> {
  const all = [...triage.accepted, ...triage.withheld];
  const chosen = new Set(all.filter((proposal) => select(describeChange(proposal))));
  const markers = new Set(triage.accepted.slice(proposed));
  const wholeModules = new Set([...chosen].filter((proposal) => markers.has(proposal)).map(({ module }) => module));
  const paths = new Set<string>();
  for (let size = -1; size !== chosen.size; ) {
    size = chosen.size;
    for (const path of [...chosen].flatMap(({ edits }) => edits.flatMap(pathsOf))) paths.add(path);
    for (const proposal of all) {
      const isNear = !markers.has(proposal) && proposal.edits.flatMap(pathsOf).some((path) => paths.has(path));
      // A variable that becomes a switch takes its type from that change, and from no other.
      const isNeeded = proposal.transform.kind === "required" || proposal.transform.id === "ternary-count";
      if (isNeeded && (isNear || wholeModules.has(proposal.module))) chosen.add(proposal);
    }
  }
  return {
    accepted: triage.accepted.filter((each) => chosen.has(each)),
    withheld: triage.withheld.filter((each) => chosen.has(each)),
  };
}

function reportFrozen(module: Module, permissions: Permissions, findings: Findings): void {
  for (const { file, offset, message } of permissions.failuresOf(module)) {
    findings.add("error", "syntax", span(file, offset, offset), {
      message,
      remedy: "Correct the file and run again. Until then its module stays untouched.",
    });
  }
  const fault = permissions.faults.get(module.folder);
  if (fault) {
    const message = `tflift could not migrate this module, so it is untouched: ${fault.message}`;
    findings.add("error", "engine", fault.at, { message, remedy: FAULT_REMEDY });
  }
  for (const { transform, at, advice } of permissions.holdsOn(module)) findings.add("review", transform.id, at, advice);

  const blocker = permissions.blockerOf(module);
  const file = module.files.find(({ path }) => dirname(path) === module.folder) ?? module.files[0];
  if (!blocker || blocker === module || !file) return;
  findings.add("review", "engine", span(file, 0, 0), {
    message: `This module shares files through links with ${relative(module.folder, blocker.folder)}, which stays on 0.11, so it stays untouched too.`,
    remedy: "Resolve that module's findings, and run again.",
    cause: module,
  });
}

function checkSuppressions(file: SourceFile, all: readonly Transform[], findings: Findings): void {
  for (const { comment, transforms } of suppressionsIn(file)) {
    const unknown = transforms.find((id) => id !== "dialect" && !all.some((transform) => transform.id === id));
    if (unknown === undefined) continue;
    findings.add("review", "engine", comment, {
      message: `There is no transform named "${unknown}", so this comment does not turn it off.`,
      remedy: "Write `# tflift-ignore ID: reason`, with an ID that `tflift explain` lists.",
    });
  }
}

function noteAssumedDialect(applied: readonly Proposal[], findings: Findings): void {
  const first = applied.find(({ module }) => module.dialect.isAssumed);
  if (!first) return;
  findings.add("note", "dialect", first.at, {
    message: "Nothing says which version this module runs on, so it is read as 0.11, as is every other such module.",
    remedy: "If it already runs on 0.12 or later, run with --from 0.12.",
  });
}
