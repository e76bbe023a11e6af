import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { COMMAND } from "../cli/support.ts";

export const FULL_CLIENT = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] } },
  textDocument: { codeAction: { resolveSupport: { properties: ["edit"] } } },
};

/** Starts a real server and hands `work` a small editor. Its file names are relative to `root`. */
export async function withEditor(root, capabilities, work, command = COMMAND) {
  const server = spawn(process.execPath, [...command, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  const uriOf = (name) => pathToFileURL(join(root, name)).href;
  const buffers = new Map();
  let listener = () => {};
  connection.onNotification("textDocument/publishDiagnostics", (published) => listener(published));
  connection.listen();

  const editor = {
    /** The next diagnostics for the file's present text that pass the test. */
    diagnostics(name, passes = () => true) {
      return new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`No such diagnostics for ${name}`)), 30_000);
        listener = ({ uri, version, diagnostics }) => {
          if (uri !== uriOf(name) || version !== buffers.get(name).version || !passes(diagnostics)) return;
          clearTimeout(timer);
          resolve(diagnostics);
        };
      });
    },
    /** Opens the file or replaces its text, and gives its diagnostics. */
    type(name, text = readFileSync(join(root, name), "utf8")) {
      const version = (buffers.get(name)?.version ?? 0) + 1;
      const textDocument = { uri: uriOf(name), languageId: "terraform", version, text };
      buffers.set(name, textDocument);
      if (version === 1) connection.sendNotification("textDocument/didOpen", { textDocument });
      else connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
      return editor.diagnostics(name);
    },
    /** Opens a document under an address of the caller's own spelling. */
    openAt(uri, text) {
      connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri, languageId: "terraform", version: 1, text },
      });
    },
    actions(name, line, only, triggerKind = 1) {
      const range = { start: { line, character: 0 }, end: { line, character: 0 } };
      const context = { diagnostics: [], only, triggerKind };
      return connection.sendRequest("textDocument/codeAction", { textDocument: { uri: uriOf(name) }, range, context });
    },
    request: (method, name) => connection.sendRequest(method, { uri: uriOf(name) }),
    hover(name, position) {
      return connection.sendRequest("textDocument/hover", { textDocument: { uri: uriOf(name) }, position });
    },
    /** The text that the action would give each file that it edits. A file that it renames has none. */
    async result(action) {
      const { edit } = action.edit ? action : await connection.sendRequest("codeAction/resolve", action);
      const steps =
        edit.documentChanges ?? Object.entries(edit.changes).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
      const texts = {};
      for (const step of steps) {
        const path = fileURLToPath(step.textDocument?.uri ?? step.uri ?? step.oldUri);
        const name = path.slice(root.length + 1);
        if (step.kind === "rename") {
          texts[fileURLToPath(step.newUri).slice(root.length + 1)] = texts[name];
          texts[name] = undefined;
          continue;
        }
        const text =
          step.kind === "create" ? "" : (texts[name] ?? buffers.get(name)?.text ?? readFileSync(path, "utf8"));
        texts[name] = TextDocument.applyEdits(TextDocument.create("", "", 0, text), step.edits ?? []);
      }
      return texts;
    },
  };

  try {
    await connection.sendRequest("initialize", { processId: process.pid, rootUri: uriOf(""), capabilities });
    await connection.sendNotification("initialized", {});
    await work(editor);
  } finally {
    connection.dispose();
    server.kill();
  }
}
