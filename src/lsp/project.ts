/** The engine, run on the disk with the editor's buffers laid over it. */

import { fileURLToPath } from "node:url";
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  describePending,
  findConfig,
  type MigrateOptions,
  type Migration,
  migrate,
  pendingWrites,
  readConfig,
  UsageError,
} from "../index.ts";
import { isInside, realPath } from "../support/paths.ts";

/** As the engine names it, with links resolved. A buffer that is not a file on this machine has none. */
export function pathOf(uri: string): string | undefined {
  try {
    // Some editors leave a percent sign in a name as it is.
    return realPath(fileURLToPath(uri.replace(/%(?![\da-f]{2})/gi, "%25")));
  } catch {
    return undefined;
  }
}

export class Project {
  /** The editor's workspace folders. Where there is neither git nor a config file, one stands for the repository. */
  folders: readonly string[] = [];
  readonly #openDocuments: () => TextDocument[];
  readonly #analyses = new Map<string, Migration>();

  constructor(openDocuments: () => TextDocument[]) {
    this.#openDocuments = openDocuments;
  }

  /** By path. */
  documents(): Map<string, TextDocument> {
    const documents = new Map<string, TextDocument>();
    for (const document of this.#openDocuments()) {
      const path = pathOf(document.uri);
      if (path !== undefined) documents.set(path, document);
    }
    return documents;
  }

  /** Any file can bear on any other, so one change makes every analysis stale. */
  invalidate(): void {
    this.#analyses.clear();
  }

  /** The migration of one file, which is what the filter gives. */
  analyse(path: string): Migration {
    const migration = this.#analyses.get(path) ?? this.run(path, { paths: [path] });
    this.#analyses.set(path, migration);
    return migration;
  }

  /** With the config that holds for `path`. */
  run(path: string, scope: Pick<MigrateOptions, "paths" | "select">): Migration {
    const config = findConfig(path);
    const migration = migrate({
      ...(config === undefined ? { root: this.folders.find((folder) => isInside(path, folder)) } : readConfig(config)),
      ...scope,
      buffers: new Map([...this.documents()].map(([name, document]) => [name, document.getText()])),
    });
    const [journal] = pendingWrites(migration);
    if (journal !== undefined) throw new UsageError(describePending(journal));
    return migration;
  }
}
