/** The version constraints that keep a module's providers where they were, once a later engine's `init` chooses them. */

import { basename } from "node:path";
import { firstLoadableRelease } from "../analysis/names/provider-registry.ts";
import {
  clausesOf,
  constraintsUnder,
  lowestAdmitted,
  type Release,
  releaseInUse,
} from "../analysis/names/provider-releases.ts";
import { knownSource, pinsOf, sourceOf } from "../analysis/names/providers.ts";
import { backendOfRoot, cloudBlockOf } from "../analysis/states/backend-uses.ts";
import { currentEngine } from "../analysis/states/engines.ts";
import { isRoot } from "../analysis/states/roots.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { Target } from "../support/migration.ts";
import { relativePath } from "../support/paths.ts";
import type { Module } from "../workspace/module.ts";
import { roleOfModule } from "../workspace/roles.ts";
import {
  admitsAnyBetween,
  compareVersions,
  parseConstraint,
  parseVersion,
  type Version,
} from "../workspace/version-constraint.ts";
import type { Analysis } from "./analysis.ts";

export interface NewPin {
  readonly constraint: string;
  /** What a root runs on today. Absent from a reusable module's lower bound. */
  readonly release?: Release;
}

/** Above every major that a provider will reach. */
const FAR_FUTURE: Version = [1000];

const IN_EXAMPLES = /(?:^|\/)(?:examples?|tests?)(?:\/(?!(?:.*\/)?modules?(?:\/|$))|$)/;

/** Where in doubt a module counts as reusable, because an upper bound in a reusable module binds every caller. */
export const isSurelyRoot: (module: Module, analysis: Analysis) => boolean = memoizeWeakly(
  (module: Module, analysis: Analysis) => {
    const { workspace } = analysis;
    if (backendOfRoot(module) || cloudBlockOf(module)) return true;
    if (workspace.callsTo(module).length > 0) return false;
    const { files, folders } = workspace.repository.disk.list(module.folder);
    const hasState = [...files, ...folders].some((name) => name.startsWith("terraform.tfstate"));
    if (hasState || IN_EXAMPLES.test(relativePath(workspace.repository.root, module.folder))) return true;
    if (!isRoot(module, analysis) || roleOfModule(module, workspace) === "child") return false;
    if (workspace.variableFilesOf(module).files.length > 0) return true;
    if (module.ofKind("variable").length === 0) return true;
    const looksPublished = /^terraform-\w+-/.test(basename(module.folder)) || folders.includes("examples");
    const looksApplied =
      folders.includes(".terraform") || module.ofKind("provider").length > 0 || module.ofKind("output").length === 0;
    return looksApplied && !looksPublished;
  },
);

export function hasUpperBound(root: Module, provider: string, { workspace }: Analysis): boolean {
  return !admitsAnyBetween(constraintsUnder(root, provider, workspace), FAR_FUTURE);
}

/** Code that has left 0.11 and stays on its engine keeps the providers that it has. */
export function mayGetPins({ folder }: Module, { original }: Analysis, target: Target): boolean {
  return target !== "0.12" || original.moduleAt(folder).dialect.usual === "0.11";
}

/** For a root, the release that it runs on. For a reusable module, the major that it was written for. */
export function newPin(module: Module, provider: string, analysis: Analysis, target: Target): NewPin | undefined {
  if (!mayGetPins(module, analysis, target)) return undefined;
  const { original, workspace } = analysis;
  const found = original.moduleAt(module.folder);
  const isOn011 = found.dialect.usual === "0.11";
  const first = sourceOf(module, provider) === knownSource(provider) ? firstLoadableRelease(provider) : undefined;
  if (!isSurelyRoot(module, analysis)) {
    const own = pinsOf(module, provider).flatMap(clausesOf);
    const isOpen =
      admitsAnyBetween(own, FAR_FUTURE) && compareVersions(lowestAdmitted(own), parseVersion(first ?? "0")) < 0;
    const needsMark = isOn011 && first && isOpen;
    return needsMark ? { constraint: `>= ${first.replace(/\.0$/, "")}` } : undefined;
  }

  const release = releaseInUse(found, provider, original);
  if (!release || release.evidence === "lower bound") return undefined;
  // Terraform's lock file holds for Terraform, and OpenTofu's for OpenTofu.
  const staysLocked = release.evidence === "lock file" && currentEngine(found, original.repository) === target;
  if (staysLocked || (!isOn011 && hasUpperBound(module, provider, analysis))) return undefined;
  const clauses = constraintsUnder(module, provider, workspace);
  const floor = parseVersion(first ?? "0");
  const isLoadable = release.version && compareVersions(release.version, floor) >= 0;
  const bounds = [[release.major], floor, lowestAdmitted(clauses)].sort(compareVersions);
  const [major = 0, minor = 0] = bounds.at(-1) as Version;
  const mayMoveOn = admitsAnyBetween(clauses, [major + 1]) && admitsAnyBetween(clauses, [major, minor], [major + 1]);
  // A lower bound above that major is the owner's own move, or that of --providers.
  if (!mayMoveOn || major > Math.max(release.major, floor[0] ?? 0)) return undefined;
  return { constraint: `~> ${isLoadable ? release.version?.join(".") : `${major}.${minor}`}`, release };
}

/** The stated constraint with the pin, less the lower bounds that the pin implies. */
export function withPin(stated: string | undefined, pin: NewPin | undefined): string | undefined {
  if (!pin || !stated) return pin?.constraint ?? stated;
  const lowest = lowestAdmitted(parseConstraint(pin.constraint) ?? []);
  const kept = parseConstraint(stated)
    ?.filter(({ operator, version }) => operator !== ">=" || compareVersions(version, lowest) > 0)
    .map(({ text }) => text);
  return [...(kept ?? [stated]), pin.constraint].join(", ");
}
