/** One migration from start to end: groups the phases into passes, and hands each pass the text of the one before. */

import type { Analysis } from "../decisions/analysis.ts";
import type { Phase } from "../edit/phase.ts";
import { once } from "../support/memoize.ts";
import type { Change, MigrateOptions, StateStep, Target } from "../support/migration.ts";
import type { Module } from "../workspace/module.ts";
import { Repository } from "../workspace/repository.ts";
import { joinResults } from "./join.ts";
import { type Pass, type PassResult, type Result, runPass } from "./pass.ts";
import type { Proposal } from "./proposals.ts";
import { selectTransforms } from "./selection.ts";
import { tracerOf } from "./trace.ts";

/** A migration, and what reports that go beyond it are built from. */
export interface Run {
  /** The result of all phases. */
  readonly migration: Result;
  /** What the changes of all phases ask of the state, in order. */
  readonly stateSteps: readonly StateStep[];
  readonly target: Target;
  /** This and the rest describe the code as the dialect phase found it. */
  readonly analysis: Analysis;
  readonly modules: readonly Module[];
  /** The changes that were made. */
  readonly applied: readonly Proposal[];
  /** Modules that stay untouched: a file could not be read, or a transform that they need is off. */
  readonly untouched: ReadonlySet<Module>;
  /** The folders of those, and of every other module that the run needs and leaves with something of 0.11. */
  readonly unfinished: ReadonlySet<string>;
  /** The repository as the run leaves it. */
  readonly result: () => Repository;
}

export function runPhases(phases: readonly Phase[], options: MigrateOptions): Run {
  const target = options.to ?? "0.12";
  const all = phases.flatMap(({ transforms }) => transforms);
  for (const phase of phases) phase.checkOptions?.(options);
  const selected = selectTransforms(all, options, target);
  const ids = new Set(selected.map(({ id }) => id));
  const selectedIn = (some: readonly Phase[]): Pass["active"] =>
    some.flatMap(({ transforms }) => transforms.filter(({ id }) => ids.has(id)));
  const closing = selectedIn(phases.filter(({ endsEachPass }) => endsEachPass));

  // Most runs have one pass, and never ask for the repository as it would be afterwards.
  let current = once(() => new Repository(options));
  let dialect: PassResult | undefined;
  let migration: Result | undefined;
  const stateSteps: StateStep[] = [];

  const run = (group: readonly Phase[]): void => {
    const own = selectedIn(group);
    const migratesDialect = group.some((phase) => phase.migratesDialect);
    if (own.length === 0 && !migratesDialect) return;
    const repository = current();
    const folders = concernedFolders(group, repository);
    if (folders?.length === 0) return;
    const { select } = options;
    const traceBack = migration && tracerOf(migration);
    const result = runPass(
      {
        all,
        selected,
        active: migratesDialect || dialect ? [...own, ...closing] : own,
        migratesDialect,
        repository,
        original: dialect?.analysis.workspace,
        folders,
        unfinished: dialect?.unfinished,
      },
      { ...options, select: select && ((change: Change) => select(traceBack?.(change) ?? change)) },
    );
    if (migratesDialect) dialect = result;
    migration = migration ? joinResults(migration, result.migration, own) : result.migration;
    stateSteps.push(...result.applied.flatMap((change) => change.stateSteps ?? []));
    current = once(() => repository.after(result.migration.files, result.migrated));
  };

  for (const group of passesOf(phases.filter(({ endsEachPass }) => !endsEachPass))) {
    const analysis = selectedIn(group).length > 0 ? dialect?.analysis : undefined;
    const parts = group.flatMap((phase) => (phase.split && analysis ? phase.split(analysis, options) : [phase]));
    passesOf(parts).forEach(run);
  }
  if (!dialect || !migration) throw new Error("No phase migrates the dialect.");
  const { analysis, modules, applied, untouched, unfinished } = dialect;
  return { migration, stateSteps, target, analysis, modules, applied, untouched, unfinished, result: current };
}

/** The runs of phases that share a parse. */
function passesOf(phases: readonly Phase[]): Phase[][] {
  const passes: Phase[][] = [];
  for (const phase of phases) {
    const last = passes.at(-1);
    if (last && !phase.readsResult) last.push(phase);
    else passes.push([phase]);
  }
  return passes;
}

/** Absent for every selected module. */
function concernedFolders(group: readonly Phase[], repository: Repository): string[] | undefined {
  if (group.some(({ concerns }) => !concerns)) return undefined;
  const { disk } = repository;
  return repository.selectedFolders.filter((folder) => {
    const texts = disk.list(folder).configuration.map((path) => disk.readIfPossible(disk.realPath(path)) ?? "");
    return group.some(({ concerns }) => concerns?.(texts, folder));
  });
}
