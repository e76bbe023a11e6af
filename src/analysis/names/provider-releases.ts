/** Which release of a provider a module runs on today, and whether later engines can load it. */

import { join } from "node:path";
import { memoize, memoizeWeakly } from "../../support/memoize.ts";
import type { Expression } from "../../syntax/nodes.ts";
import { literalText } from "../../syntax/tree.ts";
import type { Disk } from "../../workspace/disk.ts";
import type { Module } from "../../workspace/module.ts";
import {
  admits,
  admitsAnyBetween,
  type Clause,
  compareVersions,
  parseConstraint,
  parseVersion,
  type Version,
} from "../../workspace/version-constraint.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { LOCK_FILE } from "../states/engines.ts";
import { callersAbove, modulesUnder } from "../states/roots.ts";
import { firstLoadableRelease, lastMajorFor011 } from "./provider-registry.ts";
import { knownSource, pinsOf, providersNamedIn, sourceOf } from "./providers.ts";

export interface Release {
  readonly major: number;
  /** Known only from a lock file or from `.terraform`. */
  readonly version?: Version;
  /** A `lower bound` shows which major the code was written for, but a later one may be running it. */
  readonly evidence: "lock file" | ".terraform" | "constraint" | "dialect" | "lower bound";
}

/** A constraint that admits no release from `first` on, which is the first that later engines load. */
export interface UnloadablePin {
  readonly provider: string;
  readonly pin: Expression;
  readonly first: string;
}

/**
 * From the first of these that tells: what `init` installed, unless the constraints have moved on since; constraints
 * that leave one major; the module's callers, if they agree; the last major for 0.11; a lower bound.
 */
export function releaseInUse(module: Module, provider: string, workspace: Workspace): Release | undefined {
  const clauses = constraintsUnder(module, provider, workspace);
  const admitsMajor = (major: number): boolean => admitsAnyBetween(clauses, [major], [major + 1]);
  const isOn011 = module.dialect.usual === "0.11";
  const lowest = lowestAdmitted(clauses)[0] ?? 0;
  const lastFor011 = isOn011 ? lastMajorFor011(provider) : undefined;

  const own = statedRelease(module, provider, workspace);
  if (own) return own;
  const inherited = callersAbove(module, workspace).flatMap((each) => statedRelease(each, provider, workspace) ?? []);
  const [first] = inherited;
  if (first && admitsMajor(first.major) && inherited.every(({ major }) => major === first.major))
    return { major: first.major, evidence: first.evidence };
  for (let major = lastFor011 ?? -1; major >= lowest; major--)
    if (admitsMajor(major)) return { major, evidence: "dialect" };
  if (!clauses.some(isLowerBound)) return undefined;
  const firstLoadable = isOn011 ? 0 : Number.parseInt(firstLoadableRelease(provider) ?? "0", 10);
  return { major: Math.max(lowest, firstLoadable), evidence: "lower bound" };
}

function statedRelease(module: Module, provider: string, workspace: Workspace): Release | undefined {
  const clauses = constraintsUnder(module, provider, workspace);
  const type = sourceOf(module, provider)?.split("/").at(-1)?.toLowerCase() ?? provider;
  const installed = installedIn(module, workspace.repository.disk).find(
    (each) => each.type === type && admits(clauses, each.version),
  );
  if (installed) return { major: installed.version[0] ?? 0, version: installed.version, evidence: installed.evidence };
  const [major = 0] = lowestAdmitted(clauses);
  return admitsAnyBetween(clauses, [major + 1]) ? undefined : { major, evidence: "constraint" };
}

/** What the module and those below it ask of the provider. One release has to satisfy them all. */
export function constraintsUnder(module: Module, provider: string, workspace: Workspace): readonly Clause[] {
  return constraintsByProvider(module, workspace)(provider);
}

const constraintsByProvider = memoizeWeakly((module: Module, workspace: Workspace) => {
  const modules = [...modulesUnder(module, { workspace })];
  return memoize((provider: string) => modules.flatMap((each) => pinsOf(each, provider)).flatMap(clausesOf));
});

export function clausesOf(pin: Expression): Clause[] {
  return parseConstraint(literalText(pin) ?? "") ?? [];
}

function isLowerBound({ operator }: Clause): boolean {
  return !/[<!]/.test(operator);
}

export function lowestAdmitted(clauses: readonly Clause[]): Version {
  const bounds = clauses.filter(isLowerBound).map(({ version }) => version);
  return bounds.sort(compareVersions).at(-1) ?? [0];
}

/** The module's own. A root cannot move while any module below it has one. */
export function unloadablePins(module: Module): UnloadablePin[] {
  return providersNamedIn(module).flatMap((provider) => {
    const first = firstLoadableRelease(provider);
    if (!first || sourceOf(module, provider) !== knownSource(provider)) return [];
    return pinsOf(module, provider)
      .filter((pin) => !admitsAnyBetween(clausesOf(pin), parseVersion(first)))
      .map((pin) => ({ provider, pin, first }));
  });
}

interface Installed {
  readonly type: string;
  readonly version: Version;
  readonly evidence: "lock file" | ".terraform";
}

const LOCKED = /\bprovider\s+"[^"]*\/([\w-]+)"\s*\{[^}]*?\bversion\s*=\s*"(\d+\.\d+\.\d+)/g;
const PLUGIN_NAME = /^terraform-provider-([\w-]+?)_v(\d+\.\d+\.\d+)/;
/** From 0.13 on, a plugin lies below HOST/NAMESPACE/TYPE/VERSION. */
const VERSION_DEPTH = 4;

/** The lock file's first, then the newest of those on disk. */
const installedIn = memoizeWeakly(({ folder }: Module, disk: Disk): Installed[] => {
  const { files, folders } = disk.list(folder);
  const lock = files.includes(LOCK_FILE) ? (disk.readIfPossible(join(folder, LOCK_FILE)) ?? "") : "";
  const locked = Array.from(lock.matchAll(LOCKED), ([, type = "", version = ""]): Installed => {
    return { type, version: parseVersion(version), evidence: "lock file" };
  });
  if (!folders.includes(".terraform")) return locked;

  const under = (parent: string, path: readonly string[]): string[][] => {
    if (path.length === VERSION_DEPTH) return [path.slice(-2)];
    const listing = disk.list(parent);
    return [
      ...listing.files.map((name) => PLUGIN_NAME.exec(name)?.slice(1) ?? []),
      ...listing.folders.flatMap((name) => under(join(parent, name), [...path, name])),
    ];
  };
  const onDisk = ["plugins", "providers"]
    .flatMap((name) => under(join(folder, ".terraform", name), []))
    .flatMap(([type = "", version = ""]): Installed[] =>
      /^\d+\.\d+\.\d+$/.test(version) ? [{ type, version: parseVersion(version), evidence: ".terraform" }] : [],
    );
  return [...locked, ...onDisk.sort((a, b) => compareVersions(b.version, a.version))];
});
