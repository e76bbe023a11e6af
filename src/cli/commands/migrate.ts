/** The main command: preview, check or write. */

import { type Command, Option } from "commander";
import {
  describeFindings,
  describeSummary,
  describeWithheld,
  FORMATS,
  type FormatName,
  type MigrateOptions,
  migrate,
  migrateWithGraph,
  type Report,
  renderReport,
  saveSeries,
  transforms,
  UsageError,
  writeFiles,
} from "../../index.ts";
import { runFilter } from "../filter.ts";
import { EXIT, exitStatus, interruptibly, print } from "../io.ts";
import { addMigrationOptions, resolveOptions } from "../options.ts";
import { recoverAndRunWith, runWith } from "../run.ts";

interface Flags extends Pick<MigrateOptions, "only" | "skip"> {
  readonly write?: boolean;
  readonly check?: boolean;
  readonly patchDir?: string;
  readonly format?: FormatName;
  readonly stdinFilename?: string;
}

const EXAMPLES = `
Examples:
  tflift                              preview the working folder
  tflift --write modules/vpc          migrate one module
  tflift --write --to opentofu        migrate everything for OpenTofu
  tflift > migration.patch            save a patch for "git apply"
  tflift --patch-dir patches          save a patch for each module, for "git am"
  tflift --format html > report.html  save a report to sign off
  tflift --check --format github      annotate a pull request
  tflift --stdin-filename main.tf < main.tf
  tflift explain                      list the transforms

Options can be kept in .tflift.json at the repository's root.
Exit status: 0 done; 1 a review is needed, or --check found a change; 2 an error.`;

export function addMigrate(program: Command): void {
  program
    .argument("[paths...]", "folders, files or globs to migrate (default: the working folder)")
    .optionsGroup("What to do (default: print a diff and change nothing):")
    .addOption(new Option("--write", "change the files, all or none").conflicts("check"))
    .option("--check", "change nothing; exit 1 if anything would change")
    .addOption(
      new Option("--patch-dir <dir>", "save a numbered patch for each module, in the order to apply").conflicts(
        "write",
      ),
    )
    .addOption(
      new Option("--stdin-filename <path>", "read that file's text on stdin, and print it migrated").conflicts([
        "write",
        "check",
        "format",
        "patchDir",
      ]),
    )
    .addOption(new Option("--format <format>", "what to print on stdout").choices(FORMATS));
  addMigrationOptions(program).addHelpText("after", EXAMPLES).action(run);
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  if (flags.stdinFilename !== undefined) {
    // Some editors add "-" for stdin.
    if (paths.some((path) => path !== "-")) throw new UsageError("--stdin-filename takes no other paths.");
    return runFilter(flags.stdinFilename, await resolveOptions(command, [flags.stdinFilename]));
  }

  const written = flags.write === true;
  // Patches and SARIF's fixes get applied, so they are never narrowed.
  const narrow = !written && flags.patchDir === undefined && flags.format !== "sarif" && leavesOutRequired(flags);
  const options = { ...(await resolveOptions(command, paths)), narrow };
  const needsGraph = flags.patchDir !== undefined || flags.format === "html";
  const compute = needsGraph ? migrateWithGraph : migrate;
  const migration: Report["migration"] = await (written ? recoverAndRunWith : runWith)(compute, options);
  if (written) await interruptibly((signal) => writeFiles(migration.files, signal));

  const report = { migration, cwd: process.cwd(), written, stream: process.stdout };
  const { patchDir } = flags;
  const series =
    patchDir === undefined ? undefined : await interruptibly((signal) => saveSeries(report, patchDir, signal));
  const format = flags.format ?? (written || series !== undefined ? undefined : "diff");
  if (format !== undefined) await print(await renderReport(format, report));

  const forPerson = { ...report, stream: process.stderr };
  if (format !== "json") process.stderr.write(describeFindings(forPerson) + describeWithheld(forPerson));
  process.stderr.write(describeSummary(forPerson));
  if (series) process.stderr.write(series);
  if (narrow && migration.files.length > 0) {
    process.stderr.write("This preview leaves out required transforms, so do not apply it. --write includes them.\n");
  }
  const hasWork = flags.check === true && migration.files.length > 0;
  process.exitCode = Math.max(exitStatus(migration), hasWork ? EXIT.attention : EXIT.done);
}

function leavesOutRequired({ only, skip }: Flags): boolean {
  return transforms.some(({ id, kind }) => kind === "required" && (only?.includes(id) === false || skip?.includes(id)));
}
