import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { distinct } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import type { FileChange } from "../support/migration.ts";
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

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const TOO_LARGE = `This file is larger than ${MAX_FILE_BYTES / 1024 / 1024} MB, which is the limit.`;

/** The file system as one run sees it: read once, with editors' buffers laid over it. */
export class Disk {
  readonly #buffers = new Map<string, string>();
  #texts = new Map<string, string>();
  #listings = new Map<string, Listing>();
  /** What earlier phases have made, and no one has written yet. */
  #made = new Map<string, "file" | "folder">();

  constructor(buffers: ReadonlyMap<string, string> = new Map()) {
    for (const [path, text] of buffers) this.#buffers.set(this.realPath(path), text);
  }

  isBuffer(path: string): boolean {
    return this.#buffers.has(path);
  }

  /** A disk that reads as if the changes had been written. */
  after(changes: readonly FileChange[]): Disk {
    const disk = new Disk(this.#buffers);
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
  readonly realPath: (path: string) => string = memoize((path) => {
    try {
      return realpathSync.native(path);
    } catch {
      return dirname(path) === path ? path : join(this.realPath(dirname(path)), basename(path));
    }
  });

  stat(path: string): Stats | undefined {
    try {
      return statSync(path, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  readonly #kindOf: (path: string) => "file" | "folder" | "other" | undefined = memoize((path) => {
    const stats = this.stat(path);
    return stats && (stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other");
  });

  #kindAt(path: string): "file" | "folder" | "other" | undefined {
    return this.#made.get(path) ?? this.#kindOf(path);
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
    for (const path of this.#buffers.keys()) {
      if (dirname(path) === folder && !files.includes(basename(path))) files.push(basename(path));
    }
    return listingOf(folder, files, folders.sort(), links);
  }

  /** A broken link to code is listed so that it gets an error: its module is not whole without it. */
  #leadsToFile(folder: string, name: string): boolean {
    const path = pathIn(folder, name);
    return this.exists(path) ? this.isFile(path) : roleOf(name) === "configuration";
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
