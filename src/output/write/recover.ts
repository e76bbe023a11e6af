/** After a kill, a module may be half written, and would be misread. The journal says how to make it whole. */

import { existsSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { MigrateOptions, Migration } from "../../support/migration.ts";
import { isGitRoot } from "../../support/paths.ts";
import { ancestorsOf, Repository } from "../../workspace/repository.ts";
import {
  closeJournal,
  digestOnDisk,
  type Entry,
  JOURNAL_NAME,
  type Journal,
  readJournal,
  restore,
  WriteError,
} from "./journal.ts";
import { swap } from "./write.ts";

/** A live writer touches its journal far more often than this. */
const SILENCE_MS = 5000;

type Scope = Pick<MigrateOptions, "paths" | "cwd">;

/** The journals of unfinished writes that may concern these modules. While there is one, the migration is unsound. */
export function pendingWrites({ modules }: Pick<Migration, "modules">): string[] {
  const folders = new Set<string>();
  for (const module of modules) {
    for (const folder of ancestorsOf(module)) {
      if (folders.has(folder)) break;
      folders.add(folder);
      if (isGitRoot(folder)) break;
    }
  }
  return [...folders].map((folder) => join(folder, JOURNAL_NAME)).filter((path) => existsSync(path));
}

export function describePending(journal: string): string {
  return `A write was interrupted or is still running (${journal}). Run "tflift --write" on ${dirname(journal)} to finish it.`;
}

/**
 * Completes an interrupted write or, if a file that it had not reached was edited since, undoes it. Either way the
 * modules are whole afterwards, and no edit is lost. Given a scope, it refuses a write that reaches outside those paths.
 */
export async function finishWrite(path: string, scope?: Scope): Promise<"finished" | "undone"> {
  while (isBeingWritten(path)) await setTimeout(50);
  if (!existsSync(path)) return "finished";
  const journal = readJournal(path);
  if (journal === undefined) {
    rmSync(path);
    return "undone";
  }
  if (scope) checkScope(journal, scope);

  const states = journal.entries.map(stateOf);
  const entriesIn = (state: State): Entry[] => journal.entries.filter((_, index) => states[index] === state);
  const [written, edited, blocked] = [entriesIn("written"), entriesIn("edited"), entriesIn("blocked")];
  const finishes = written.length + edited.length > 0 && blocked.length === 0;
  if (finishes) {
    for (const entry of entriesIn("ready")) swap(entry);
  } else if (edited.length === 0 && written.every(hasBackup)) {
    for (const entry of written.toReversed()) restore(entry);
  } else {
    const list = (entries: Entry[]): string => entries.map((entry) => `  ${entry.path}\n`).join("");
    throw new WriteError(
      `An interrupted write can be neither finished nor undone, because these files have changed since:\n${list([...edited, ...blocked])}` +
        `Restore the files that it had written from version control, then run again:\n${list([...written, ...edited])}` +
        `If the code is right as it stands, delete ${path} and the .tflift-${journal.pid}-* files instead.`,
    );
  }
  closeJournal(journal);
  return finishes ? "finished" : "undone";
}

/** Half of a write cannot be finished, and the rest is not this run's to change. */
function checkScope({ path, entries, folders }: Journal, scope: Scope): void {
  const repository = new Repository(scope);
  const outside = [...entries.map((entry) => entry.path), ...folders].find((each) => !repository.isGiven(each));
  if (outside === undefined) return;
  throw new WriteError(
    `An interrupted write (${path}) reaches ${outside}, which is outside the given paths. No file was changed.\n` +
      `Run "tflift --write" on ${dirname(path)} to finish it.`,
  );
}

/** `edited`: written, then changed by someone. `blocked`: not written, and either changed or without its new text. */
type State = "written" | "ready" | "edited" | "blocked";

function stateOf(entry: Entry): State {
  const now = digestOnDisk(entry.path);
  const staged = digestOnDisk(entry.staged);
  if (now === entry.after) return "written";
  if (now === entry.before) return staged === entry.after ? "ready" : "blocked";
  return staged === null && existsSync(entry.backup) ? "edited" : "blocked";
}

function hasBackup(entry: Entry): boolean {
  return digestOnDisk(entry.backup) === entry.before;
}

function isBeingWritten(path: string): boolean {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined || Math.abs(Date.now() - touched) > SILENCE_MS) return false;
  try {
    const pid = readJournal(path)?.pid;
    return pid === undefined || (pid !== process.pid && process.kill(pid, 0));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
