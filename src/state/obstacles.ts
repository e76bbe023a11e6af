/** What would strand a stack: its state converted, and its code or a reader unable to run. */

import { isAbsolute } from "node:path";
import { unloadablePins } from "../analysis/names/provider-releases.ts";
import { remoteCallsIn011 } from "../analysis/states/remote-modules.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Run } from "../engine/run.ts";
import { relativePath } from "../support/paths.ts";
import { literalText } from "../syntax/tree.ts";
import { requiredVersionTexts, versionFileOf } from "../workspace/dialect-signs.ts";
import type { Module } from "../workspace/module.ts";
import { admitsAnyBetween, parseConstraint } from "../workspace/version-constraint.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { runsOn011, type Stack } from "./stacks.ts";
import { resultOf } from "./upgrades.ts";
import { backendOf, localStatePath } from "./workspaces.ts";

/** One sentence or two for each. Paths count from `cwd`. */
export function obstaclesOf(stack: Stack, run: Run, cwd: string): string[] {
  const { root } = stack;
  const { workspace } = run.analysis;
  const result = resultOf(run);
  const nameOf = ({ folder }: Module): string => (folder === stack.folder ? "It" : relativePath(cwd, folder));
  const modules = [...modulesUnder(root, run.analysis)];
  const unfinished = unfinishedUnder(stack, run).map(
    (module) => `${nameOf(module)} keeps code for 0.11. A preview of the same paths says why.`,
  );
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
  return [...unfinished, ...remote, ...pins, ...obstaclesToUnit(stack, result)];
}

/** The modules that it runs and that keep something of 0.11. A remote source has no files to finish. */
export function unfinishedUnder({ root }: Stack, { analysis, unfinished }: Run): Module[] {
  return [...modulesUnder(root, analysis)].filter(
    ({ folder, files, failures }) => unfinished.has(folder) && files.length + failures.length > 0,
  );
}

function obstaclesToUnit(stack: Stack, result: Workspace): string[] {
  const { unit } = stack;
  if (!unit) return [];
  if (unit.isSkipped) return ["Terragrunt skips it. If it has a state, drop skip until that has moved."];
  if (result.units.at(unit.folder)?.own.isLegacy !== false)
    return ["Its settings stay in the form of Terragrunt 0.18. A preview of the same paths says why."];
  if (backendOf(stack) === "unknown")
    return ["It has no remote_state, and its source is remote, so its state is out of sight."];
  const path = localStatePath(stack, "default");
  const runsInCache = unit.source !== undefined || !unit.own.isLegacy;
  return path !== undefined && runsInCache && !isAbsolute(path)
    ? [
        "Its state is in Terragrunt's cache, which has to be cleared. Give it a remote_state with the old Terragrunt first.",
      ]
    : [];
}

/** Only 0.11.14 and 0.12.30 learnt to read the outputs of a state that a later engine wrote. */
export function obstaclesToReader(reader: Stack, { analysis }: Run, cwd: string): string[] {
  const pinned = versionFileOf(reader.folder, analysis.workspace.repository)?.version;
  const constraints = [...requiredVersionTexts(reader.root.files), ...(pinned?.length === 3 ? [pinned.join(".")] : [])];
  const clauses = constraints.flatMap((constraint) => parseConstraint(constraint) ?? []);
  if (admitsAnyBetween(clauses, [0, 11, 14], [0, 12]) || admitsAnyBetween(clauses, [0, 12, 30])) return [];
  const needed = runsOn011(reader) ? "0.11.15" : "0.12.31";
  return [
    `${relativePath(cwd, reader.folder)} reads its state, and is pinned to a release that cannot read a converted one. Move both together, or take that root to ${needed} first.`,
  ];
}
