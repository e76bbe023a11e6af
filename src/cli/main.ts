/** The entry point: importing it runs the command line. */

import { CommanderError } from "commander";
import { parserReady, UsageError, WriteError } from "../index.ts";
import { printableLines } from "../support/text.ts";
import { EXIT } from "./io.ts";
import { createProgram } from "./program.ts";

// A reader such as `head` may leave early. The run still ends with the status that it earned.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    if (stream === process.stdout) process.stderr.write(`error: The output could not be written: ${error.message}\n`);
    process.exit(EXIT.error);
  });
}

function describe(error: unknown): string {
  if (error instanceof UsageError || error instanceof WriteError) return error.message;
  if (error instanceof Error && "syscall" in error) return error.message;
  return `This is a fault in tflift itself.\n${error instanceof Error ? error.stack : error}`;
}

// Any sooner, `process.exit` would cut short what a pipe has not taken yet. Without it, Node frees its heap page by page.
process.on("beforeExit", () => process.exit());

parserReady
  .then(() => createProgram().parseAsync())
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.error;
    } else {
      process.stderr.write(`error: ${printableLines(describe(error))}\n`);
      process.exitCode ||= EXIT.error;
    }
  });
