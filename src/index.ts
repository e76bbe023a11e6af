import { transforms } from "../transforms/index.ts";
import { runTransforms } from "./engine/run.ts";
import type { MigrateOptions, Migration } from "./migration.ts";

export * from "./migration.ts";
export { diffFile, diffFile } from "./output/diff.ts";
export { WriteError } from "./output/write/journal.ts";
export { finishWrite, pendingWrites } from "./output/write/recover.ts";
export { writeFiles } from "./output/write/write.ts";

/** Works out a migration, and changes nothing. Throws a `UsageError` if the options or paths make no sense. */
export function migrate(options: MigrateOptions = {}): Migration {
  return { ...runTransforms(transforms, options).migration, stateSteps: [] };
}
