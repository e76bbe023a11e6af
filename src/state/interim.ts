/** The code between the two halves of a move from 0.11 to newer providers: for the new engine, and the old providers. */

import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { phases } from "../../transforms/index.ts";
import { unloadablePins } from "../analysis/names/provider-releases.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import { wantedMajors } from "../decisions/provider-majors.ts";
import { type Run, runPhases } from "../engine/run.ts";
import { distinct } from "../support/collections.ts";
import { type MigrateOptions, UsageError } from "../support/migration.ts";
import { realPath } from "../support/paths.ts";
import { runsOn011, stacksReachedBy } from "./stacks.ts";
import { useBackend } from "./verify/isolate.ts";
import { neededPaths, PrivateCopy } from "./verify/private-copy.ts";

/** A provider that is pinned below what the new engine loads goes just as far as it must. */
export function interimRun(options: MigrateOptions): Run {
  const plain = runPhases(phases, { ...options, providers: undefined });
  const wanted = wantedMajors(options);
  const providers = plain.modules
    .flatMap(unloadablePins)
    .filter(({ provider }) => wanted.has(provider))
    .map(({ provider, first }) => `${provider}@${Number.parseInt(first, 10)}`);
  return providers.length > 0 ? runPhases(phases, { ...options, providers: distinct(providers) }) : plain;
}

/** Copies that code, with local backends, into a new folder. Returns the path from there to the repository's root. */
export function writeInterimCode(options: MigrateOptions, folder: string): string {
  const target = realPath(resolve(folder));
  if (existsSync(target)) throw new UsageError(`${folder} exists already.`);
  const run = interimRun(options);
  const { analysis, migration } = run;
  const roots = stacksReachedBy(run)
    .filter((stack) => runsOn011(stack) && !stack.unit)
    .map(({ root }) => root);
  const paths = roots.flatMap((root) => neededPaths(root, [...modulesUnder(root, analysis)], analysis.workspace));
  const copy = new PrivateCopy(target, distinct(paths), analysis.original.repository, migration.files);
  for (const root of roots) useBackend(copy, copy.pathOf(root.folder), "");
  return relative(target, copy.pathOf(migration.root)) || ".";
}
