/** The engine, run on the disk with the editor's buffers laid over it. */

import { dirname } from "node:path";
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
import { DiskWatcher } from "./watch.ts";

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
  #watcher: DiskWatcher;
  readonly #analyses = new Map<string, Migration>();

  constructor(openDocuments: () => TextDocument[], onDiskChange: () => void) {
    this.#openDocuments = openDocuments;
    this.#watcher = new DiskWatcher(onDiskChange);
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
  invalidate(cause: "typing" | "disk"): void {
    this.#analyses.clear();
    if (cause === "disk" || !this.#watcher.isComplete) this.#watcher = this.#watcher.renewed();
  }

  /** Like `migrateFile`, but it reads only what has changed on disk, and is kept until something does. */
  analyse(path: string): Migration {
    return this.#analyses.getOrInsertComputed(path, () => {
      const watcher = this.#watcher;
      for (const name of [path, findConfig(path) ?? path]) watcher.watch(name, false);
      return this.run(path, { paths: [path], watcher });
    });
  }

  /** What the filter gives. */
  migrateFile(path: string): Migration {
    return this.run(path, { paths: [path] });
  }

  /** The file's module, without those in its subfolders. */
  migrateModule(path: string): Migration {
    const folder = dirname(path);
    const whole = this.run(path, { paths: [folder] });
    const nested = new Set(whole.modules.filter((module) => module !== folder));
    if (nested.size === 0) return whole;
    return this.run(path, { paths: [folder], select: (change) => !nested.has(dirname(change.path)) });
  }

  /** A folder as it is on disk, which is what the command line gives. */
  migrateSaved<Result extends Migration>(folder: string, compute: (options: MigrateOptions) => Result): Result {
    return checked(compute({ ...this.#optionsFor(folder), paths: [folder] }));
  }

  /** With the config that holds for `path`. */
  run(path: string, scope: Pick<MigrateOptions, "paths" | "select" | "watcher">): Migration {
    const buffers = new Map([...this.documents()].map(([name, document]) => [name, document.getText()]));
    return checked(migrate({ ...this.#optionsFor(path), ...scope, buffers }));
  }

  #optionsFor(path: string): MigrateOptions {
    const config = findConfig(path);
    return config === undefined ? { root: this.folders.find((folder) => isInside(path, folder)) } : readConfig(config);
  }
}

function checked<Result extends Migration>(migration: Result): Result {
  const [journal] = pendingWrites(migration);
  if (journal !== undefined) throw new UsageError(describePending(journal));
  return migration;
}
