/** Runs the engine for a command. */

import {
  describePending,
  finishWrite,
  type MigrateOptions,
  type Migration,
  migrate,
  pendingWrites,
  UsageError,
} from "../index.ts";
import { printable } from "../support/text.ts";
import { tuneV8 } from "./tune-v8.ts";

type Compute<Result> = (options: MigrateOptions) => Result;

/** A run that is over sooner shows no progress. */
const QUIET_MS = 500;

/** For commands that only read. Half-written modules would be misread, so an unfinished write is an error. */
export function runMigration(options: MigrateOptions): Promise<Migration> {
  return runWith(migrate, options);
}

/** The same, for a function that gives more than the migration. */
export async function runWith<Result extends Migration>(
  compute: Compute<Result>,
  options: MigrateOptions,
): Promise<Result> {
  const migration = await withProgress(compute, options);
  const [journal] = pendingWrites(migration);
  if (journal !== undefined) throw new UsageError(describePending(journal));
  return migration;
}

/** For a write: first makes whole whatever an earlier write left half done. */
export async function recoverAndRunWith<Result extends Migration>(
  compute: Compute<Result>,
  options: MigrateOptions,
): Promise<Result> {
  const migration = await withProgress(compute, options);
  const journals = pendingWrites(migration);
  if (journals.length === 0) return migration;
  for (const journal of journals) {
    const outcome = await finishWrite(journal, options);
    process.stderr.write(`An earlier write was interrupted (${printable(journal)}). It is now ${outcome}.\n`);
  }
  return runWith(compute, options);
}

async function withProgress<Result>(compute: Compute<Result>, options: MigrateOptions): Promise<Result> {
  tuneV8();
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return compute(options);
  const { SingleBar } = (await import("cli-progress")).default;
  // Without `linewrap` the bar switches a terminal mode, which Ctrl-C would leave switched.
  const bar = new SingleBar({ format: "{bar} {value}/{total} modules", clearOnComplete: true, linewrap: true });
  const started = performance.now();
  const onProgress = (done: number, modules: number): void => {
    if (bar.isActive) bar.update(done);
    else if (performance.now() - started > QUIET_MS) bar.start(modules, done);
  };
  try {
    return compute({ ...options, onProgress });
  } finally {
    bar.stop();
  }
}
