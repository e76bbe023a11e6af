/** Runs the engine for a command. */

import { migrate } from "../index.ts";
import { type MigrateOptions, type Migration, UsageError } from "../migration.ts";
import { printable } from "../output/text.ts";
import { describePending, finishWrite, pendingWrites } from "../output/write/recover.ts";

/** A run that is over sooner shows no progress. */
const QUIET_MS = 500;

/** For commands that only read. Half-written modules would be misread, so an unfinished write is an error. */
export async function runMigration(options: MigrateOptions): Promise<Migration> {
  const migration = await migrateWithProgress(options);
  const [journal] = pendingWrites(migration);
  if (journal !== undefined) throw new UsageError(describePending(journal));
  return migration;
}

/** For a write: first makes whole whatever an earlier write left half done. */
export async function recoverAndRunMigration(options: MigrateOptions): Promise<Migration> {
  const migration = await migrateWithProgress(options);
  const journals = pendingWrites(migration);
  if (journals.length === 0) return migration;
  for (const journal of journals) {
    const outcome = await finishWrite(journal);
    process.stderr.write(`An earlier write was interrupted (${printable(journal)}). It is now ${outcome}.\n`);
  }
  return runMigration(options);
}

async function migrateWithProgress(options: MigrateOptions): Promise<Migration> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return migrate(options);
  const { SingleBar } = (await import("cli-progress")).default;
  // Without `linewrap` the bar switches a terminal mode, which Ctrl-C would leave switched.
  const bar = new SingleBar({ format: "{bar} {value}/{total} modules", clearOnComplete: true, linewrap: true });
  const started = performance.now();
  const onProgress = (done: number, modules: number): void => {
    if (bar.isActive) bar.update(done);
    else if (performance.now() - started > QUIET_MS) bar.start(modules, done);
  };
  try {
    return migrate({ ...options, onProgress });
  } finally {
    bar.stop();
  }
}
