/** `--stdin-filename`. An editor replaces its buffer with stdout, so this prints a whole file or nothing. */

import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { describeFindings, describeWithheld, type MigrateOptions, UsageError } from "../index.ts";
import { realPath, relativePath } from "../support/paths.ts";
import { printable } from "../support/text.ts";
import { EXIT, exitStatus, print } from "./io.ts";
import { runMigration } from "./run.ts";

export async function runFilter(name: string, options: MigrateOptions): Promise<void> {
  const path = resolve(name);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`--stdin-filename needs the name of a file, and ${path} is a folder.`);
  }
  const bytes = await buffer(process.stdin);
  if (!isUtf8(bytes)) throw new UsageError(`${name}: The text on stdin is not UTF-8. Save the file as UTF-8.`);
  const text = bytes.toString();
  const migration = await runMigration({ ...options, paths: [path], buffers: new Map([[path, text]]) });

  const cwd = process.cwd();
  const real = realPath(path);
  const file = migration.files.find((change) => (change.renamedFrom ?? change.path) === real);
  const report = { migration, cwd, written: false, stream: process.stderr };
  process.stderr.write(describeFindings(report) + describeWithheld(report));
  if (file?.status === "renamed") {
    process.stderr.write(`${printable(name)}: rename this file to ${printable(relativePath(cwd, file.path))}.\n`);
  }
  if (file?.status === "deleted")
    process.stderr.write(`${printable(name)}: nothing is left in it. Delete this file.\n`);
  if (file === undefined && exitStatus(migration) === EXIT.error) process.exitCode = EXIT.error;
  else await print([file?.after ?? text]);
}
