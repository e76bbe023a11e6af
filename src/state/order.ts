/** Which roots read which others' states. */

import { modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { distinct } from "../support/collections.ts";
import type { Module } from "../workspace/module.ts";

export function producersFor(root: Module, analysis: Analysis): Module[] {
  const readers = [...modulesUnder(root, analysis)]
    .flatMap((module) => module.ofKind("data"))
    .filter(({ type }) => type === "terraform_remote_state");
  return distinct(readers.flatMap((reader) => analysis.remoteStates.producersOf(reader)));
}

/** Otherwise in the given order. */
export function producersFirst<Item>(items: readonly Item[], producersOf: (item: Item) => readonly Item[]): Item[] {
  const waiting = new Set(items);
  const ordered: Item[] = [];
  const visit = (item: Item): void => {
    if (!waiting.delete(item)) return;
    producersOf(item).forEach(visit);
    ordered.push(item);
  };
  items.forEach(visit);
  return ordered;
}
