import { phases } from "../transforms/index.ts";
import { type Run, runPhases } from "./engine/run.ts";
import { stateStepsOf } from "./state/steps.ts";
import { distinct } from "./support/collections.ts";
import { once } from "./support/memoize.ts";
import type { MigrateOptions, Migration } from "./support/migration.ts";

/** Works out a migration, and changes nothing. Throws a `UsageError` if the options or paths make no sense. */
export function migrate(options: MigrateOptions = {}): Migration {
  return migrationOf(runPhases(phases, options));
}

export function migrationOf(run: Run): Migration {
  // Editors never ask for the steps, and finding the roots means parsing the callers.
  const steps = once(() => stateStepsOf(run));
  const { describeChanges, origins: _, ...known } = run.migration;
  const changes = once(describeChanges);
  const { repository, units } = run.analysis.workspace;
  const givenUnits = units.all.filter(({ path }) => repository.isEditable(path));
  const unfinished = run.modules
    .filter((module) => module.files.length > 0 && !run.frozen.has(module))
    .map(({ folder }) => folder)
    .filter((folder) => run.unfinished.has(folder) && !repository.isGiven(folder));
  return {
    ...known,
    modules: distinct([...known.modules, ...givenUnits.map(({ folder }) => folder)]),
    unfinished,
    get changes(): Migration["changes"] {
      return changes();
    },
    get stateSteps(): Migration["stateSteps"] {
      return steps();
    },
  };
}
