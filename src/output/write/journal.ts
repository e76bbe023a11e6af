/**
 * The record of a write in progress. It lies in the deepest folder that exists and holds every file of the write. Beside
 * each file lie its new text and, once it is replaced, its old one. Terraform ignores all three: their names start
 * with a dot.
 */

import { lstatSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { hashOf } from "../../support/digest.ts";
import { isInside, realPath, relativePath } from "../../support/paths.ts";
import { removeEmptyFolders } from "./folders.ts";

export const JOURNAL_NAME = ".tflift-journal";

/** The files could not be written. The message is for the user, and says what state they are in. */
export class WriteError extends Error {}

export interface Entry {
  readonly path: string;
  /** The digest of each text, or null where there is no file. */
  readonly before: string | null;
  readonly after: string | null;
  readonly staged: string;
  readonly backup: string;
}

export interface Journal {
  readonly path: string;
  /** The process that writes. */
  readonly pid: number;
  /** In the order of writing. */
  readonly entries: readonly Entry[];
  /** The folders that the write makes, parents first. */
  readonly folders: readonly string[];
}

type Digests = Pick<Entry, "path" | "before" | "after">;

export function createJournal(
  path: string,
  pid: number,
  files: readonly Digests[],
  folders: readonly string[],
): Journal {
  const entries = files.map(({ path: file, before, after }, index) => {
    const stem = join(dirname(file), `.tflift-${pid}-${index}`);
    return { path: file, before, after, staged: `${stem}.new`, backup: `${stem}.old` };
  });
  return { path, pid, entries, folders };
}

export function printJournal({ path, pid, entries, folders }: Journal): string {
  const local = (file: string): string => relativePath(dirname(path), file);
  const files = entries.map(({ path: file, before, after }) => ({ path: local(file), before, after }));
  return JSON.stringify({ pid, files, folders: folders.map(local) });
}

/** Gives nothing for a journal that was cut short: its writer had not begun. */
export function readJournal(path: string): Journal | undefined {
  const { uid } = lstatSync(path);
  if (uid !== 0 && uid !== (process.getuid?.() ?? uid)) {
    throw new WriteError(`${path} belongs to another user, who must finish that write.`);
  }
  let record: { pid?: unknown; files?: unknown; folders?: unknown } | null;
  try {
    record = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
  const { pid, files, folders = [] } = record ?? {};
  if (
    typeof pid !== "number" ||
    !Number.isInteger(pid) ||
    pid < 1 ||
    !Array.isArray(files) ||
    !files.every(isDigests) ||
    !Array.isArray(folders) ||
    !folders.every((name) => typeof name === "string")
  ) {
    throw new WriteError(`${path} is not a journal that tflift wrote. Delete it and run again.`);
  }
  const folder = dirname(path);
  const entries = files.map((file) => ({ ...file, path: resolve(folder, file.path) }));
  const made = folders.map((name) => resolve(folder, name));
  // A journal may have come with a clone, so it gets no say over anything but plain files beneath it.
  for (const file of [...entries.map((entry) => entry.path), ...made]) {
    const inGit = /(^|\/)\.git(\/|$)/i.test(relativePath(folder, file));
    if (inGit || file === folder || !isInside(file, folder) || realPath(file) !== file) {
      throw new WriteError(`${path} names ${file}, which tflift would not have written. Delete it and run again.`);
    }
  }
  return createJournal(path, pid, entries, made);
}

function isDigests(value: Partial<Digests> | null): value is Digests {
  const isDigest = (text: unknown): boolean => text === null || typeof text === "string";
  return typeof value?.path === "string" && isDigest(value.before) && isDigest(value.after);
}

export function digest(content: string | Buffer): string {
  return hashOf("sha256", content, "hex");
}

/** Null where there is nothing. A link or a folder matches no text. */
export function digestOnDisk(path: string): string | null {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats === undefined) return null;
  return stats.isFile() ? digest(readFileSync(path)) : "not a file";
}

/** Puts the old file back. A rename needs no room, so this works on a full disk. */
export function restore(entry: Entry): void {
  if (entry.before === null) rmSync(entry.path);
  else renameSync(entry.backup, entry.path);
}

/** The journal goes last, so that a kill in between leaves nothing that the next run would not find. */
export function closeJournal(journal: Journal): void {
  for (const { staged, backup } of journal.entries) {
    rmSync(backup, { force: true });
    rmSync(staged, { force: true });
  }
  removeEmptyFolders(journal.folders);
  rmSync(journal.path, { force: true });
}
