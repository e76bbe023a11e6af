import { resolve } from "node:path";
import { phases } from "../transforms/index.ts";
import { type Run, runPhases } from "./engine/run.ts";
import { type StateScript, type StepsCommand, stateScriptOf } from "./state/script.ts";
import { stateStepsOf } from "./state/steps.ts";
import { distinct } from "./support/collections.ts";
import { once } from "./support/memoize.ts";
import type { MigrateOptions, Migration } from "./support/migration.ts";
import { realPath } from "./support/paths.ts";

/** Works out a migration, and changes nothing. Throws a `UsageError` if the options or paths make no sense. */
export function migrate(options: MigrateOptions = {}): Migration {
  return migrationOf(runPhases(phases, options));
}

/** Like `migrate`, with the state script for the same run. It is to be run in `options.cwd`. */
export function migrateWithScript(options: MigrateOptions, command: StepsCommand): Migration & StateScript {
  const run = runPhases(phases, options);
  return { ...migrationOf(run), ...stateScriptOf(run, realPath(resolve(options.cwd ?? ".")), command) };
}

export function migrationOf(run: Run): Migration {
  // Editors never ask for the steps, and finding the roots means parsing the callers.
  const steps = once(() => stateStepsOf(run));
  const { describeChanges, origins: _, ...known } = run.migration;
  const changes = once(describeChanges);
  const { repository, units } = run.analysis.workspace;
  const givenUnits = units.all.filter(({ path }) => repository.isEditable(path));
  const unfinished = run.modules
    .filter((module) => module.files.length > 0 && !run.untouched.has(module))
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
