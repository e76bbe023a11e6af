import { type FSWatcher, watch } from "node:fs";
import { CONFIG_NAME, JOURNAL_NAME } from "../index.ts";

/** Watches the folders of open files itself, because many editors report no changes on disk. */
export class FolderWatcher {
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  watchOnly(folders: ReadonlySet<string>): void {
    for (const folder of this.#watchers.keys()) if (!folders.has(folder)) this.#stop(folder);
    for (const folder of folders) if (!this.#watchers.has(folder)) this.#start(folder);
  }

  #start(folder: string): void {
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        // Editors keep touching hidden swap files.
        if (!name?.startsWith(".") || name === CONFIG_NAME || name === JOURNAL_NAME) this.#onChange();
      });
      this.#watchers.set(
        folder,
        watcher.on("error", () => this.#stop(folder)),
      );
    } catch {
      // The folder may not exist yet, or the system may be out of watches. Every edit reads the disk anyway.
    }
  }

  #stop(folder: string): void {
    this.#watchers.get(folder)?.close();
    this.#watchers.delete(folder);
  }
}
