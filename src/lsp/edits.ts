import { pathToFileURL } from "node:url";
import type { InitializeParams, Position, TextDocumentEdit, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { type FileChange, ignoreComment, UsageError } from "../index.ts";
import { textEdits, withoutBom } from "../support/lines.ts";

export type Client = Pick<InitializeParams, "capabilities" | "clientInfo">;

/** The protocol says that it ends a line. Terraform and most editors say that it does not. */
const LONE_RETURN = /\r(?!\n)/;

type Step = NonNullable<WorkspaceEdit["documentChanges"]>[number];

export function workspaceEdit(
  files: readonly FileChange[],
  documents: ReadonlyMap<string, TextDocument>,
  client: Client,
): WorkspaceEdit {
  const { documentChanges = false, resourceOperations = [] } = client.capabilities.workspace?.workspaceEdit ?? {};
  const can = (operation: "create" | "delete" | "rename", file: FileChange): true => {
    if (documentChanges && resourceOperations.includes(operation)) return true;
    throw new UsageError(`This editor cannot ${operation} ${file.path}. Run "tflift --write" instead.`);
  };

  const steps = files.flatMap((file): Step[] => {
    if (file.isExecutable)
      throw new UsageError(`An editor cannot make ${file.path} executable. Run "tflift --write" instead.`);
    const source = file.renamedFrom ?? file.path;
    // An open document keeps the editor's own spelling of its address, which may go through a link.
    const document = documents.get(source);
    const uri = document?.uri ?? pathToFileURL(source).href;
    const edit = {
      textDocument: { uri, version: document?.version ?? null },
      edits: editsFor(file, document !== undefined, client),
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

function editsFor(file: FileChange, isOpen: boolean, client: Client): TextEdit[] {
  if (!LONE_RETURN.test(file.before)) return textEdits(file, isOpen);
  if (client.clientInfo?.name === "Neovim" && LONE_RETURN.test(file.after)) {
    throw new UsageError(
      `${file.path} holds a carriage return that Neovim would turn into a line end. Run "tflift --write" instead.`,
    );
  }
  // One edit of the whole text is right however an editor counts the lines.
  const end = TextDocument.create("", "", 0, file.before).positionAt(file.before.length);
  const range = { start: { line: 0, character: 0 }, end };
  return [{ range, newText: isOpen ? file.after : withoutBom(file.after) }];
}

export function ignoreEdit(
  document: TextDocument,
  path: string,
  at: Position,
  transform: string,
): TextEdit | undefined {
  const text = document.getText();
  const comment = LONE_RETURN.test(text) ? undefined : ignoreComment(path, text, document.offsetAt(at), transform);
  if (comment === undefined) return undefined;
  const start = document.positionAt(comment.offset);
  return { range: { start, end: start }, newText: comment.text };
}
