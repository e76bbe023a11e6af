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
import { addressLister, type Placed } from "./addresses.ts";

export interface Route {
  readonly root: Module;
  /** It was last applied with 0.11 or 0.12, and this run migrates it. */
  readonly changesEngine: boolean;
  /** In order. Absent if there are too many addresses to list. */
  readonly steps: readonly StateStep[] | undefined;
}

/** The roots that this run migrates, or whose modules it does. */
export function rootsOf({ analysis, modules }: Run): Module[] {
  const reached = new Set(modules);
  for (const module of reached) for (const { caller } of analysis.workspace.callsTo(module)) reached.add(caller);
  return [...reached].filter((module) => isRoot(module, analysis)).sort((a, b) => (a.folder < b.folder ? -1 : 1));
}

/** One for each of those roots, unless it needs a module that stays untouched. */
export function routesOf(run: Run): Route[] {
  const { analysis, modules, frozen } = run;
  const selected = new Set(modules);
  const carried = Map.groupBy(run.stateSteps, ({ root }) => root);
  const addressesUnder = addressLister(analysis, (each, isRenamed) => isRenamed || leavesProvider(each, analysis));
  return rootsOf(run)
    .filter((root) => frozen.isDisjointFrom(modulesUnder(root, analysis)))
    .map((root) => {
      const changesEngine = selected.has(root) && mayPredate013(root, analysis.workspace.repository);
      const placed = addressesUnder(root);
      const sources = changesEngine && run.target !== "0.12" ? sourcesUnder(root, analysis) : [];
      const steps = placed && [...stepsOf(root, placed, sources, analysis), ...(carried.get(root.folder) ?? [])];
      return { root, changesEngine, steps };
    });
}

export function stateStepsOf(run: Run): StateStep[] {
  return routesOf(run).flatMap(({ steps }) => steps ?? []);
}

type Source = readonly [name: string, source: string];

/** The source of each provider that the state knows by its name alone. */
function sourcesUnder(root: Module, analysis: Analysis): Source[] {
  const sources = [...modulesUnder(root, analysis)].flatMap((module) => {
    const remaining = remainingProviders(module, analysis);
    return [...providersUsedBy(module).keys()].flatMap((name): Source[] => {
      const source = remaining.has(name) && sourceOf(module, name);
      // A source with no host takes the engine's own registry, as the migrated code does.
      return source ? [[name, source.replace(/^registry\.terraform\.io\//, "")]] : [];
    });
  });
  return [...new Map(sources)].sort(([a], [b]) => (a < b ? -1 : 1));
}

function stepsOf(root: Module, placed: readonly Placed[], sources: readonly Source[], analysis: Analysis): StateStep[] {
  const step = (when: StateStep["when"], ...args: string[]): StateStep => ({
    root: root.folder,
    when,
    args: ["state", ...args],
  });
  // Later engines cannot even name an address that starts with a digit, so 0.11 has to move or remove it.
  const {
    renamed = [],
    unnameable = [],
    gone = [],
  } = Object.groupBy(placed, ({ declaration }) => {
    if (!leavesProvider(declaration, analysis)) return "renamed";
    return isIdentifier(declaration.name) ? "gone" : "unnameable";
  });
  return [
    ...renamed.map(({ interimAddress, newAddress }) => step("before", "mv", interimAddress, newAddress)),
    ...unnameable.map(({ interimAddress }) => step("before", "rm", interimAddress)),
    ...gone.map(({ interimAddress }) => step("after", "rm", interimAddress)),
    ...sources.map(([name, source]) => step("after", "replace-provider", "-auto-approve", "--", `-/${name}`, source)),
  ];
}
