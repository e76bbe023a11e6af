import { type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";
import type { Watcher } from "../index.ts";

/** Watches are scarce on Linux, and other programs need theirs. */
const MAX_FOLDERS = 8000;
/** Editors keep making and removing these. */
const SWAP_FILE = /^\.?#|\.sw[a-p]x?$|~$/;

interface Interest {
  readonly names: Set<string>;
  isListed: boolean;
  watcher?: FSWatcher;
}

/** Tells when anything that the engine has read changes, because many editors report no changes on disk. */
export class DiskWatcher implements Watcher {
  /** Otherwise a change may go unnoticed. */
  isComplete = true;
  readonly #folders = new Map<string, Interest>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  watch(path: string, isListed: boolean): void {
    if (isListed) this.#interestIn(path).isListed = true;
    else this.#interestIn(dirname(path)).names.add(basename(path));
  }

  /** Ends this one, and gives one for which nothing has been read. */
  renewed(): DiskWatcher {
    for (const { watcher } of this.#folders.values()) watcher?.close();
    return new DiskWatcher(this.#onChange);
  }

  #interestIn(folder: string): Interest {
    return this.#folders.getOrInsertComputed(folder, () => {
      const interest: Interest = { names: new Set(), isListed: false };
      if (this.#folders.size < MAX_FOLDERS) this.#start(folder, interest);
      else this.isComplete = false;
      return interest;
    });
  }

  #start(folder: string, interest: Interest): void {
    try {
      interest.watcher = watch(folder, { persistent: false }, (event, name) => {
        const changesListing = interest.isListed && event === "rename" && !SWAP_FILE.test(name ?? "");
        if (name === null || interest.names.has(name) || changesListing) this.#onChange();
      }).on("error", this.#onChange);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // A missing folder can only appear in the one above it.
      if ((code === "ENOENT" || code === "ENOTDIR") && dirname(folder) !== folder) this.watch(folder, false);
      else if (code !== "EACCES") this.isComplete = false;
    }
  }
}
