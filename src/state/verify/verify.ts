/** Proves a migration against copies of the states. It only reads the user's folder. */
import { mkdirSync, mkdtempDisposableSync, realpathSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { phases } from "../../../transforms/index.ts";
import { wantedMajors } from "../../decisions/provider-majors.ts";
import { type Run, runPhases } from "../../engine/run.ts";
import { once } from "../../support/memoize.ts";
import { UsageError } from "../../support/migration.ts";
import { realPath, relativePath } from "../../support/paths.ts";
import { interimRun } from "../interim.ts";
import { producersFirst, type Stack, stacksReachedBy } from "../stacks.ts";
import { selectedWorkspace } from "../workspaces.ts";
import { cleanEnvironment, findEngine, findOldEngine, type Session } from "./engine.ts";
import { SCRATCH_PREFIX } from "./private-copy.ts";
import { type Shared, verifyStack } from "./stack.ts";
import type { RootResult, Verification, VerifyOptions } from "./verdicts.ts";

/** A large provider takes a gigabyte while it plans. */
const MAX_JOBS = 4;

/** Throws a `UsageError` for options that make no sense. A root that cannot be planned has an `error`. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  using scratch = mkdtempDisposableSync(join(realpathSync(tmpdir()), SCRATCH_PREFIX));
  const environment = { ...cleanEnvironment(), TMPDIR: scratch.path };
  const session: Session = { folder: scratch.path, environment, signal: options.signal };
  const engine = await findEngine(options.engine, options.migrate.to, session);
  const migrate = { ...options.migrate, to: options.migrate.to ?? engine.target };
  const run = runPhases(phases, migrate);
  const shared: Shared = {
    options: { ...options, variableFiles: options.variableFiles?.map((path) => realpathSync(path)) },
    engine,
    oldEngine: once(() => findOldEngine(options.oldEngine, session)),
    run,
    interim: once(() => interimRun(migrate)),
    wanted: wantedMajors(migrate),
  };

  const stacks = chooseStacks(run, options);
  const roots: RootResult[] = [];
  const waiting = stacks.entries();
  const work = async (): Promise<void> => {
    for (const [index, stack] of waiting) {
      const folder = join(scratch.path, String(index));
      const workspace = options.workspace ?? selectedWorkspace(stack, run.analysis.workspace);
      mkdirSync(folder);
      const outcome = await verifyStack(stack, workspace, shared, { ...session, folder }).catch((error: unknown) => {
        if (!(error instanceof UsageError) || options.signal?.aborted) throw error;
        return { error: error.message };
      });
      roots[index] = { path: stack.folder, workspace, ...outcome };
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  };
  // Every engine has to be gone before the folder is removed.
  const jobs = options.jobs ?? Math.min(availableParallelism(), MAX_JOBS);
  for (const job of await Promise.allSettled(Array.from({ length: jobs }, work)))
    if (job.status === "rejected") throw job.reason;
  return { engine: engine.title, roots };
}

function chooseStacks(run: Run, { migrate, state, remoteStates }: VerifyOptions): Stack[] {
  const { workspace } = run.analysis;
  const cwd = resolve(migrate.cwd ?? ".");
  const named = (migrate.paths ?? ["."]).map((path) => realPath(resolve(cwd, path)));
  const beneath = stacksReachedBy(run).filter(({ folder }) => workspace.repository.isGiven(folder));
  if (beneath.length === 0) {
    // A module that looks reusable can still be planned, with values for its variables.
    const folder = named.find((path) => workspace.repository.disk.isFolder(path) && workspace.holdsModule(path));
    if (folder === undefined) throw new UsageError("These paths hold no root module.");
    return [{ folder, root: workspace.moduleAt(folder) }];
  }
  if (beneath.length === 1 || (state === undefined && !remoteStates?.size))
    return producersFirst(beneath, run.analysis);
  const first = beneath.filter(({ folder }) => folder === named[0]);
  if (first.length > 0) return first;
  const example = relativePath(cwd, (beneath[0] as Stack).folder);
  throw new UsageError(
    `A state belongs to one root, and these paths hold ${beneath.length}. Name that root first, as in "tflift verify ${example} .", or give --state a folder of states.`,
  );
}
