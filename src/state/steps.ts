/** What each state needs, so that the migrated code plans no change against it. */

import { providersUsedBy, sourceOf } from "../analysis/names/providers.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { remainingProviders } from "../decisions/requirements.ts";
import { leavesProvider } from "../decisions/templates/conversions.ts";
import type { Run } from "../engine/run.ts";
import type { StateStep } from "../support/migration.ts";
import { isIdentifier } from "../syntax/tree.ts";
import type { Module } from "../workspace/module.ts";
import { addressLister, type Placed } from "./addresses.ts";
import { runsOnOldEngine, type Stack, stacksReachedBy } from "./stacks.ts";

export interface Route {
  readonly stack: Stack;
  /** It was last applied with 0.11 or 0.12, and this run migrates it. */
  readonly changesEngine: boolean;
  /** In order. Absent if there are too many addresses to list. */
  readonly steps: readonly StateStep[] | undefined;
}

/** One for each stack that this run reaches, unless it needs a module that stays untouched. */
export function routesOf(run: Run): Route[] {
  const { analysis, modules, untouched } = run;
  const selected = new Set(modules);
  const carried = Map.groupBy(run.stateSteps, ({ root }) => root);
  const addressesUnder = addressLister(analysis, (each, isRenamed) => isRenamed || leavesProvider(each, analysis));
  return stacksReachedBy(run)
    .filter(({ root }) => untouched.isDisjointFrom(modulesUnder(root, analysis)))
    .map((stack) => {
      const { root, folder, unit } = stack;
      const changesEngine = (selected.has(root) || unit !== undefined) && runsOnOldEngine(stack, analysis);
      const placed = addressesUnder(root);
      const sources = changesEngine && run.target !== "0.12" ? sourcesUnder(root, analysis) : [];
      const steps = placed && [...stepsOf(placed, sources, analysis), ...(carried.get(root.folder) ?? [])];
      return { stack, changesEngine, steps: steps?.map(({ when, args }) => ({ root: folder, when, args })) };
    });
}

export function stateStepsOf(run: Run): StateStep[] {
  return routesOf(run).flatMap(({ steps }) => steps ?? []);
}

type Step = Omit<StateStep, "root">;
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

function stepsOf(placed: readonly Placed[], sources: readonly Source[], analysis: Analysis): Step[] {
  const step = (when: StateStep["when"], ...args: string[]): Step => ({ when, args: ["state", ...args] });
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
