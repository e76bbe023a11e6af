import { transforms } from "../transforms/index.ts";
import { type Run, runTransforms } from "./engine/run.ts";
import type { MigrateOptions, Migration } from "./migration.ts";

/** Works out a migration, and changes nothing. Throws a `UsageError` if the options or paths make no sense. */
export function migrate(options: MigrateOptions = {}): Migration {
  return migrationOf(runTransforms(transforms, options));
}

export function migrationOf(run: Run): Migration {
  return { ...run.migration, stateSteps: [] };
}
