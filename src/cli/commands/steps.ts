import { dirname } from "node:path";
import type { Command } from "commander";
import { phases } from "../../../transforms/index.ts";
import { runPhases } from "../../engine/run.ts";
import { migrationOf } from "../../migrate.ts";
import { describeFindings } from "../../output/summary.ts";
import type { MigrateOptions } from "../../support/migration.ts";
import { exitStatus, print } from "../io.ts";
import { addMigrationOptions, resolveOptions } from "../options.ts";
import { runWith } from "../run.ts";

const EXAMPLES = `
Example, before the code is changed:
  tflift steps --to opentofu > ../steps.sh
  sh ../steps.sh before
  tflift --write --to opentofu
  sh ../steps.sh after`;

export function addSteps(program: Command): void {
  const command = program
    .command("steps")
    .description("print the state commands, as a script to read and run")
    .argument("[paths...]", "folders or globs, as the migration will get them (default: the working folder)");
  addMigrationOptions(command).addHelpText("after", EXAMPLES).action(run);
}

async function run(paths: string[], _flags: unknown, command: Command): Promise<void> {
  const { stateScript } = await import("../../state/script.ts");
  const cwd = process.cwd();
  const { script, frozen, ...migration } = await runWith(
    (options: MigrateOptions) => {
      const done = runPhases(phases, options);
      const folders = [...done.frozen].map(({ folder }) => folder);
      return { ...migrationOf(done), script: stateScript(done, cwd), frozen: folders };
    },
    await resolveOptions(command, paths),
  );
  if (script) await print([script]);

  // Only what keeps a root out of the script matters here.
  const findings = migration.findings.filter(
    ({ path, severity }) => severity === "error" || (severity === "review" && frozen.includes(dirname(path))),
  );
  const report = { migration: { ...migration, findings }, cwd, written: false, stream: process.stderr };
  process.stderr.write(describeFindings(report));
  if (frozen.length > 0) process.stderr.write("The script leaves out each root that needs a module named above.\n");
  else if (!script)
    process.stderr.write("No state needs a step. If the code is already migrated, run this on the old code.\n");
  process.exitCode = exitStatus({ findings });
}
