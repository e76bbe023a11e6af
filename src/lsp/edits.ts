import { pathToFileURL } from "node:url";
import type { ClientCapabilities, TextDocumentEdit, WorkspaceEdit } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { textEdits } from "../support/lines.ts";
import { type FileChange, UsageError } from "../support/migration.ts";

type Step = NonNullable<WorkspaceEdit["documentChanges"]>[number];

export function workspaceEdit(
  files: readonly FileChange[],
  documents: ReadonlyMap<string, TextDocument>,
  client: ClientCapabilities,
): WorkspaceEdit {
  const { documentChanges = false, resourceOperations = [] } = client.workspace?.workspaceEdit ?? {};
  const can = (operation: "create" | "delete" | "rename", file: FileChange): true => {
    if (documentChanges && resourceOperations.includes(operation)) return true;
    throw new UsageError(`This editor cannot ${operation} ${file.path}. Run "tflift --write" instead.`);
  };

  const steps = files.flatMap((file): Step[] => {
    const source = file.renamedFrom ?? file.path;
    // An open document keeps the editor's own spelling of its address, which may go through a link.
    const document = documents.get(source);
    const uri = document?.uri ?? pathToFileURL(source).href;
    const edit = {
      textDocument: { uri, version: document?.version ?? null },
      edits: textEdits(file, document !== undefined),
    };
    if (file.status === "created" && can("create", file)) return [{ kind: "create", uri }, edit];
    if (file.status === "renamed" && can("rename", file)) {
      return [edit, { kind: "rename", oldUri: uri, newUri: pathToFileURL(file.path).href }];
    }
    // A file that is left with nothing is emptied, not deleted: that can be undone until the user saves.
    return [edit];
  });
  if (documentChanges) return { documentChanges: steps };
  const changes = (steps as TextDocumentEdit[]).map(({ textDocument, edits }) => [textDocument.uri, edits]);
  return { changes: Object.fromEntries(changes) };
}
