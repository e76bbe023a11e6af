/** The language server: the protocol's messages, wired to the engine. */

import { basename } from "node:path";
import {
  type CodeAction,
  createConnection,
  type Diagnostic,
  DiagnosticSeverity,
  DidChangeWatchedFilesNotification,
  LSPErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CONFIG_NAME, roleOf } from "../index.ts";
import { packageVersion } from "../support/package.ts";
import { messageOf } from "../support/text.ts";
import { ACTION_KINDS, listActions, resolveAction } from "./actions.ts";
import { diagnosticsFor, fileDiagnostic, hoverFor } from "./diagnostics.ts";
import type { Client } from "./edits.ts";
import { Project, pathOf } from "./project.ts";
import { requestHandlers } from "./requests.ts";

/** The file being typed in is checked at once. The other open files wait for a pause of this length. */
const PAUSE_MS = 200;

export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);
  const documents = new TextDocuments(TextDocument);
  const project = new Project(() => documents.all(), changed);
  const timers = new Map<string, NodeJS.Timeout>();
  let client: Client = { capabilities: {} };

  /** Gives nothing for a document that is not ours. */
  function withFile<Result>(uri: string, work: (document: TextDocument, path: string) => Result): Result | undefined {
    const document = documents.get(uri);
    const path = pathOf(uri);
    return document !== undefined && path !== undefined && roleOf(basename(path)) ? work(document, path) : undefined;
  }

  function orElse<Result>(work: () => Result, fallback: (error: unknown) => Result): Result {
    try {
      return work();
    } catch (error) {
      return fallback(error);
    }
  }

  function publish(uri: string): void {
    timers.delete(uri);
    withFile(uri, ({ version }, path) => {
      const diagnostics = orElse<Diagnostic[]>(
        () => diagnosticsFor(project.analyse(path), path),
        (error) => [fileDiagnostic(messageOf(error), DiagnosticSeverity.Error)],
      );
      void connection.sendDiagnostics({ uri, version, diagnostics });
    });
  }

  function changed(typedIn?: string): void {
    project.invalidate(typedIn === undefined ? "disk" : "typing");
    for (const { uri } of documents.all()) {
      clearTimeout(timers.get(uri));
      timers.set(uri, setTimeout(publish, uri === typedIn ? 0 : PAUSE_MS, uri));
    }
  }

  connection.onInitialize(({ capabilities, clientInfo, workspaceFolders, rootUri }) => {
    client = { capabilities, clientInfo };
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? ""];
    project.folders = uris.flatMap((uri) => pathOf(uri) ?? []);
    return {
      serverInfo: { name: "tflift", version: packageVersion() },
      capabilities: {
        // Whole texts, because editors disagree on whether a lone carriage return ends a line.
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
        codeActionProvider: { codeActionKinds: ACTION_KINDS, resolveProvider: true },
        hoverProvider: true,
      },
    };
  });
  connection.onInitialized(() => {
    if (!client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    const watchers = ["**/*.{tf,tofu,tfvars,hcl,json,tpl,tftpl}", `**/${CONFIG_NAME}`].map((globPattern) => ({
      globPattern,
    }));
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers })
      .catch((error: unknown) => connection.console.warn(`The editor will not watch files: ${messageOf(error)}`));
  });

  connection.onDidChangeWatchedFiles(() => changed());
  documents.onDidChangeContent(({ document }) => changed(document.uri));
  documents.onDidSave(() => changed());
  documents.onDidClose(({ document: { uri } }) => {
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    changed();
  });

  connection.onHover(({ textDocument, position }) =>
    orElse(
      () => withFile(textDocument.uri, (_, path) => hoverFor(project.analyse(path), path, position)),
      () => null,
    ),
  );
  connection.onCodeAction((asked) => {
    const actions = orElse(
      () => withFile(asked.textDocument.uri, (document, path) => listActions(project, document, path, asked)),
      () => [],
    );
    if (client.capabilities.textDocument?.codeAction?.resolveSupport?.properties.includes("edit")) return actions;
    // This editor never asks again, so it gets every edit now.
    return actions?.flatMap((action) =>
      orElse<CodeAction[]>(
        () => [resolveAction(project, action, client)],
        () => [],
      ),
    );
  });
  connection.onCodeActionResolve((action) => orElse(() => resolveAction(project, action, client), refuse));
  for (const [method, handle] of Object.entries(requestHandlers(project, () => client))) {
    connection.onRequest(method, ({ uri }: { uri: string }): Promise<unknown> => handle(uri).catch(refuse));
  }

  documents.listen(connection);
  connection.listen();
}

function refuse(error: unknown): never {
  throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
}
