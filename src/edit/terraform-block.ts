/** Finds or makes the one `terraform` block that takes a module's version and provider requirements. */
import { basename, join } from "node:path";
import { requirementBlocks } from "../analysis/names/providers.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { isOwnFile, missingRequirements, missingVersion, type Requirement } from "../decisions/requirements.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { ObjectNode } from "../syntax/nodes.ts";
import { quote } from "../syntax/quoting.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entryNamed } from "../syntax/tree.ts";
import type { Module } from "../workspace/module.ts";
import { createFile, type Edit, insert, type Span, span } from "./edits.ts";
import type { Context } from "./transform.ts";

const FILE_NAMES = ["versions.tf", "terraform.tf", "requirements.tf", "tflift-versions.tf"];

function takesRequirements(file: SourceFile, analysis: Analysis): boolean {
  const mayChange = (["required-version", "required-providers"] as const).some((id) =>
    analysis.scope.mayChange(id, file.body),
  );
  return mayChange && !file.isJson && file.path.endsWith(".tf") && isOwnFile(file, analysis);
}

/** The block that states the version, else the first that is the module's own. */
export function terraformBlockOf(module: Module, analysis: Analysis): ObjectNode | undefined {
  const bodies = module
    .ofKind("terraform")
    .flatMap(({ body, file }) => (takesRequirements(file, analysis) && body) || []);
  return bodies.find((body) => entryNamed(body, "required_version")) ?? bodies[0];
}

/** Where a change to the module as a whole is reported. */
export function startOf(module: Module, analysis: Analysis): Span {
  const file = module.files.find((each) => takesRequirements(each, analysis)) ?? (module.files[0] as SourceFile);
  return span(file, 0, 0);
}

export function requirementValue({ source, version, aliases }: Requirement, isJson = false): string {
  if (isJson) return `{ "source": ${quote(source)}${version ? `, "version": ${JSON.stringify(version)}` : ""} }`;
  const parts = Object.entries({
    source: quote(source),
    version: version && quote(version),
    configuration_aliases: aliases,
  }).filter(([, value]) => value);
  const width = Math.max(...parts.map(([key]) => key.length));
  return braced(parts.map(([key, value]) => `${key.padEnd(width)} = ${value}`).join("\n"));
}

export function requirementsBlock(requirements: readonly Requirement[]): string {
  const entries = requirements.map((requirement) => `${requirement.name} = ${requirementValue(requirement)}`);
  return `required_providers ${braced(entries.join("\n"))}`;
}

/** A new block with all that both transforms add. Each proposes this same edit, and the engine makes it once. */
export function newTerraformBlock(context: Context): Edit {
  return writeTerraformBlock(context.module, context);
}

const writeTerraformBlock = memoizeWeakly((module: Module, context: Context): Edit => {
  const { analysis, target } = context;
  const version = missingVersion(context);
  const requirements = requirementBlocks(module).length === 0 ? missingRequirements(module, analysis, target) : [];
  const parts = [
    ...(version ? [`required_version = ${quote(version)}`] : []),
    ...(requirements.length > 0 ? [requirementsBlock(requirements)] : []),
  ];
  const text = `terraform ${braced(parts.join("\n\n"))}\n`;

  // A new file in a partial module would not be copied, or would replace one of the rest.
  const isPlace = (file: SourceFile): boolean =>
    basename(file.path) === "versions.tf" || analysis.workspace.isPartial(module);
  const own = module.files.find((file) => isPlace(file) && takesRequirements(file, analysis));
  if (own) return append(own, text);
  const { disk } = analysis.workspace.repository;
  // OpenTofu reads `x.tofu` instead of `x.tf`.
  const isFree = (path: string): boolean => !disk.exists(path) && !disk.exists(path.replace(/\.tf$/, ".tofu"));
  const paths = FILE_NAMES.map((name) => join(module.folder, name));
  return createFile(
    paths.find(isFree) ?? (paths[0] as string),
    text.replaceAll("\n", startOf(module, analysis).file.lineEnd),
  );
});

function append(file: SourceFile, text: string): Edit {
  const { original } = file;
  const gap = original.trim() === "" ? "" : original.endsWith("\n") ? "\n" : "\n\n";
  return insert(file, original.length, gap + text);
}

function braced(text: string): string {
  return `{\n${text.replace(/^(?=.)/gm, "  ")}\n}`;
}
