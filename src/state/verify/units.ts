/** Sets a Terragrunt unit up in a copy as Terragrunt would: its files over its module's, and its values. No hook runs. */
import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Run } from "../../engine/run.ts";
import { UsageError } from "../../support/migration.ts";
import { isInside } from "../../support/paths.ts";
import { ancestorsOf } from "../../workspace/repository.ts";
import { UNKNOWN_PART } from "../../workspace/scripts.ts";
import type { Unit } from "../../workspace/terragrunt/unit.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Stack } from "../stacks.ts";
import { resultOf } from "../upgrades.ts";
import { EngineError, run as runProgram, type Session, withoutNetwork } from "./engine.ts";
import type { PrivateCopy } from "./private-copy.ts";
import type { Json } from "./stored-state.ts";
import type { VerifyOptions } from "./verdicts.ts";

/** What Terragrunt gives a plan: arguments, and environment variables. */
export interface Given {
  readonly args: readonly string[];
  readonly values: NodeJS.ProcessEnv;
}

interface ExtraArguments {
  readonly commands: readonly string[];
  readonly arguments: readonly string[] | null;
  readonly required_var_files: readonly string[] | null;
  readonly optional_var_files: readonly string[] | null;
  readonly env_vars: Readonly<Record<string, string>> | null;
}

interface Rendered {
  readonly inputs: Readonly<Record<string, Json>> | null;
  readonly terraform: { readonly extra_arguments: Readonly<Record<string, ExtraArguments>> } | null;
}

/** Settings may read any file in a folder above the unit's. */
export function pathsOfUnit({ unit }: Stack, { repository }: Workspace): string[] {
  if (!unit) return [];
  const above = ancestorsOf(dirname(unit.folder)).filter((folder) => isInside(folder, repository.root));
  const folders = [...above, ...(unit.parent ? [dirname(unit.parent.file.path)] : [])];
  const nearby = folders.flatMap((folder) => repository.disk.list(folder).files.map((name) => join(folder, name)));
  return [unit.folder, ...nearby, ...unit.namedFiles, ...unit.addedFiles];
}

function layOver(unit: Unit, copy: PrivateCopy): string {
  const own = copy.pathOf(unit.folder);
  const target = copy.pathOf(unit.moduleFolder ?? unit.folder);
  const files = readdirSync(own, { withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = [...files.map(({ name }) => join(own, name)), ...unit.addedFiles.map((path) => copy.pathOf(path))];
  for (const path of paths) if (dirname(path) !== target) copyFileSync(path, join(target, basename(path)));
  return target;
}

/** From tflift's own reading of the settings. Absent if one of the values is known only at run time. */
export function layOutOldUnit(unit: Unit, copy: PrivateCopy): Given | undefined {
  layOver(unit, copy);
  const args = unit.variableOptions.flatMap((option) => {
    if (option.kind === "value") return [`-var=${option.name}=${option.value.text}`];
    return option.paths.length > 1 ? [UNKNOWN_PART] : option.paths.map((path) => `-var-file=${copy.pathOf(path)}`);
  });
  const values = Object.fromEntries(unit.environmentValues.map(([name, { text }]) => [`TF_VAR_${name}`, text]));
  return [...args, ...Object.values(values)].some((text) => text.includes(UNKNOWN_PART)) ? undefined : { args, values };
}

/** From the settings as today's Terragrunt evaluates them. */
export async function layOutNewUnit(
  { folder }: Stack,
  run: Run,
  copy: PrivateCopy,
  { terragrunt = "terragrunt", isOnline }: VerifyOptions,
  session: Session,
): Promise<Given> {
  const unit = resultOf(run).units.at(folder);
  if (!unit || unit.own.isLegacy)
    throw new UsageError("Its settings stay in the form of Terragrunt 0.18. A preview says why.");
  const program = /[\\/]/.test(terragrunt) ? resolve(terragrunt) : terragrunt;
  const inUnit = { ...session, folder: copy.pathOf(folder) };
  await runProgram([program, "render", "--help"], inUnit).catch((error: unknown) => {
    if (!(error instanceof EngineError)) throw error;
    throw new UsageError("A unit's values need Terragrunt 1.0. Put it on PATH, or name it with --terragrunt.");
  });
  const wrapper = (!isOnline && withoutNetwork()) || [];
  const rendered: Rendered = JSON.parse(
    await runProgram([...wrapper, program, "render", "--json", "--no-color"], inUnit),
  );
  const target = layOver(unit, copy);

  const extras = Object.values(rendered.terraform?.extra_arguments ?? {}).filter(({ commands }) =>
    commands.includes("plan"),
  );
  const args = extras.flatMap((extra) => {
    const words = extra.arguments ?? [];
    const optional = (extra.optional_var_files ?? []).filter((path) => existsSync(resolve(target, path)));
    return [
      ...words.filter((word, index) => /^--?var/.test(word) || /^--?var(?:-file)?$/.test(words[index - 1] ?? "")),
      ...[...(extra.required_var_files ?? []), ...optional].map((path) => `-var-file=${path}`),
    ];
  });
  const inputs = Object.entries(rendered.inputs ?? {}).map(([name, value]) => [
    `TF_VAR_${name}`,
    typeof value === "string" ? value : JSON.stringify(value).replaceAll("${", () => "$${"),
  ]);
  const set = extras
    .flatMap(({ env_vars }) => Object.entries(env_vars ?? {}))
    .filter(([name]) => name.startsWith("TF_VAR_"));
  return { args, values: Object.fromEntries([...inputs, ...set]) };
}
