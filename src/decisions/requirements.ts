/** What a module's `terraform` block has to gain. Two transforms write into it, so they share one plan. */

import { namespaceOf } from "../analysis/names/provider-registry.ts";
import { clausesOf, lowestAdmitted } from "../analysis/names/provider-releases.ts";
import { knownSource, providersUsedBy, requirementOf, requirementPart } from "../analysis/names/providers.ts";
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
import { configurationAliases } from "./proxy-providers.ts";
import { templateProviderGoes } from "./templates/conversions.ts";

export interface Requirement {
  readonly name: string;
  readonly source: string;
  readonly version: string | undefined;
  /** The `version` arguments of provider blocks that it takes over. */
  readonly moved: readonly EntryNode[];
  /** The value of `configuration_aliases`. */
  readonly aliases: string | undefined;
  /** An entry that is already there, and has no source. */
  readonly existing: EntryNode | undefined;
}

/** Arguments of the s3 backend whose successors came with Terraform 1.6. */
const OLD_S3_ARGUMENT = /^(?:role_arn|(?:dynamodb_|iam_|sts_)?endpoint|force_path_style|shared_credentials_file)$/;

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
  return target === "opentofu" || module.files.some(setsOldS3Argument) ? "1.6" : "1.1";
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
  return !isOverrideFile(file.path) && analysis.workspace.modulesOf(file).length === 1;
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

/** The providers that get a source. None in modern code that later engines already take as it is. */
export function missingRequirements(module: Module, analysis: Analysis): Requirement[] {
  if (!analysis.scope.isEnabled("required-providers")) return [];
  const requirements = [...remainingProviders(module, analysis)].flatMap(([name, users]): Requirement[] => {
    const existing = requirementOf(module, name);
    const source = knownSource(name);
    const isSuppressed = users.some(({ entry }) => analysis.scope.isSuppressed("required-providers", entry));
    if (!source || isSuppressed || requirementPart(existing, "source")) return [];
    const moved = movablePins(module, name, analysis);
    const pins = [requirementPart(existing, "version"), ...moved.map(({ value }) => value)];
    return [
      {
        name,
        source,
        version: joinConstraints(pins.map(literalText)),
        moved,
        existing,
        aliases: configurationAliases(module, name, analysis),
      },
    ];
  });
  const isNeeded = ({ name, moved, aliases }: Requirement): boolean =>
    moved.length > 0 || aliases !== undefined || namespaceOf(name) !== "hashicorp";
  return !isAlreadyModern(module) || requirements.some(isNeeded) ? requirements : [];
}

/** A pin stays in its provider block, where every engine still accepts it, if other modules or an override share it. */
export function movablePins(module: Module, provider: string, analysis: Analysis): EntryNode[] {
  const pins = module.definitions(`provider.${provider}`).flatMap(({ body }) => entryNamed(body, "version") ?? []);
  if (pins.some(({ file }) => isOverrideFile(file.path))) return [];
  return pins.filter(
    (pin) =>
      literalText(pin.value) !== undefined &&
      isOwnFile(pin.file, analysis) &&
      analysis.scope.mayChange("required-providers", pin),
  );
}

export function joinConstraints(constraints: readonly (string | undefined)[]): string | undefined {
  return [...new Set(constraints.filter(Boolean))].join(", ") || undefined;
}
