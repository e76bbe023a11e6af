import { rmSync } from "node:fs";
import type { Migration } from "../../../src/support/migration.ts";
import { writeFiles } from "./folders.ts";

/** Lays a migration's result over the scratch folder that it was made from. */
export function applyMigration(migration: Migration): void {
  for (const { path, status, renamedFrom, after } of migration.files) {
    if (renamedFrom) rmSync(renamedFrom);
    if (status === "deleted") rmSync(path);
    else writeFiles("", { [path]: after });
  }
}
