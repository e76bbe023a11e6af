/** Proves a migration against a copy of the state. It only reads the user's folder. */
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { phases } from "../../../transforms/index.ts";
import { backendOfRoot, cloudBlockOf } from "../../analysis/states/backend-uses.ts";
import { isOn011 } from "../../analysis/states/engines.ts";
import { modulesUnder } from "../../analysis/states/roots.ts";
import type { Analysis } from "../../decisions/analysis.ts";
import { type Run, runPhases } from "../../engine/run.ts";
import { type Target, UsageError } from "../../support/migration.ts";
import { isInside } from "../../support/paths.ts";
import { entryNamed, literalText } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { ancestorsOf, Repository } from "../../workspace/repository.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { Comparison } from "./compare.ts";
import { cleanEnvironment, EngineError, findEngine, findOldEngine, type Session, withoutNetwork } from "./engine.ts";
import type { OldChange } from "./old-plan.ts";
import { type NewPlan, Planner } from "./planner.ts";
import { neededPaths, PrivateCopy } from "./private-copy.ts";
import { Secrets } from "./secrets.ts";
import { SourceMap } from "./source-map.ts";
import { StoredState } from "./stored-state.ts";
import type { Verification, VerifyOptions } from "./verdicts.ts";

/** Throws a `UsageError` where no plan can be had. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "tflift-")));
  try {
    const environment = { ...cleanEnvironment(), TMPDIR: scratch };
    const paths = {
      root: realpathSync(options.root),
      variableFiles: options.variableFiles?.map((path) => realpathSync(path)),
    };
    return await verifyIn({ folder: scratch, environment, signal: options.signal }, { ...options, ...paths });
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function verifyIn(session: Session, options: VerifyOptions): Promise<Verification> {
  if (!/^[\w][\w.-]*$/.test(options.workspace ?? "default")) throw new UsageError("That is not a workspace's name.");
  const engine = await findEngine(options.engine, options.migrate.to, session);
  const run = migrateAround(options, options.migrate.to ?? engine.target);
  const { analysis, migration } = run;
  const { disk } = analysis.workspace.repository;
  const root = analysis.workspace.moduleAt(options.root);
  const modules = [...modulesUnder(root, analysis)];
  const paths = [...neededPaths(root, modules, analysis.workspace), ...(options.variableFiles ?? [])];
  refuseUnmigrated(root, modules, run);

  const state = stateOf(root, analysis, options);
  const remoteStates = new Map(
    [...(options.remoteStates ?? [])].map(([name, text]) => {
      if (!modules.some((module) => module.find(`data.terraform_remote_state.${name}`)))
        throw new UsageError(`There is no terraform_remote_state named ${name}.`);
      return [name, new StoredState(text, `The file for ${name}`)];
    }),
  );
  const secrets = new Secrets();
  secrets.addFromCode(modules, analysis, options.variables ?? []);
  for (const each of [...(state ? [state] : []), ...remoteStates.values()]) secrets.addFromState(each, analysis);
  const map = new SourceMap(root, analysis);
  const notChecked: string[] = [];

  const isRenamed = state?.instances().some(({ address }) => map.isNewName(address));
  const hasOldCode = isOn011(root) && (state?.isFrom011 ?? true) && !isRenamed;
  const oldEngine = hasOldCode ? await findOldEngine(options.oldEngine, session) : undefined;
  const copy = new PrivateCopy(join(session.folder, "new"), paths, disk, migration.files);
  let oldPlan: Map<string, OldChange> | undefined;
  if (oldEngine) {
    options.onProgress?.(`Planning the old code with ${oldEngine.title}`);
    const oldCopy = new PrivateCopy(join(session.folder, "old"), paths, disk);
    try {
      const changes = await new Planner(oldEngine, oldCopy, options, session).planOld(state);
      oldPlan = new Map([...changes].map(([address, change]) => [map.rename(address), relocated(change, copy)]));
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      notChecked.push(
        `Drift: ${oldEngine.title} could not plan the old code.\n${secrets.redact(oldCopy.restore(error.message))}`,
      );
    }
  } else {
    const reason = hasOldCode
      ? "no Terraform 0.11 was found (--old-engine)"
      : "the code or the state has already left 0.11";
    notChecked.push(`${state ? "Whether a difference was there before" : "Any value"}: ${reason}.`);
  }

  options.onProgress?.(`Planning the migrated code with ${engine.title}`);
  const planned = await new Planner(engine, copy, options, session)
    .planNew(state, remoteStates, map)
    .catch((error: unknown) => {
      if (!(error instanceof EngineError)) throw error;
      const message = secrets.redact(copy.restore(error.message));
      throw new UsageError(
        `${engine.title} could not plan the migrated code.\n\n${message}\n\n${adviceFor(message, options)}`.trimEnd(),
      );
    });
  const { subjects, coverage } = new Comparison(planned.plan, {
    hasState: state !== undefined,
    oldPlan,
    lacksData: planned.unrecorded.length > 0,
    secrets,
    locate: map.locate,
    restore: (text) => copy.restore(text),
  });
  return {
    engine: engine.title,
    oldEngine: oldPlan && oldEngine?.title,
    hasState: state !== undefined,
    migratedFiles: migration.files.filter(({ path }) => paths.some((each) => isInside(path, each))).length,
    subjects,
    coverage: state ? undefined : coverage,
    notChecked: [...notChecked, ...limitsOf(planned, modules, state, map, options)],
  };
}

function relocated({ action, values }: OldChange, copy: PrivateCopy): OldChange {
  const move = (text: string): string => JSON.parse(copy.relocate(JSON.stringify(text)));
  return { action, values: new Map([...values].map(([key, text]) => [key, text && move(text)])) };
}

/** The same migration as a run on the whole repository, since a module's other callers have a say in its types. */
function migrateAround({ root, migrate }: VerifyOptions, to: Target): Run {
  const repository = new Repository({ ...migrate, paths: [root] });
  const workspace = new Workspace(repository, migrate.from);
  const modules = [...modulesUnder(workspace.moduleAt(root), { workspace })];
  const folders = modules.flatMap(({ folder, files }) => [folder, ...files.map(({ path }) => path)]);
  const top = ancestorsOf(repository.root).find((each) => folders.every((folder) => isInside(folder, each)));
  return runPhases(phases, { ...migrate, to, paths: [top ?? repository.root] });
}

function refuseUnmigrated(root: Module, modules: readonly Module[], { frozen, migration }: Run): void {
  const stuck = modules.find((module) => frozen.has(module));
  if (stuck) {
    const causes = migration.findings
      .filter(({ path, severity }) => severity !== "note" && isInside(path, stuck.folder))
      .map(
        ({ path, line, column, message, remedy }) => `${relative(".", path)}:${line}:${column}: ${message} ${remedy}`,
      );
    throw new UsageError(
      [`${relative(".", stuck.folder) || "This module"} cannot be migrated as it is.`, ...causes].join("\n"),
    );
  }
  if (root.files.length === 0) throw new UsageError(`${relative(".", root.folder) || "."} holds no Terraform files.`);
}

function stateOf(root: Module, { workspace }: Analysis, options: VerifyOptions): StoredState | undefined {
  if (options.state !== undefined) return new StoredState(options.state, "The file given with --state");
  const backend = backendOfRoot(root);
  if (cloudBlockOf(root) || (backend && backend.type !== "local")) return undefined;
  const stated = (name: string): string | undefined => literalText(entryNamed(backend?.settings, name)?.value);
  const path =
    (options.workspace ?? "default") === "default"
      ? resolve(root.folder, stated("path") ?? "terraform.tfstate")
      : resolve(
          root.folder,
          stated("workspace_dir") ?? "terraform.tfstate.d",
          options.workspace ?? "",
          "terraform.tfstate",
        );
  return workspace.repository.disk.stat(path)?.size ? new StoredState(readFileSync(path, "utf8"), path) : undefined;
}

function adviceFor(message: string, { isOnline }: VerifyOptions): string {
  if (/No value for required variable/.test(message)) return "Give the variables with --var-file or --var.";
  if (/Failed to (?:query available|install) provider/.test(message))
    return "Where the registry cannot be reached, give a folder of providers with --plugin-dir.";
  const needsNetwork = !isOnline && /dial tcp|credential|authenticat|unreachable|no such host/i.test(message);
  return needsNetwork ? "This provider has to sign in before it can plan. --online lets it." : "";
}

function limitsOf(
  planned: NewPlan,
  modules: readonly Module[],
  state: StoredState | undefined,
  map: SourceMap,
  options: VerifyOptions,
): string[] {
  const recorded = planned.recorded.filter((address) => !planned.unrecorded.includes(address));
  const moved = (state?.instances() ?? []).filter(({ address, isData }) => !isData && map.rename(address) !== address);
  const hasProvisioners = modules.some((module) =>
    module.ofKind("resource").some(({ body }) => entryNamed(body, "provisioner")),
  );
  const limits = [
    state && "The infrastructure itself: nothing was refreshed.",
    recorded.length > 0 && `The arguments of ${recorded.join(", ")}: stored results stood in for a new read.`,
    planned.unrecorded.length > 0 && `What depends on ${planned.unrecorded.join(", ")}: no result is stored.`,
    modules.some((module) => (backendOfRoot(module)?.type ?? "local") !== "local") &&
      "The backend's settings: a local file stood in.",
    hasProvisioners && "Provisioners: a plan does not show them.",
    moved.length > 0 &&
      `That the real state is renamed as the copy was: ${[...new Set(moved.map(({ address }) => address))].join(", ")}.`,
    !options.isOnline && !withoutNetwork() && "That providers stayed off the network: this system cannot cut them off.",
  ];
  return limits.filter((limit) => typeof limit === "string");
}
