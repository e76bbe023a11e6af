/** The write: check every file, record a journal, stage every new text, then swap the files in by renames. */

import fs from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import type { FileChange } from "../../support/migration.ts";
import { messageOf } from "../../support/text.ts";
import { ancestorsOf, commonFolder } from "../../workspace/repository.ts";
import { missingFolders } from "./folders.ts";
import {
  closeJournal,
  createJournal,
  digest,
  digestOnDisk,
  type Entry,
  JOURNAL_NAME,
  type Journal,
  printJournal,
  restore,
  WriteError,
} from "./journal.ts";

/** So many files are flushed to disk at once, and between two batches a signal is heard. */
const BATCH = 64;

interface Operation extends Pick<Entry, "path" | "before" | "after"> {
  readonly text?: string;
  /** The file whose mode and owner the new one takes. */
  readonly model?: string;
  readonly isExecutable?: boolean;
}

/**
 * Changes all the files or none. It rejects with a `WriteError` after putting everything back, also when `signal`
 * aborts. If the process is killed, `finishWrite` completes the job.
 */
export async function writeFiles(files: readonly FileChange[], signal?: AbortSignal): Promise<void> {
  const operations = inWritingOrder(files).flatMap(operationsFor);
  if (operations.length === 0) return;
  const parents = operations.map(({ path }) => dirname(path));
  const missing = missingFolders(parents);
  const top = commonFolder([...parents, ...missing.map(dirname)]);
  const journal = createJournal(join(top, JOURNAL_NAME), process.pid, operations, missing);
  try {
    for (const operation of operations) checkWritable(operation);
    await open(journal);
  } catch (error) {
    throw new WriteError(`${messageOf(error)}\nNo file was changed.`, { cause: error });
  }

  const swapped: Entry[] = [];
  try {
    for (const folder of missing) fs.mkdirSync(folder);
    await inBatches(journal, signal, (entry, index) => stage(entry, operations[index] as Operation));
    await inBatches(journal, signal, (entry) => {
      swap(entry);
      swapped.push(entry);
    });
  } catch (error) {
    throw new WriteError(`${messageOf(error)}\n${rollBack(journal, swapped)}`, { cause: error });
  }
  closeJournal(journal);
}

/** `required_version` declares a module migrated, so it must not get there before the rest of the module. */
function inWritingOrder(files: readonly FileChange[]): FileChange[] {
  const rank = (file: FileChange): number => Number(file.transforms.includes("required-version"));
  return files.toSorted((one, other) => rank(one) - rank(other));
}

function operationsFor({ path, status, renamedFrom = path, before, after, isExecutable }: FileChange): Operation[] {
  const creation = { path, before: null, after: digest(after), text: after };
  const removal = { path: renamedFrom, before: digest(before), after: null };
  switch (status) {
    case "modified":
      return [{ ...creation, before: removal.before, model: path }];
    case "created":
      return [{ ...creation, isExecutable }];
    case "deleted":
      return [removal];
    case "renamed":
      return [{ ...creation, model: renamedFrom }, removal];
  }
}

function checkUnchanged({ path, before }: Operation): void {
  if (digestOnDisk(path) === before) return;
  throw new Error(`${path} ${before === null ? "already exists" : "has changed since it was read"}.`);
}

function checkWritable(operation: Operation): void {
  checkUnchanged(operation);
  const { path, before } = operation;
  // A rename would replace a read-only file, and root may write to any, so the mode is read too.
  const folder = ancestorsOf(dirname(path)).find(fs.existsSync) as string;
  for (const target of before === null ? [folder] : [folder, path]) {
    if ((fs.statSync(target).mode & 0o222) === 0) throw new Error(`${target} is read-only.`);
    fs.accessSync(target, fs.constants.W_OK);
  }
}

async function open(journal: Journal): Promise<void> {
  try {
    await create(journal.path, printJournal(journal));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") {
      throw new Error(`Another write is under way, or was interrupted: ${journal.path} exists.`);
    }
    fs.rmSync(journal.path, { force: true });
    throw error;
  }
}

async function inBatches(
  journal: Journal,
  signal: AbortSignal | undefined,
  step: (entry: Entry, index: number) => Promise<void> | void,
): Promise<void> {
  for (let start = 0; start < journal.entries.length; start += BATCH) {
    const batch = journal.entries.slice(start, start + BATCH);
    const results = await Promise.allSettled(batch.map((entry, offset) => step(entry, start + offset)));
    for (const result of results) if (result.status === "rejected") throw result.reason;
    // A fresh journal tells another run that this one is alive.
    fs.utimesSync(journal.path, new Date(), new Date());
    await setImmediate();
    if (signal?.aborted) throw new Error("The write was interrupted.");
  }
}

async function stage({ path, staged }: Entry, { text, model, isExecutable }: Operation): Promise<void> {
  try {
    if (text === undefined) return;
    await create(staged, text, model === undefined ? undefined : fs.statSync(model), isExecutable);
  } catch (error) {
    throw new Error(`${path} could not be written: ${messageOf(error)}`, { cause: error });
  }
}

async function create(path: string, text: string, model?: fs.Stats, isExecutable = false): Promise<void> {
  // Variable files hold secrets, so the copy is private until it has the mode of its model.
  const file = fs.openSync(path, "wx", model ? 0o600 : isExecutable ? 0o777 : 0o666);
  try {
    fs.writeFileSync(file, text);
    if (model !== undefined) {
      keepOwner(file, model);
      fs.fchmodSync(file, model.mode & 0o7777);
    }
    await promisify(fs.fdatasync)(file);
  } finally {
    fs.closeSync(file);
  }
}

function keepOwner(file: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(file, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // Only a member may choose the group. The file then has the user's own, as after any editor's save.
  }
}

/** Makes one file new, in one step, and keeps the old one as the backup. */
export function swap(entry: Entry): void {
  checkUnchanged(entry);
  if (entry.after === null) {
    fs.renameSync(entry.path, entry.backup);
    return;
  }
  if (entry.before !== null) {
    fs.rmSync(entry.backup, { force: true });
    try {
      fs.linkSync(entry.path, entry.backup);
    } catch {
      // FAT and many shared folders have no hard links.
      fs.copyFileSync(entry.path, entry.backup, fs.constants.COPYFILE_EXCL);
    }
  }
  fs.renameSync(entry.staged, entry.path);
}

/** Says how it went. A file that someone has saved since it was swapped in is theirs, and stays. */
function rollBack(journal: Journal, swapped: readonly Entry[]): string {
  try {
    const saved: string[] = [];
    for (const entry of swapped.toReversed()) {
      if (digestOnDisk(entry.path) === entry.after) restore(entry);
      else saved.push(entry.path);
    }
    closeJournal(journal);
    if (saved.length === 0) return "No file was changed.";
    return `Every file was put back, except what another program saved meanwhile: ${saved.join(", ")}.`;
  } catch (error) {
    return `The old files could not be put back (${messageOf(error)}). Run again with --write to recover.`;
  }
}
