import { type Command, Option } from "commander";
import { tuneV8 } from "../tune-v8.ts";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server on stdin and stdout, with the options in .tflift.json")
    // Editors add these by themselves. The protocol library reads the second.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => {
      const { serve } = await import("../../lsp/server.ts");
      tuneV8();
      serve(process.stdin, process.stdout);
    });
}
