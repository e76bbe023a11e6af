/** Which major of each provider a root runs on, and where `--providers` would take it. */

import { releaseInUse } from "../analysis/names/provider-releases.ts";
import { providersUsedBy } from "../analysis/names/providers.ts";
import { majorsOf } from "../analysis/schema/majors.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { startingMajorOf } from "../decisions/provider-majors.ts";
import { distinct } from "../support/collections.ts";
import type { Location, Migration } from "../support/migration.ts";
import type { Module } from "../workspace/module.ts";
import { groupByOwner, type ModuleGraph, ownersIn } from "./graph.ts";

export interface ProviderMajor {
  readonly name: string;
  /** The majors that the root may be running on. They are equal where it is known, and absent where nothing tells. */
  readonly low?: number;
  readonly high?: number;
  /** The last major that `--providers` can move it to. */
  readonly newest?: number;
  /** What `--providers` asks for. */
  readonly wanted?: number;
}

/** For the providers of the root and of all that it calls. */
export function providerMajorsOf(
  root: Module,
  wanted: ReadonlyMap<string, number>,
  analysis: Analysis,
): ProviderMajor[] {
  const names = distinct([...modulesUnder(root, analysis)].flatMap((module) => [...providersUsedBy(module).keys()]));
  return names.sort().map((name) => {
    const newest = majorsOf(name).at(-1);
    if (newest !== undefined)
      return { name, ...startingMajorOf(root, name, analysis), newest, wanted: wanted.get(name) };
    const release = releaseInUse(root, name, analysis.workspace);
    return release && release.evidence !== "lower bound" ? { name, low: release.major, high: release.major } : { name };
  });
}

/** Counts what `--providers` changes and asks about in some modules. */
export function upgradeCounter(
  { changes, findings }: Migration,
  graph: ModuleGraph,
): (modules: Iterable<Module>) => { changes: number; reviews: number } {
  const ownersOf = ownersIn(graph);
  const nodes = new Map(graph.modules.map((node) => [node.path, node]));
  const counter = (items: readonly (Location & { transform: string })[]): ((modules: readonly Module[]) => number) => {
    const own = items.filter(({ transform }) => transform === "provider-upgrade");
    const itemsOf = groupByOwner(own, ({ path }) => ownersOf(path));
    return (modules) => new Set(modules.flatMap(({ folder }) => nodes.get(folder) ?? []).flatMap(itemsOf)).size;
  };
  const [changesIn, reviewsIn] = [counter(changes), counter(findings.filter(({ severity }) => severity === "review"))];
  return ([...modules]) => ({ changes: changesIn(modules), reviews: reviewsIn(modules) });
}
