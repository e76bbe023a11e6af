import { Command } from "commander";
import { packageVersion } from "../support/package.ts";
import { printableLines } from "../support/text.ts";
import { addExplain } from "./commands/explain.ts";
import { addInventory } from "./commands/inventory.ts";
import { addLsp } from "./commands/lsp.ts";
import { addMigrate } from "./commands/migrate.ts";
import { addSteps } from "./commands/steps.ts";
import { addVerify } from "./commands/verify.ts";

/** Each adds one command. Keep what a command needs behind `await import`: all of these load on every start. */
const commands: readonly ((program: Command) => void)[] = [
  addMigrate, // the main command
  addExplain,
  addInventory,
  addSteps,
  addVerify,
  addLsp,
];

export function createProgram(): Command {
  const program = new Command("tflift")
    .description("Move Terraform 0.11 code to 0.12, Terraform 1.x and OpenTofu without changing what it plans.")
    .version(packageVersion(), "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .showHelpAfterError('Run "tflift --help" for the options.')
    .enablePositionalOptions()
    .exitOverride();
  for (const add of commands) add(program);
  return program;
}
