/** What each root module's state needs, so that the migrated code plans no change against it. */

import { providersUsedBy, sourceOf } from "../analysis/names/providers.ts";
import { mayPredate013 } from "../analysis/states/engines.ts";
import { isRoot, modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { remainingProviders } from "../decisions/requirements.ts";
import { leavesProvider } from "../decisions/templates/conversions.ts";
import type { Run } from "../engine/run.ts";
import type { StateStep } from "../support/migration.ts";
import { isIdentifier } from "../syntax/tree.ts";
import type { Module } from "../workspace/module.ts";
import { placedUnder } from "./addresses.ts";

export interface Route {
  readonly root: Module;
  /** With 0.11, in this order: later engines cannot even name these addresses. */
  readonly moves: readonly (readonly [from: string, to: string])[];
  readonly earlyRemovals: readonly string[];
  /** Data sources of the template provider that the code no longer has. */
  readonly removals: readonly string[];
  /** The source of each provider that the state knows by its name alone. */
  readonly providers: ReadonlyMap<string, string>;
}

/** One for each root that this run migrates, or whose modules it does. */
export function routesOf(run: Run): Route[] {
  const { analysis, modules, frozen } = run;
  const reached = new Set(modules.filter((module) => !frozen.has(module)));
  for (const module of reached) for (const { caller } of analysis.workspace.callsTo(module)) reached.add(caller);
  const selected = new Set(modules);
  return [...reached]
    .filter((module) => isRoot(module, analysis))
    .filter((root) => ![...modulesUnder(root, analysis)].some((module) => frozen.has(module)))
    .flatMap((root) => {
      const isOld = selected.has(root) && mayPredate013(root, analysis.workspace.repository);
      const route = routeOf(root, analysis, isOld && run.target !== "0.12");
      return isOld || stepsOf(route).length > 0 ? [route] : [];
    })
    .sort((a, b) => (a.root.folder < b.root.folder ? -1 : 1));
}

export function stateStepsOf(run: Run): StateStep[] {
  return [...routesOf(run).flatMap(stepsOf), ...run.stateSteps];
}

function routeOf(root: Module, analysis: Analysis, needsSources: boolean): Route {
  const placed = placedUnder(root, analysis, (each, isRenamed) => isRenamed || leavesProvider(each, analysis));
  const gone = new Set(placed.filter(({ declaration }) => leavesProvider(declaration, analysis)));
  const addressesOf = (isNameable: boolean): string[] =>
    [...gone]
      .filter(({ declaration }) => isIdentifier(declaration.name) === isNameable)
      .map((each) => each.interimAddress);
  return {
    root,
    moves: placed
      .filter((each) => !gone.has(each))
      .map(({ interimAddress, newAddress }) => [interimAddress, newAddress]),
    earlyRemovals: addressesOf(false),
    removals: addressesOf(true),
    providers: needsSources ? sourcesUnder(root, analysis) : new Map(),
  };
}

function sourcesUnder(root: Module, analysis: Analysis): Map<string, string> {
  const sources = [...modulesUnder(root, analysis)].flatMap((module) => {
    const remaining = remainingProviders(module, analysis);
    return [...providersUsedBy(module).keys()].flatMap((name) => {
      const source = remaining.has(name) && sourceOf(module, name);
      // A source with no host takes the engine's own registry, as the migrated code does.
      return source ? [[name, source.replace(/^registry\.terraform\.io\//, "")] as const] : [];
    });
  });
  return new Map(sources.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function stepsOf({ root, moves, earlyRemovals, removals, providers }: Route): StateStep[] {
  const step = (when: StateStep["when"], ...args: string[]): StateStep => ({
    root: root.folder,
    when,
    args: ["state", ...args],
  });
  return [
    ...moves.map(([from, to]) => step("before", "mv", from, to)),
    ...earlyRemovals.map((address) => step("before", "rm", address)),
    ...removals.map((address) => step("after", "rm", address)),
    ...[...providers].map(([name, source]) =>
      step("after", "replace-provider", "-auto-approve", "--", `-/${name}`, source),
    ),
  ];
}
