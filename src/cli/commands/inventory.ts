import { type Command, Option } from "commander";
import { describeFindings, inventoryJson, inventoryTable, migrateWithInventory } from "../../index.ts";
import { EXIT, print } from "../io.ts";
import { addMigrationOptions, resolveOptions } from "../options.ts";
import { runWith } from "../run.ts";

export function addInventory(program: Command): void {
  const command = program
    .command("inventory")
    .description("list the modules, what depends on what, the order to migrate in, and the effort")
    .argument("[paths...]", "folders or globs to list (default: the working folder)")
    .addOption(new Option("--format <format>", "what to print").choices(["table", "json"]).default("table"));
  addMigrationOptions(command).action(run);
}

async function run(paths: string[], flags: { readonly format: "table" | "json" }, command: Command): Promise<void> {
  const render = flags.format === "json" ? inventoryJson : inventoryTable;
  const migration = await runWith(migrateWithInventory, await resolveOptions(command, paths));
  const cwd = process.cwd();
  await print(render(migration.inventory, cwd, process.stdout));

  // Reviews are only counted, but a module that could not be read is missing from the picture.
  const findings = migration.findings.filter(({ severity }) => severity === "error");
  process.stderr.write(
    describeFindings({ migration: { ...migration, findings }, cwd, written: false, stream: process.stderr }),
  );
  process.exitCode = findings.length > 0 ? EXIT.error : EXIT.done;
}
