/** The folders that a write makes for its new files. */

import { existsSync, rmdirSync } from "node:fs";
import { distinct } from "../../support/collections.ts";
import { ancestorsOf } from "../../workspace/repository.ts";

/** Those of the folders and their ancestors that do not exist, parents first. */
export function missingFolders(folders: readonly string[]): string[] {
  return distinct(distinct(folders).flatMap(ancestorsOf))
    .filter((folder) => !existsSync(folder))
    .sort();
}

/** Takes the folders parents first. One that holds anything stays. */
export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toReversed()) {
    try {
      rmdirSync(folder);
    } catch {
      // It is in use, or was never made.
    }
  }
}
