import { rmSync } from "node:fs";
import type { Migration } from "../../../src/support/migration.ts";
import { writeTree } from "../../support/scratch.ts";

/** Lays a migration's result over the scratch folder that it was made from. */
export function applyMigration(migration: Migration): void {
  for (const { path, status, renamedFrom, after } of migration.files) {
    if (renamedFrom) rmSync(renamedFrom);
    if (status === "deleted") rmSync(path);
    else writeTree("", { [path]: after });
  }
}
