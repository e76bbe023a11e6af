/** The backups that earlier state scripts made. A root that has one must keep its way back, whatever else it can do. */

import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { relativePath } from "../support/paths.ts";
import type { Repository } from "../workspace/repository.ts";
import type { Stack } from "./stacks.ts";

const FROM_011 = /^\s*\{\s*"version":\s*3\b/;

/** Which engine wrote the backup. It may be a namesake repository's, which the script finds out by its lineage. */
export function backupOf({ folder }: Stack, { disk, root }: Repository): "0.11" | "later" | undefined {
  const parent = join(homedir(), "tflift-backups");
  const own = new RegExp(`^${RegExp.escape(basename(root))}(?:-\\d+)?$`);
  const { TFLIFT_BACKUPS } = process.env;
  const folders = TFLIFT_BACKUPS
    ? [resolve(TFLIFT_BACKUPS)]
    : disk.list(parent).folders.flatMap((name) => (own.test(name) ? [join(parent, name)] : []));
  const [backup] = folders
    .map((each) => join(each, relativePath(root, folder)))
    .flatMap((saved) =>
      disk.list(saved).files.flatMap((name) => (name.endsWith(".tfstate") ? [join(saved, name)] : [])),
    );
  if (backup === undefined) return undefined;
  return FROM_011.test(disk.readIfPossible(backup) ?? "") ? "0.11" : "later";
}
