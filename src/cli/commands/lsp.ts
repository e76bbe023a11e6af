import { type Command, Option } from "commander";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server on stdin and stdout, with the options in .tflift.json")
    // Editors add these by themselves. The protocol library reads the second.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => (await import("../../lsp/server.ts")).serve(process.stdin, process.stdout));
}
