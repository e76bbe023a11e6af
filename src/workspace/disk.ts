import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { distinct } from "../support/collections.ts";
import { memoizeWeakly } from "../support/memoize.ts";
import type { FileChange, Watcher } from "../support/migration.ts";
import { MAX_FILE_BYTES } from "../syntax/limits.ts";
import { roleOf } from "./file-names.ts";

/** A file exists, but its content cannot be had as text. The message is for the user. */
export class UnreadableError extends Error {
  /** As much of the file as is text. */
  readonly text: string;
  /** All of a file in another encoding, good only for a search for ASCII words. */
  readonly garbled: string;

  constructor(message: string, text = "", garbled = "") {
    super(message);
    this.text = text;
    this.garbled = garbled;
  }
}

export interface Listing {
  readonly files: readonly string[];
  /** Without links to folders, which a walk must not follow. */
  readonly folders: readonly string[];
  /** The files that are symbolic links. */
  readonly links: readonly string[];
  /** The paths of the files that an engine reads, by their role. */
  readonly configuration: readonly string[];
  readonly variables: readonly string[];
}

type Kind = "file" | "folder" | "other";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const TOO_LARGE = `This file is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB, which is the limit.`;

/** What has been read from the file system. It lasts for one run, or for all that share a watcher. */
class Contents {
  readonly texts = new Map<string, string>();
  readonly listings = new Map<string, Listing>();
  readonly realPaths = new Map<string, string>();
  readonly kinds = new Map<string, Kind | undefined>();
  readonly watcher: Watcher | undefined;

  constructor(watcher?: Watcher) {
    this.watcher = watcher;
  }
}

const contentsFor = memoizeWeakly((watcher: Watcher) => new Contents(watcher));

/** The file system as one run sees it: read once, with editors' buffers laid over it. */
export class Disk {
  #buffers = new Map<string, string>();
  #contents: Contents;
  /** These two differ from the file system, by a buffer or by what earlier phases have done. */
  #texts = new Map<string, string>();
  #listings = new Map<string, Listing>();
  /** What earlier phases have made, and no one has written yet. */
  #made = new Map<string, "file" | "folder">();

  constructor(buffers: ReadonlyMap<string, string> = new Map(), watcher?: Watcher) {
    this.#contents = watcher ? contentsFor(watcher) : new Contents();
    for (const [path, text] of buffers) this.#buffers.set(this.realPath(path), text);
    for (const path of this.#buffers.keys()) {
      const folder = dirname(path);
      const { files, folders, links } = this.list(folder);
      if (!files.includes(basename(path)))
        this.#listings.set(folder, listingOf(folder, [...files, basename(path)], folders, links));
    }
  }

  isBuffer(path: string): boolean {
    return this.#buffers.has(path);
  }

  /** The texts that differ from the file system's, by path. */
  unsaved(): [path: string, text: string][] {
    return [...this.#buffers, ...this.#texts];
  }

  /** A disk that reads as if the changes had been written. */
  after(changes: readonly FileChange[]): Disk {
    const disk = new Disk();
    disk.#contents = this.#contents;
    disk.#buffers = new Map(this.#buffers);
    disk.#texts = new Map(this.#texts);
    disk.#listings = new Map(this.#listings);
    disk.#made = new Map(this.#made);
    for (const { path, renamedFrom, status, after } of changes) {
      (disk.#buffers.has(path) ? disk.#buffers : disk.#texts).set(path, after);
      const gone = status === "deleted" ? path : renamedFrom;
      if (gone !== undefined) disk.#unlist(gone);
      if (status === "created" || status === "renamed") disk.#enlist(path, "file");
    }
    return disk;
  }

  #enlist(path: string, kind: "file" | "folder"): void {
    const folder = dirname(path);
    if (!this.exists(folder)) this.#enlist(folder, "folder");
    const { files, folders, links } = this.list(folder);
    const withName = (names: readonly string[], isOwn: boolean): string[] =>
      isOwn ? distinct([...names, basename(path)]).sort() : [...names];
    const listing = listingOf(folder, withName(files, kind === "file"), withName(folders, kind === "folder"), links);
    this.#listings.set(folder, listing);
    this.#made.set(path, kind);
  }

  /** The path still counts as taken: one write cannot both remove a file and make another of its name. */
  #unlist(path: string): void {
    const folder = dirname(path);
    const { files, folders, links } = this.list(folder);
    const others = files.filter((name) => name !== basename(path));
    this.#listings.set(folder, listingOf(folder, others, folders, links));
  }

  /** Resolves links as far as the path exists. */
  readonly realPath = (path: string): string => this.#once(this.#contents.realPaths, path, this.#resolve);

  readonly #resolve = (path: string): string => {
    try {
      return realpathSync.native(path);
    } catch {
      return dirname(path) === path ? path : join(this.realPath(dirname(path)), basename(path));
    }
  };

  #once<Result>(known: Map<string, Result>, path: string, read: (path: string) => Result): Result {
    return known.getOrInsertComputed(path, () => {
      this.#contents.watcher?.watch(path, known === this.#contents.listings);
      return read(path);
    });
  }

  stat(path: string): Stats | undefined {
    try {
      return statSync(path, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  #kindAt(path: string): Kind | undefined {
    return (
      this.#made.get(path) ??
      this.#once(this.#contents.kinds, path, () => {
        const stats = this.stat(path);
        return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
      })
    );
  }

  exists(path: string): boolean {
    return this.#kindAt(path) !== undefined;
  }

  isFile(path: string): boolean {
    return this.#kindAt(path) === "file";
  }

  isFolder(path: string): boolean {
    return this.#kindAt(path) === "folder";
  }

  /** Names in order. A folder that cannot be listed is empty. */
  list(folder: string): Listing {
    return this.#listings.get(folder) ?? this.#once(this.#contents.listings, folder, () => this.#readListing(folder));
  }

  #readListing(folder: string): Listing {
    let entries: Dirent[] = [];
    try {
      entries = readdirSync(folder, { withFileTypes: true });
    } catch {}
    const files: string[] = [];
    const folders: string[] = [];
    const links: string[] = [];
    for (const entry of entries) {
      const { name } = entry;
      if (entry.isFile()) files.push(name);
      else if (entry.isDirectory()) folders.push(name);
      else if (entry.isSymbolicLink() && this.#leadsToFile(folder, name)) links.push(name);
    }
    files.push(...links);
    return listingOf(folder, files, folders.sort(), links);
  }

  /** A broken link to code is listed so that it gets an error: its module is not whole without it. */
  #leadsToFile(folder: string, name: string): boolean {
    const path = pathIn(folder, name);
    return this.exists(path) ? this.isFile(path) : roleOf(name) === "configuration";
  }

  /** Throws an `UnreadableError`. */
  read(path: string): string {
    const text = this.#buffers.get(path) ?? this.#texts.get(path) ?? this.#once(this.#contents.texts, path, readText);
    if (text.length > MAX_FILE_BYTES) throw new UnreadableError(TOO_LARGE);
    return text;
  }

  /** For files that are only consulted, and need not be there. */
  readIfPossible(path: string): string | undefined {
    try {
      return this.read(path);
    } catch {
      return undefined;
    }
  }
}

/** `join` without its cost, for a folder that is normalized already. */
export function pathIn(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

function listingOf(folder: string, files: string[], folders: readonly string[], links: readonly string[]): Listing {
  const paths = { configuration: [] as string[], variables: [] as string[] };
  for (const name of files.sort()) {
    const role = roleOf(name);
    if (role) paths[role].push(pathIn(folder, name));
  }
  return { files, folders, links, configuration: paths.configuration, variables: paths.variables };
}

function readText(path: string): string {
  let bytes: Buffer;
  try {
    const stats = statSync(path);
    // Reading a pipe or a device might never end.
    if (!stats.isFile()) throw new UnreadableError("This is not a regular file.");
    if (stats.size > MAX_FILE_BYTES) throw new UnreadableError(TOO_LARGE);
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
    const garbled = bytes.toString().replaceAll("\0", "");
    const [readable] = garbled.split("\uFFFD", 1);
    throw new UnreadableError("This file is not UTF-8 text, which every engine requires.", readable, garbled);
  }
}
