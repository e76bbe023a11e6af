/** The roots that the state script takes, in order, and those that it leaves out. */

import { isOn011, mayPredate013 } from "../analysis/states/engines.ts";
import { isRoot, modulesUnder } from "../analysis/states/roots.ts";
import type { Run } from "../engine/run.ts";
import { addToGroup } from "../support/collections.ts";
import type { StateStep } from "../support/migration.ts";
import { relativePath } from "../support/paths.ts";
import { requiredVersionTexts, versionFileOf } from "../workspace/dialect-signs.ts";
import type { Module } from "../workspace/module.ts";
import { admitsAnyBetween, parseConstraint } from "../workspace/version-constraint.ts";
import { TOO_MANY_ADDRESSES } from "./addresses.ts";
import { obstaclesOf } from "./obstacles.ts";
import { producersFirst, producersFor } from "./order.ts";
import { rootsOf, routesOf } from "./steps.ts";
import { upgradedProviders } from "./upgrades.ts";

export interface Move {
  readonly root: Module;
  readonly steps: readonly StateStep[];
  readonly upgradesProviders: boolean;
  /** Its state is in 0.11's form, so the new engine has to write it once with the old providers. */
  readonly needsInterimCode: boolean;
  /** The roots that read its state, and may still run on 0.11 or 0.12. */
  readonly oldReaders: readonly Module[];
}

export interface LeftOut {
  /** The root module's folder. */
  readonly root: string;
  readonly reasons: readonly string[];
}

export interface Cutover {
  readonly moves: readonly Move[];
  readonly leftOut: readonly LeftOut[];
}

export function cutoverOf(run: Run, cwd: string): Cutover {
  const { analysis } = run;
  const routes = new Map(routesOf(run).map((route) => [route.root, route]));
  const readers = oldReadersByProducer(run);
  const moves = new Map<Module, Move>();
  const leftOut: LeftOut[] = [];
  for (const root of rootsOf(run)) {
    const route = routes.get(root);
    const upgradesProviders = route !== undefined && upgradedProviders(root, run).length > 0;
    const isFinished = run.unfinished.isDisjointFrom(
      new Set([...modulesUnder(root, analysis)].map(({ folder }) => folder)),
    );
    if (route?.steps?.length === 0 && !route.changesEngine && !upgradesProviders && isFinished) continue;
    const reasons = [...obstaclesOf(root, run, cwd), ...(route && !route.steps ? [TOO_MANY_ADDRESSES] : [])];
    if (reasons.length > 0 || !route?.steps) leftOut.push({ root: root.folder, reasons });
    else {
      const needsInterimCode = upgradesProviders && isOn011(root);
      const oldReaders = readers.get(root) ?? [];
      moves.set(root, { root, steps: route.steps, upgradesProviders, needsInterimCode, oldReaders });
    }
  }

  // A root that is left out is a reader that stays behind, so one removal may cause another.
  for (let count = -1; count !== moves.size; ) {
    count = moves.size;
    for (const { root, oldReaders } of moves.values()) {
      const reasons = oldReaders.filter((reader) => !moves.has(reader)).flatMap((reader) => cutOff(reader, run, cwd));
      if (reasons.length > 0 && moves.delete(root)) leftOut.push({ root: root.folder, reasons });
    }
  }
  const ordered = producersFirst([...moves.keys()], (root) => producersFor(root, analysis));
  return { moves: ordered.flatMap((root) => moves.get(root) ?? []), leftOut };
}

function oldReadersByProducer({ analysis }: Run): Map<Module, Module[]> {
  const { repository, moduleAt } = analysis.workspace;
  const readers = new Map<Module, Module[]>();
  for (const module of analysis.remoteStates.homes().map(({ folder }) => moduleAt(folder))) {
    if (!isRoot(module, analysis) || !mayPredate013(module, repository)) continue;
    for (const producer of producersFor(module, analysis)) addToGroup(readers, producer, module);
  }
  return readers;
}

/** Only 0.11.14 and 0.12.30 learnt to read the outputs of a state that a later engine wrote. */
function cutOff(reader: Module, { analysis }: Run, cwd: string): string[] {
  const pinned = versionFileOf(reader.folder, analysis.workspace.repository)?.version;
  const constraints = [...requiredVersionTexts(reader.files), ...(pinned?.length === 3 ? [pinned.join(".")] : [])];
  const clauses = constraints.flatMap((constraint) => parseConstraint(constraint) ?? []);
  if (admitsAnyBetween(clauses, [0, 11, 14], [0, 12]) || admitsAnyBetween(clauses, [0, 12, 30])) return [];
  const needed = isOn011(reader) ? "0.11.15" : "0.12.31";
  return [
    `${relativePath(cwd, reader.folder)} reads its state, and is pinned to a release that could not once it is converted. Move both together, or take that root to ${needed} first.`,
  ];
}
