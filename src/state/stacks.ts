/** The places that have a state of their own: root modules, and the Terragrunt units that run them. */

import { isOn011, LOCK_FILE, mayPredate013 } from "../analysis/states/engines.ts";
import { isRoot, modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import type { Run } from "../engine/run.ts";
import { distinct } from "../support/collections.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { Module } from "../workspace/module.ts";
import type { Unit } from "../workspace/terragrunt/unit.ts";

export interface Stack {
  /** Where its user runs the engine, or Terragrunt. */
  readonly folder: string;
  /** It has no files if a unit's source is remote. */
  readonly root: Module;
  readonly unit?: Unit;
}

export const stacksOf: (root: Module, analysis: Analysis) => readonly Stack[] = memoizeWeakly((root, analysis) => {
  const units = analysis.workspace.units.running(root.folder).filter(({ isFoundByName }) => isFoundByName);
  if (units.length > 0) return units.map((unit) => ({ folder: unit.folder, root, unit }));
  return isRoot(root, analysis) ? [{ folder: root.folder, root }] : [];
});

/** Those that run a module which this run may change. */
export function stacksReachedBy({ analysis, modules }: Run): Stack[] {
  const { workspace } = analysis;
  const givenUnits = workspace.units.all.filter(({ folder }) => workspace.repository.isGiven(folder));
  const reached = new Set([...modules, ...givenUnits.map((unit) => rootOf(unit, analysis))]);
  for (const module of reached) for (const { caller } of workspace.callsTo(module)) reached.add(caller);
  return [...reached].flatMap((module) => stacksOf(module, analysis)).sort((a, b) => (a.folder < b.folder ? -1 : 1));
}

export function allStacks(analysis: Analysis): Stack[] {
  const { moduleAt, units } = analysis.workspace;
  const roots = [
    ...analysis.remoteStates.homes().map(({ folder }) => moduleAt(folder)),
    ...units.all.map((unit) => rootOf(unit, analysis)),
  ];
  return distinct(roots).flatMap((root) => stacksOf(root, analysis));
}

function rootOf(unit: Unit, { workspace }: Analysis): Module {
  return workspace.moduleAt(unit.moduleFolder ?? unit.folder);
}

/** Terragrunt 0.18 ran no later engine. */
export function runsOn011({ root, unit }: Stack): boolean {
  return isOn011(root) || unit?.own.isLegacy === true;
}

/** It may last have been applied with 0.11 or 0.12. */
export function runsOnOldEngine(stack: Stack, { workspace: { repository } }: Analysis): boolean {
  const isLocked = repository.disk.list(stack.folder).files.includes(LOCK_FILE);
  return runsOn011(stack) || (!isLocked && stack.root.files.length > 0 && mayPredate013(stack.root, repository));
}

/** Those whose states it reads, and the units that it names as its dependencies. */
export function producersFor({ root, unit }: Stack, analysis: Analysis): Stack[] {
  const named = (unit?.dependencies ?? []).flatMap((folder) => {
    const dependency = analysis.workspace.units.at(folder);
    return dependency ? stacksOf(rootOf(dependency, analysis), analysis).filter((each) => each.folder === folder) : [];
  });
  const read = [...modulesUnder(root, analysis)]
    .flatMap((module) => module.ofKind("data"))
    .filter(({ type }) => type === "terraform_remote_state")
    .flatMap((reader) => analysis.remoteStates.producersOf(reader))
    .flatMap((producer) => stacksOf(producer, analysis));
  // Several units may run one module, so a unit's own list is the better guide.
  return distinct([...named, ...read.filter((producer) => !producer.unit || named.length === 0)]);
}

/** Otherwise in the given order. */
export function producersFirst(stacks: Iterable<Stack>, analysis: Analysis): Stack[] {
  const waiting = new Set(stacks);
  const ordered: Stack[] = [];
  const visit = (stack: Stack): void => {
    if (!waiting.delete(stack)) return;
    producersFor(stack, analysis).forEach(visit);
    ordered.push(stack);
  };
  for (const stack of waiting) visit(stack);
  return ordered;
}
