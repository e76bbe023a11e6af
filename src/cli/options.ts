/** The options of every command that migrates, and how they combine with the config file. */

import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { DIALECTS, findConfig, type MigrateOptions, readConfig, TARGETS, UsageError } from "../index.ts";

interface MigrationFlags
  extends Pick<MigrateOptions, "to" | "from" | "providers" | "only" | "skip" | "with" | "exclude"> {
  readonly schema?: readonly string[];
}

export function addMigrationOptions(command: Command): Command {
  return command
    .optionsGroup("What to migrate:")
    .addOption(new Option("--to <target>", "what must run the result; 0.12 unless given").choices(TARGETS))
    .addOption(new Option("--from <dialect>", "how to read files that both dialects accept").choices(DIALECTS))
    .option("--providers <majors>", "also move providers to a later major: latest, or NAME@MAJOR,...", collect)
    .option("--only <ids>", "run only these transforms, and those that a write requires", collectIds)
    .option("--skip <ids>", "leave these transforms out", collectIds)
    .option("--with <ids>", "add these opt-in transforms", collectIds)
    .option("--schema <file>", "`providers schema -json` output, for providers that are not built in", collect)
    .option("--exclude <pattern>", "leave these paths alone, in .gitignore syntax from the repository's root", collect);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function collectIds(value: string, earlier: readonly string[] = []): string[] {
  const ids = value.split(/[\s,]+/).filter((id) => id !== "");
  if (ids.length === 0) throw new InvalidArgumentError('Name a transform; "tflift explain" lists them.');
  return [...earlier, ...ids];
}

/** The config file of the given paths, with the command's flags on top. Lists add up; on a conflict the flag wins. */
export async function resolveOptions(command: Command, paths: readonly string[]): Promise<MigrateOptions> {
  const flags = command.optsWithGlobals<MigrationFlags>();
  const cwd = process.cwd();
  const files = new Set((paths.length > 0 ? paths : ["."]).map((path) => findConfig(resolve(path))));
  if (files.size > 1) {
    const names = [...files].map((file) => file ?? "none").join(", ");
    throw new UsageError(`These paths have different config files (${names}). Run tflift once for each.`);
  }
  const [file] = files;
  const config = file === undefined ? {} : readConfig(file);

  const asked = [...(flags.only ?? []), ...(flags.with ?? [])];
  const configuredWith = flags.only === undefined ? without(config.with, flags.skip) : [];
  return {
    cwd,
    root: config.root,
    paths: paths.length > 0 ? paths : undefined,
    to: flags.to ?? config.to,
    from: flags.from ?? config.from,
    isFromDefault: flags.from === undefined,
    providers: flags.providers ?? config.providers,
    only: flags.only ?? config.only,
    skip: [...without(config.skip, asked), ...(flags.skip ?? [])],
    with: [...configuredWith, ...(flags.with ?? [])],
    schemas: [...(config.schemas ?? []), ...(flags.schema ?? []).map((path) => resolve(path))],
    exclude: [...(config.exclude ?? []), ...(flags.exclude ?? [])],
  };
}

function without(ids: readonly string[] = [], unwanted: readonly string[] = []): string[] {
  return ids.filter((id) => !unwanted.includes(id));
}
