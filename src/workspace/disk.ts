import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { FileChange } from "../migration.ts";
import { MAX_FILE_BYTES } from "../syntax/limits.ts";
import { roleOf } from "./file-names.ts";

/** A file exists, but its content cannot be had as text. The message is for the user. */
export class UnreadableError extends Error {
  /** As much of the file as is text. */
  readonly text: string;

  constructor(message: string, text = "") {
    super(message);
    this.text = text;
  }
}

export interface Listing {
  readonly files: readonly string[];
  /** Without links to folders, which a walk must not follow. */
  readonly folders: readonly string[];
  /** The files that are symbolic links. */
  readonly links: readonly string[];
}

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const TOO_LARGE = `This file is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB, which is the limit.`;

/** The file system as one run sees it: read once, with editors' buffers laid over it. */
export class Disk {
  readonly #buffers = new Map<string, string>();
  readonly #texts = new Map<string, string>();
  readonly #listings = new Map<string, Listing>();

  constructor(buffers: ReadonlyMap<string, string> = new Map()) {
    for (const [path, text] of buffers) this.#buffers.set(this.realPath(path), text);
  }

  isBuffer(path: string): boolean {
    return this.#buffers.has(path);
  }

  /** From now on, reads as if the change had been written. */
  assume({ path, renamedFrom, status, after }: FileChange): void {
    const relist = (file: string, exists: boolean): void => {
      const listing = this.list(dirname(file));
      const others = listing.files.filter((name) => name !== basename(file));
      this.#listings.set(dirname(file), { ...listing, files: exists ? [...others, basename(file)].sort() : others });
    };
    (this.#buffers.has(path) ? this.#buffers : this.#texts).set(path, after);
    if (status !== "modified") relist(path, status !== "deleted");
    if (renamedFrom !== undefined) relist(renamedFrom, false);
  }

  /** Resolves links as far as the path exists. */
  realPath(path: string): string {
    try {
      return realpathSync.native(path);
    } catch {
      return dirname(path) === path ? path : join(this.realPath(dirname(path)), basename(path));
    }
  }

  stat(path: string): Stats | undefined {
    try {
      return statSync(path, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  isFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  /** Names in order. A folder that cannot be listed is empty. */
  list(folder: string): Listing {
    let listing = this.#listings.get(folder);
    if (!listing) {
      listing = this.#readListing(folder);
      this.#listings.set(folder, listing);
    }
    return listing;
  }

  #readListing(folder: string): Listing {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch {}
    const names = (test: (entry: Dirent) => boolean): string[] => entries.filter(test).map((entry) => entry.name);
    // A broken link to code is listed so that it gets an error: its module is not whole without it.
    const leadsToFile = (name: string): boolean =>
      this.stat(join(folder, name))?.isFile() ?? roleOf(name) === "configuration";
    const links = names((entry) => entry.isSymbolicLink() && leadsToFile(entry.name));
    const unsaved = [...this.#buffers.keys()].filter((path) => dirname(path) === folder).map((path) => basename(path));
    const files = new Set([...names((entry) => entry.isFile()), ...links, ...unsaved]);
    return { files: [...files].sort(), folders: names((entry) => entry.isDirectory()).sort(), links };
  }

  /** Throws an `UnreadableError`. */
  read(path: string): string {
    let text = this.#buffers.get(path) ?? this.#texts.get(path);
    if (text === undefined) {
      text = readText(path);
      this.#texts.set(path, text);
    }
    if (text.length > MAX_FILE_BYTES) throw new UnreadableError(TOO_LARGE);
    return text;
  }

  /** For files that are only consulted, and need not be there. */
  readIfPossible(path: string): string | undefined {
    try {
      return this.#buffers.has(path) || this.#texts.has(path) || this.stat(path)?.isFile()
        ? this.read(path)
        : undefined;
    } catch {
      return undefined;
    }
  }
}

function readText(path: string): string {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new UnreadableError(TOO_LARGE);
    bytes = readFileSync(path);
  } catch (error) {
    if (error instanceof UnreadableError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const isBrokenLink = code === "ENOENT" || code === "ELOOP";
    throw new UnreadableError(isBrokenLink ? "This link leads to no file." : `This file cannot be read: ${code}.`);
  }
  try {
    return decoder.decode(bytes);
  } catch {
    const [readable] = bytes.toString().split("\uFFFD", 1);
    throw new UnreadableError("This file is not UTF-8 text, which every engine requires.", readable);
  }
}
