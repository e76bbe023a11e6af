/** A file beside its migration, in the editor's diff view. */

import { basename } from "node:path";
import { commands, Disposable, EventEmitter, type Uri, workspace } from "vscode";
import type { Server } from "./server.ts";

const SCHEME = "tflift-preview";

/** The migrated side follows each edit of the file. */
export function providePreviews(server: Server): Disposable {
  const changed = new EventEmitter<Uri>();
  const texts = new Map<string, string>();
  return Disposable.from(
    changed,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri) {
        // While the file is half typed, the last preview stays.
        const text = await server.ask("tflift/preview", uri.with({ scheme: "file" })).catch(() => undefined);
        if (text !== undefined) texts.set(uri.path, text);
        return texts.get(uri.path);
      },
    }),
    workspace.onDidChangeTextDocument(({ document: { uri } }) => {
      if (uri.scheme === "file" && texts.has(uri.path)) changed.fire(uri.with({ scheme: SCHEME }));
    }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
  );
}

export async function showPreview(file: Uri): Promise<void> {
  const title = `${basename(file.fsPath)} ↔ migrated`;
  await commands.executeCommand("vscode.diff", file, file.with({ scheme: SCHEME }), title);
}

/** The file that the address stands for: either side of a preview counts as the file. */
export function sourceOf(uri: Uri): Uri {
  return uri.scheme === SCHEME ? uri.with({ scheme: "file" }) : uri;
}
