/** What a module's `terraform` block has to gain. Two transforms write into it, so they share one plan. */

import { clausesOf, lowestAdmitted } from "../analysis/names/provider-releases.ts";
import {
  knownSource,
  providersNamedIn,
  providersUsedBy,
  requirementOf,
  requirementPart,
  requirementsOf,
  sourceOf,
} from "../analysis/names/providers.ts";
import { backendOfRoot } from "../analysis/states/backend-uses.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import { distinct } from "../support/collections.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { Target } from "../support/migration.ts";
import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entryNamed, literalText } from "../syntax/tree.ts";
import { type Declaration, declarationAround } from "../workspace/declarations.ts";
import { requiredVersions } from "../workspace/dialect.ts";
import { isOverrideFile } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import { compareVersions, parseVersion, type Version } from "../workspace/version-constraint.ts";
import type { Analysis } from "./analysis.ts";
import { becomesCloudinit } from "./cloudinit.ts";
import { isSurelyRoot, mayGetPins, type NewPin, newPin, withPin } from "./provider-pins.ts";
import { configurationAliases } from "./proxy-providers.ts";
import { templateProviderGoes } from "./templates/provider.ts";

export interface Constraint {
  readonly version: string | undefined;
  /** The `version` arguments of provider blocks that it takes over. */
  readonly moved: readonly EntryNode[];
  /** The part of it that the code did not state. */
  readonly pin: NewPin | undefined;
}

export interface Requirement extends Constraint {
  readonly name: string;
  readonly source: string;
  /** The value of `configuration_aliases`. */
  readonly aliases: string | undefined;
  /** An entry that is already there, and has no source. */
  readonly existing: EntryNode | undefined;
}

/** Arguments of the s3 backend whose successors came with Terraform 1.6. */
const OLD_S3_ARGUMENT = /^(?:role_arn|(?:dynamodb_|iam_|sts_)?endpoint|force_path_style|shared_credentials_file)$/;

/** Since 0.13 a provider's version may not start with it. */
const VERSION_PREFIX = /(?<![\w.+-])v(?=\d)/g;

export function isAlreadyModern(module: Module): boolean {
  return module.dialect.usual === "0.12";
}

/** The first release that runs what tflift writes for the target. */
export function floorOf(module: Module, target: Target): string {
  if (target === "0.12") return "0.12.26";
  const setsOldS3Argument = (file: SourceFile): boolean =>
    file.nodes.some((node) => {
      const holder = node.kind === "entry" && OLD_S3_ARGUMENT.test(node.name ?? "") && declarationAround(node);
      return holder && (holder.kind === "terraform" || holder.type === "terraform_remote_state");
    });
  // The rest of a partial backend's settings are in files, which get the same successors.
  const { type, settings } = backendOfRoot(module) ?? {};
  const isPartial = type === "s3" && !(entryNamed(settings, "bucket") && entryNamed(settings, "key"));
  const needs16 =
    target === "opentofu" || (isPartial && !isAlreadyModern(module)) || module.files.some(setsOldS3Argument);
  return needs16 ? "1.6" : "1.1";
}

/** A module in one pass of a run. A transform's context is one. */
export interface ModuleInRun {
  readonly module: Module;
  readonly analysis: Analysis;
  readonly target: Target;
  readonly neededVersions: readonly string[];
}

/** The release that the pass's changes need, unless the module keeps older ones out already, or is about to. */
export function raisedFloor({ module, target, neededVersions }: ModuleInRun): Version | undefined {
  const needed = neededVersions.map(parseVersion).sort(compareVersions).at(-1);
  if (!needed) return undefined;
  const stated = requiredVersions(module.ofKind("terraform")).flatMap(({ value }) => clausesOf(value));
  const lowest = isAlreadyModern(module) ? lowestAdmitted(stated) : parseVersion(floorOf(module, target));
  return compareVersions(needed, lowest) > 0 ? needed : undefined;
}

/** The `required_version` to add, if the module needs one. A raised floor cannot go into a file that others share. */
export function missingVersion(run: ModuleInRun): string | undefined {
  const { module, analysis, target } = run;
  if (!analysis.scope.isEnabled("required-version")) return undefined;
  const stated = requiredVersions(module.ofKind("terraform"));
  const raised = raisedFloor(run);
  if (!raised) return !isAlreadyModern(module) && stated.length === 0 ? `>= ${floorOf(module, target)}` : undefined;
  return stated.some(({ file }) => analysis.workspace.modulesOf(file).length === 1)
    ? undefined
    : `>= ${raised.join(".")}`;
}

/** What the file says holds for this module alone, and overrides nothing. */
export function isOwnFile(file: SourceFile, analysis: Analysis): boolean {
  const [module, ...others] = analysis.workspace.modulesOf(file);
  if (!module || others.length > 0 || isOverrideFile(file.path)) return false;
  // A file that Terragrunt lays over a module is there for only some of its runs.
  return !analysis.workspace.units.foldersByAddedFile.has(file.path) || analysis.workspace.isPartial(module);
}

/** The providers that the module still uses once it is migrated. */
export function remainingProviders(module: Module, analysis: Analysis): ReadonlyMap<string, readonly Declaration[]> {
  const used = providersUsedBy(module);
  if (!used.has("template")) return used;
  const providers = new Map(used);
  const moving = providers.get("template")?.filter((user) => becomesCloudinit(user, analysis)) ?? [];
  if (moving.length > 0) providers.set("cloudinit", [...(providers.get("cloudinit") ?? []), ...moving]);
  if (templateProviderGoes(module, analysis)) providers.delete("template");
  return new Map([...providers].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * The providers that belong in the module's `required_providers`, each with its source where that is known: its own,
 * those that it pins for the modules below it, and in a root those that it is about to pin for them.
 */
function providersToList(module: Module, analysis: Analysis, target: Target): Map<string, string | undefined> {
  const own = remainingProviders(module, analysis);
  const sources = new Map(own.keys().map((name) => [name, sourceOf(module, name)]));
  const onlyPinned = providersNamedIn(module).filter((name) => !providersUsedBy(module).has(name));
  const mayPin = mayGetPins(module, analysis, target) && isSurelyRoot(module, analysis);
  const below = mayPin || onlyPinned.length > 0 ? [...modulesUnder(module, analysis)].slice(1) : [];
  for (const child of below) {
    for (const name of remainingProviders(child, analysis).keys()) {
      const source = sourceOf(child, name);
      const isPinnedHere =
        mayPin &&
        source === knownSource(name) &&
        (analysis.scope.wantedMajors.has(name) || newPin(module, name, analysis, target));
      if (onlyPinned.includes(name) || isPinnedHere) sources.getOrInsert(name, source);
    }
  }
  for (const name of onlyPinned) sources.getOrInsert(name, knownSource(name));
  if (requirementOf(module, "template") && templateProviderGoes(module, analysis)) sources.delete("template");
  return new Map([...sources].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** What the provider's entry in `required_providers` says about versions once this run is done. */
export function constraintFor(module: Module, name: string, analysis: Analysis, target: Target): Constraint {
  const moved = remainingProviders(module, analysis).has(name) ? movablePins(module, name, analysis) : [];
  const stated = requirementsOf(module, name).map((entry) => requirementPart(entry, "version"));
  const pins = distinct([...stated, ...moved.map(({ value }) => value)].map(literalText)).filter(Boolean);
  const pin = newPin(module, name, analysis, target);
  const joined = pins.join(", ").replace(VERSION_PREFIX, "");
  return { version: withPin(joined || undefined, pin), moved, pin };
}

/** The providers that get a source. None in modern code that later engines already take as it is. */
export const missingRequirements: (module: Module, analysis: Analysis, target: Target) => readonly Requirement[] =
  memoizeWeakly((module: Module, analysis: Analysis, target: Target) => {
    const { scope } = analysis;
    // A module may have only one such block, and the unseen rest of a partial one may hold it.
    if (!scope.isEnabled("required-providers") || analysis.workspace.isPartial(module)) return [];
    const users = remainingProviders(module, analysis);
    const requirements = [...providersToList(module, analysis, target)].flatMap(([name, source]): Requirement[] => {
      const existing = requirementOf(module, name);
      const isSuppressed = users.get(name)?.some(({ entry }) => scope.isSuppressed("required-providers", entry));
      if (!source || isSuppressed || requirementPart(existing, "source")) return [];
      const aliases = configurationAliases(module, name, analysis);
      return [{ name, source, existing, aliases, ...constraintFor(module, name, analysis, target) }];
    });
    // A provider that is about to move needs an entry for its new pin.
    const isNeeded = ({ name, source, moved, pin, aliases }: Requirement): boolean =>
      scope.wantedMajors.has(name) ||
      moved.length > 0 ||
      pin !== undefined ||
      aliases !== undefined ||
      !source.startsWith("hashicorp/");
    return !isAlreadyModern(module) || requirements.some(isNeeded) ? requirements : [];
  });

/** A pin stays in its provider block, where every engine still accepts it, if other modules or an override share it. */
function movablePins(module: Module, provider: string, analysis: Analysis): EntryNode[] {
  const pins = module.definitions(`provider.${provider}`).flatMap(({ body }) => entryNamed(body, "version") ?? []);
  if (pins.some(({ file }) => isOverrideFile(file.path))) return [];
  return pins.filter(
    (pin) =>
      literalText(pin.value) !== undefined &&
      isOwnFile(pin.file, analysis) &&
      analysis.scope.mayChange("required-providers", pin),
  );
}
