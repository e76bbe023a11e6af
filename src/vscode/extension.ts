/** The VS Code extension. The editor's Node may be as old as 20, and nothing here may need a later one. */

import { commands, type ExtensionContext, languages, type Uri, window, workspace } from "vscode";
import { messageOf } from "../support/text.ts";
import { commandsFor } from "./commands.ts";
import { providePreviews } from "./preview.ts";
import { FILES, Server } from "./server.ts";

let running: Server | undefined;

export function activate({ subscriptions }: ExtensionContext): void {
  const output = window.createOutputChannel("tflift", { log: true });
  const server = new Server(output);
  running = server;

  const startIfNeeded = (): void => {
    if (workspace.textDocuments.some((document) => languages.match(FILES, document) > 0)) void server.start();
  };
  const startAfresh = (): Promise<void> => server.stop().then(startIfNeeded);
  const fail = (error: unknown): void => void window.showErrorMessage(messageOf(error));
  subscriptions.push(
    output,
    providePreviews(server),
    workspace.onDidOpenTextDocument(startIfNeeded),
    workspace.onDidChangeWorkspaceFolders(startAfresh),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tflift") && startAfresh()),
    ...Object.entries(commandsFor(server, output)).map(([name, run]) =>
      commands.registerCommand(name, (uri?: Uri) => run(uri).catch(fail)),
    ),
  );
  startIfNeeded();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
