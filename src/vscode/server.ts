/** Finds and runs `tflift lsp`. The engine needs a later Node than the editor's own, so it never runs in here. */

import { execFile } from "node:child_process";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { commands, type DocumentSelector, type LogOutputChannel, type Uri, window, workspace } from "vscode";
import { type Executable, LanguageClient, type WorkspaceEdit } from "vscode-languageclient/node";
import type { Requests } from "../lsp/requests.ts";

/** By name, because a file's language depends on which other extensions are installed. */
export const FILES = [
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars,hcl}" },
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}.json" },
  { scheme: "file", pattern: "**/.terragrunt" },
] satisfies DocumentSelector;

const HOW_TO_INSTALL =
  'With Node 26 or later, install it from its tarball: "npm install --global tflift-*.tgz". Or name it in the setting tflift.path.';

export class Server {
  readonly #output: LogOutputChannel;
  /** Gives nothing if the program cannot run. */
  #client: Promise<LanguageClient | undefined> | undefined;

  constructor(output: LogOutputChannel) {
    this.#output = output;
  }

  /** Tries once, so that a missing program is not reported for each file. */
  start(): Promise<LanguageClient | undefined> {
    this.#client ??= this.#launch();
    return this.#client;
  }

  async stop(): Promise<void> {
    const stopping = this.#client;
    this.#client = undefined;
    const client = await stopping;
    if (client?.isRunning()) await client.dispose();
  }

  async restart(): Promise<LanguageClient | undefined> {
    await this.stop();
    return this.start();
  }

  /** Gives nothing if the program cannot run, which the user has then been told. */
  async ask<Method extends keyof Requests>(method: Method, uri: Uri): Promise<Requests[Method] | undefined> {
    const client = (await this.#client) ?? (await this.restart());
    return client?.sendRequest(method, { uri: uri.toString() });
  }

  /** As a refactoring, which the editor saves by itself if it spans files: a module half saved would be misread. */
  async apply(edit: WorkspaceEdit): Promise<boolean> {
    const client = await this.#client;
    const isStale = edit.documentChanges?.some((step) => {
      if (!("textDocument" in step) || step.textDocument.version === null) return false;
      const { uri, version } = step.textDocument;
      return workspace.textDocuments.find((each) => each.uri.toString() === uri)?.version !== version;
    });
    if (client === undefined || isStale) return false;
    return workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit), { isRefactoring: true });
  }

  async #launch(): Promise<LanguageClient | undefined> {
    const { command, options } = program();
    try {
      await promisify(execFile)(command, ["--version"], options);
    } catch (error) {
      const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
      const cause = code === "ENOENT" ? "was not found." : `did not start: ${stderr?.trim() || message}`;
      void this.#offerHelp(`${command} ${cause} ${HOW_TO_INSTALL}`);
      return undefined;
    }
    const clientOptions = { documentSelector: FILES, outputChannel: this.#output };
    const client = new LanguageClient("tflift", { command, args: ["lsp"], options }, clientOptions);
    // The client reports its own failures.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }

  async #offerHelp(message: string): Promise<void> {
    const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
    if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "tflift.path");
    if (choice === "Try Again") await this.restart();
  }
}

function program(): Pick<Executable, "command" | "options"> {
  const folders = workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const name = workspace.getConfiguration("tflift").get<string>("path") || "tflift";
  const path = /[\\/]/.test(name) ? resolve(folders[0] ?? "", name) : name;
  const PATH = [...folders.map((folder) => join(folder, "node_modules", ".bin")), process.env.PATH].join(delimiter);
  // On Windows npm installs a batch file, which only a shell runs.
  const shell = process.platform === "win32";
  return {
    command: shell && path.includes(" ") ? `"${path}"` : path,
    options: { env: { ...process.env, PATH }, shell },
  };
}
