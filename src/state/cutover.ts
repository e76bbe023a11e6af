/** The stacks that the state script takes, in order, and those that it leaves out. */

import type { Run } from "../engine/run.ts";
import { addToGroup } from "../support/collections.ts";
import type { StateStep } from "../support/migration.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { loneInterpolation } from "../syntax/tree.ts";
import { TOO_MANY_ADDRESSES } from "./addresses.ts";
import { backupOf } from "./backups.ts";
import { obstaclesOf, obstaclesToReader, unfinishedUnder } from "./obstacles.ts";
import {
  allStacks,
  producersFirst,
  producersFor,
  runsOn011,
  runsOnOldEngine,
  type Stack,
  stacksReachedBy,
} from "./stacks.ts";
import { routesOf } from "./steps.ts";
import { upgradedProviders } from "./upgrades.ts";

export interface Move {
  readonly stack: Stack;
  readonly steps: readonly StateStep[];
  readonly isFrom011: boolean;
  /** It cannot go forward, but an earlier script has backed it up. */
  readonly isOnlyForRollback?: boolean;
  readonly upgradesProviders: boolean;
  /** Its state is in 0.11's form, so the new engine has to write it once with the old providers. */
  readonly needsInterimCode: boolean;
  /** Those that read its state, and may still run on 0.11 or 0.12. */
  readonly oldReaders: readonly Stack[];
}

export interface LeftOut {
  /** The folder of the root module or the unit. */
  readonly root: string;
  readonly reasons: readonly string[];
}

export interface Cutover {
  readonly moves: readonly Move[];
  readonly leftOut: readonly LeftOut[];
}

export function cutoverOf(run: Run, cwd: string): Cutover {
  const { analysis } = run;
  const routes = new Map(routesOf(run).map((route) => [route.stack, route]));
  const readers = new Map<Stack, Stack[]>();
  for (const reader of allStacks(analysis).filter((stack) => runsOnOldEngine(stack, analysis)))
    for (const producer of producersFor(reader, analysis)) addToGroup(readers, producer, reader);

  const moves = new Map<Stack, Move>();
  const leftOut: LeftOut[] = [];
  const waysBack = new Map<Stack, Move>();
  for (const stack of stacksReachedBy(run)) {
    const route = routes.get(stack);
    const upgradesProviders = route !== undefined && upgradedProviders(stack.root, run).length > 0;
    const isFrom011 = runsOn011(stack);
    const looksOld = isFrom011 || stack.root.files.some(quotesAValue);
    const backup = looksOld ? backupOf(stack, analysis.workspace.repository) : undefined;
    const wayBack = { stack, steps: [], upgradesProviders: false, needsInterimCode: false, oldReaders: [] };
    if (backup) waysBack.set(stack, { ...wayBack, isFrom011: backup === "0.11", isOnlyForRollback: true });
    // Beside a converted state, the old code passes for modern.
    if (backup === "0.11" && !isFrom011 && !route?.changesEngine && !upgradesProviders) continue;
    const isFinished = unfinishedUnder(stack, run).length === 0;
    if (route?.steps?.length === 0 && !route.changesEngine && !upgradesProviders && isFinished) continue;
    const needsInterimCode = upgradesProviders && isFrom011;
    const reasons = [
      ...obstaclesOf(stack, run, cwd),
      ...(route && !route.steps ? [TOO_MANY_ADDRESSES] : []),
      ...(needsInterimCode && stack.unit
        ? ["A unit takes two runs: leave 0.11 and apply, and then give --providers."]
        : []),
    ];
    const oldReaders = readers.get(stack) ?? [];
    if (reasons.length > 0 || !route?.steps) leftOut.push({ root: stack.folder, reasons });
    else moves.set(stack, { stack, steps: route.steps, isFrom011, upgradesProviders, needsInterimCode, oldReaders });
  }

  // One that is left out is a reader that stays behind, so one removal may cause another.
  for (let count = -1; count !== moves.size;) {
    count = moves.size;
    for (const { stack, oldReaders } of moves.values()) {
      const reasons = oldReaders.flatMap((reader) => (moves.has(reader) ? [] : obstaclesToReader(reader, run, cwd)));
      if (reasons.length > 0 && moves.delete(stack)) leftOut.push({ root: stack.folder, reasons });
    }
  }
  const all = new Map([...waysBack, ...moves]);
  return { moves: producersFirst(all.keys(), analysis).flatMap((stack) => all.get(stack) ?? []), leftOut };
}

/** `"${x}"`, as 0.11 had to write it. */
function quotesAValue({ isJson, nodes }: SourceFile): boolean {
  return !isJson && nodes.some((node) => node.kind === "entry" && loneInterpolation(node.value) !== undefined);
}
