import { dirname } from "node:path";
import { type Command, Option } from "commander";
import { describeFindings, migrateWithScript, writeInterimCode } from "../../index.ts";
import { relativePath } from "../../support/paths.ts";
import { printable } from "../../support/text.ts";
import { EXIT, exitStatus, print } from "../io.ts";
import { addMigrationOptions, resolveOptions } from "../options.ts";
import { runWith } from "../run.ts";

const EXAMPLES = `
Example, before the code is changed:
  tflift steps --to opentofu > ../steps.sh
  sh ../steps.sh before
  tflift --write --to opentofu
  sh ../steps.sh after
  sh ../steps.sh apply

The way back is the old code, and: sh ../steps.sh rollback`;

export function addSteps(program: Command): void {
  const command = program
    .command("steps")
    .description("print the state commands, as a script to read and run")
    .argument("[paths...]", "folders or globs, as the migration will get them (default: the working folder)");
  // The script asks for this, when it also moves providers.
  command.addOption(new Option("--interim-code <folder>").hideHelp());
  addMigrationOptions(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(paths: string[], flags: { readonly interimCode?: string }, command: Command): Promise<void> {
  const options = await resolveOptions(command, paths);
  if (flags.interimCode !== undefined) return print([`${writeInterimCode(options, flags.interimCode)}\n`]);
  const cwd = process.cwd();
  const self = { program: process.argv.slice(0, 2), args: process.argv.slice(2) };
  const { script, leftOut, untouched, ...migration } = await runWith(
    (given) => migrateWithScript(given, self),
    options,
  );
  if (script) await print([script]);

  // Only what keeps a module from being migrated matters here.
  const findings = migration.findings.filter(
    ({ path, severity }) => severity === "error" || (severity === "review" && untouched.includes(dirname(path))),
  );
  const report = { migration: { ...migration, findings }, cwd, written: false, stream: process.stderr };
  const lines = leftOut.flatMap(({ root, reasons }) => [
    `The script leaves out ${relativePath(cwd, root)}:`,
    ...reasons.map((reason) => `  ${reason}`),
  ]);
  if (!script && lines.length + findings.length === 0)
    lines.push("No state needs a step. If the code is already migrated, run this on the old code.");
  process.stderr.write(describeFindings(report) + lines.map((line) => `${printable(line)}\n`).join(""));
  process.exitCode = Math.max(exitStatus({ findings }), leftOut.length > 0 ? EXIT.attention : EXIT.done);
}
