/** What would strand a root: its state converted, and its code unable to run. */

import { unloadablePins } from "../analysis/names/provider-releases.ts";
import { remoteCallsIn011 } from "../analysis/states/remote-modules.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Run } from "../engine/run.ts";
import { relativePath } from "../support/paths.ts";
import { literalText } from "../syntax/tree.ts";
import type { Module } from "../workspace/module.ts";
import { resultOf } from "./upgrades.ts";

/** One sentence or two for each. Paths count from `cwd`. */
export function obstaclesOf(root: Module, run: Run, cwd: string): string[] {
  const { workspace } = run.analysis;
  const result = resultOf(run);
  const nameOf = ({ folder }: Module): string => (folder === root.folder ? "It" : relativePath(cwd, folder));
  const modules = [...modulesUnder(root, run.analysis)];
  const unfinished = modules
    .filter(({ folder }) => run.unfinished.has(folder))
    .map((module) => `${nameOf(module)} keeps code for 0.11. A preview of the same paths says why.`);
  const remote = modules
    .flatMap((module) => remoteCallsIn011(module, workspace))
    .map(
      ({ caller, declaration }) =>
        `${nameOf(caller)} calls ${declaration.address}, a remote module for 0.11. Take a later release of it, or add --with vendor-modules.`,
    );
  const pins = [...modulesUnder(result.moduleAt(root.folder), { workspace: result })].flatMap((module) =>
    unloadablePins(module).map(
      ({ provider, pin, first }) =>
        `${nameOf(module)} pins ${provider} to "${literalText(pin)}", and later engines load it only from ${first} on. Raise the pin, and apply with 0.11 first.`,
    ),
  );
  return [...unfinished, ...remote, ...pins];
}
