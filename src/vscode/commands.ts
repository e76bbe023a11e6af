/** What the Command Palette offers. The language server does the work. */

import { type LogOutputChannel, ProgressLocation, type Uri, ViewColumn, window, workspace } from "vscode";
import type { Outcome } from "../lsp/requests.ts";
import { showPreview, sourceOf } from "./preview.ts";
import type { Server } from "./server.ts";

export function commandsFor(server: Server, output: LogOutputChannel): Record<string, (uri?: Uri) => Promise<unknown>> {
  async function tell({ summary, log, needsAttention }: Outcome): Promise<void> {
    output.appendLine(`\n${log}`);
    const show = needsAttention ? window.showWarningMessage : window.showInformationMessage;
    if (await show(summary, "Show Details")) output.show();
  }

  async function edit(method: "tflift/migrateFile" | "tflift/migrateModule", uri?: Uri): Promise<void> {
    const outcome = await server.ask(method, chosenFile(uri));
    if (outcome === undefined) return;
    if (!(await server.apply(outcome.edit))) throw new Error("A file changed meanwhile. Run the command again.");
    void tell(outcome);
  }

  return {
    async "tflift.preview"(uri) {
      const file = chosenFile(uri);
      const text = await server.ask("tflift/preview", file);
      if (text === undefined) return;
      if (text !== (await workspace.openTextDocument(file)).getText()) await showPreview(file);
      else void window.showInformationMessage("This file has no change of its own to make.");
    },
    "tflift.migrateFile": (uri) => edit("tflift/migrateFile", uri),
    "tflift.migrateModule": (uri) => edit("tflift/migrateModule", uri),

    async "tflift.migrateWorkspace"() {
      const folder = await savedFolder();
      const plan = folder && (await busy(server.ask("tflift/check", folder)));
      if (!plan) return;
      if (!plan.hasChanges) return void tell(plan);
      const options = { modal: true, detail: `${plan.summary}\n\nThe files are changed on disk, all or none.` };
      if (!(await window.showWarningMessage(`Migrate ${folder.fsPath}?`, options, "Migrate"))) return;
      const outcome = await busy(server.ask("tflift/write", folder));
      if (outcome) void tell(outcome);
    },

    async "tflift.report"() {
      const folder = await savedFolder();
      const html = folder && (await busy(server.ask("tflift/report", folder)));
      if (!html) return;
      const options = {
        enableScripts: true,
        enableFindWidget: true,
        retainContextWhenHidden: true,
        localResourceRoots: [],
      };
      window.createWebviewPanel("tflift.report", "tflift report", ViewColumn.Active, options).webview.html = html;
    },

    "tflift.restart": () => server.restart(),
  };
}

function chosenFile(uri: Uri | undefined = window.activeTextEditor?.document.uri): Uri {
  if (uri === undefined) throw new Error("Open a Terraform file first.");
  return sourceOf(uri);
}

/** A whole folder is read from the disk. Gives nothing if the user backs out. */
async function savedFolder(): Promise<Uri | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error("Open a folder first.");
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (folder === undefined) return undefined;
  const unsaved = workspace.textDocuments.filter(
    ({ uri, isDirty }) => isDirty && workspace.getWorkspaceFolder(uri)?.index === folder.index,
  );
  if (unsaved.length === 0) return folder.uri;
  if (!(await window.showWarningMessage("tflift reads the saved files.", { modal: true }, "Save All")))
    return undefined;
  const saved = await Promise.all(unsaved.map((document) => document.save()));
  return saved.every(Boolean) ? folder.uri : undefined;
}

function busy<Result>(work: Promise<Result>): Thenable<Result> {
  return window.withProgress({ location: ProgressLocation.Window, title: "tflift" }, () => work);
}
