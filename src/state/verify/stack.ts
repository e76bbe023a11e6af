/** Plans one root or unit in one workspace, and compares. */
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { backendOfRoot } from "../../analysis/states/backend-uses.ts";
import { modulesUnder } from "../../analysis/states/roots.ts";
import type { Run } from "../../engine/run.ts";
import { distinct } from "../../support/collections.ts";
import { UsageError } from "../../support/migration.ts";
import { isInside, relativePath } from "../../support/paths.ts";
import { entryNamed } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { unfinishedUnder } from "../obstacles.ts";
import { runsOn011, type Stack } from "../stacks.ts";
import { upgradedProviders } from "../upgrades.ts";
import { localStatePath, variableFilesByWorkspace } from "../workspaces.ts";
import { Comparison } from "./compare.ts";
import { type Engine, EngineError, type Session, withoutNetwork } from "./engine.ts";
import type { OldChange } from "./old-plan.ts";
import { type NewPlan, Planner } from "./planner.ts";
import { neededPaths, PrivateCopy } from "./private-copy.ts";
import { Secrets } from "./secrets.ts";
import { SourceMap } from "./source-map.ts";
import { StoredState } from "./stored-state.ts";
import { layOutNewUnit, layOutOldUnit, pathsOfUnit } from "./units.ts";
import type { Outcome, VerifyOptions } from "./verdicts.ts";

/** What all stacks of one verification have in common. */
export interface Shared {
  readonly options: VerifyOptions;
  readonly engine: Engine;
  oldEngine(): Promise<Engine | undefined>;
  readonly run: Run;
  /** The same run, with the providers left where they are. */
  interim(): Run;
  /** The major that `--providers` asks for, by provider. */
  readonly wanted: ReadonlyMap<string, number>;
}

const NEEDS_REFRESH = "only a refresh can judge that, and --online allows one";

/** Throws a `UsageError` where no plan can be had. */
export async function verifyStack(stack: Stack, workspace: string, shared: Shared, session: Session): Promise<Outcome> {
  if (!/^\w[\w.-]*$/.test(workspace)) throw new UsageError("That is not a workspace's name.");
  const verifier = new Verifier(stack, workspace, shared, session);
  return await verifier.verify();
}

class Verifier {
  readonly #stack: Stack;
  readonly #workspace: string;
  readonly #shared: Shared;
  readonly #session: Session;
  readonly #modules: readonly Module[];
  readonly #variableFiles: readonly string[];
  readonly #paths: readonly string[];
  readonly #map: SourceMap;
  readonly #secrets = new Secrets();
  readonly #notChecked: string[] = [];

  constructor(stack: Stack, workspace: string, shared: Shared, session: Session) {
    const { options, run } = shared;
    const { analysis } = run;
    this.#stack = stack;
    this.#workspace = workspace;
    this.#shared = shared;
    this.#session = session;
    this.#modules = [...modulesUnder(stack.root, analysis)];
    this.#refuseUnmigrated();
    this.#map = new SourceMap(stack.root, analysis);
    const own = variableFilesByWorkspace(stack, analysis.workspace).get(workspace);
    this.#variableFiles = [...(own ? [own] : []), ...(options.variableFiles ?? [])];
    this.#paths = [
      ...neededPaths(stack.root, this.#modules, analysis.workspace),
      ...pathsOfUnit(stack, analysis.workspace),
      ...this.#variableFiles,
    ];
  }

  async verify(): Promise<Outcome> {
    const { options, run, engine } = this.#shared;
    const { analysis } = run;
    const state = this.#state();
    const remoteStates = this.#remoteStates();
    this.#secrets.addFromCode(this.#modules, analysis, options.variables ?? []);
    this.#secrets.addFromFiles(this.#modules, analysis, this.#variableFiles);
    for (const each of [...(state ? [state] : []), ...remoteStates.values()])
      this.#secrets.addFromState(each, analysis);

    const upgraded = upgradedProviders(this.#stack.root, run);
    const isHalved = upgraded.length > 0 && runsOn011(this.#stack);
    const stopsHalfway = isHalved && !(options.isOnline && state);
    if (stopsHalfway)
      this.#notChecked.push(`The move of ${upgraded.join(", ")} to a later major: with a state, ${NEEDS_REFRESH}.`);
    const judged = stopsHalfway ? this.#shared.interim() : run;
    const copy = this.#copyOf("new", judged);
    const oldPlan = await this.#planOld(state, copy, isHalved && !stopsHalfway);

    let prior = state;
    if (state && isHalved && !stopsHalfway) {
      const interim = this.#copyOf("interim", this.#shared.interim());
      this.#announce("Refreshing a copy of the state with the old providers");
      prior = await this.#onNewEngine(interim, this.#shared.interim(), (planner) =>
        planner.refresh(state, remoteStates, this.#map),
      );
    }
    this.#announce(`Planning the migrated code with ${engine.title}`);
    const moved = stopsHalfway ? [] : [...this.#shared.wanted.keys()];
    const planned = await this.#onNewEngine(copy, judged, (planner) =>
      planner.planNew({ state: prior, recorded: state, remoteStates, moved }, this.#map),
    );
    const { subjects, coverage } = new Comparison(planned.plan, {
      hasState: state !== undefined,
      oldPlan: oldPlan?.changes,
      lacksData: planned.unrecorded.length > 0,
      isUpgrade: planned.isRefreshed,
      secrets: this.#secrets,
      locate: this.#map.locate,
      restore: (text) => copy.restore(text),
    });
    if (planned.moved.length > 0 && !planned.isRefreshed && state) {
      const cannot = `${planned.moved.join(", ")} is on a later major than the state: ${NEEDS_REFRESH}.`;
      if (subjects.some(({ verdict }) => verdict === "differs")) throw new UsageError(`It cannot be judged. ${cannot}`);
      this.#notChecked.push(`The providers' move. ${cannot}`);
    }
    return {
      oldEngine: oldPlan?.engine.title,
      hasState: state !== undefined,
      migratedFiles: judged.migration.files.filter(({ path }) => this.#paths.some((each) => isInside(path, each)))
        .length,
      subjects,
      coverage: state ? undefined : coverage,
      notChecked: [...this.#notChecked, ...this.#limitsOf(planned, state)],
    };
  }

  #announce(step: string): void {
    this.#shared.options.onProgress?.(`${relativePath(process.cwd(), this.#stack.folder)}: ${step}`);
  }

  /** Without a run, of the code as it is. */
  #copyOf(name: string, run?: Run): PrivateCopy {
    const { repository } = this.#shared.run.analysis.original;
    return new PrivateCopy(join(this.#session.folder, name), this.#paths, repository, run?.migration.files);
  }

  #planner(engine: Engine, copy: PrivateCopy, args: readonly string[] = [], values: NodeJS.ProcessEnv = {}): Planner {
    const { options } = this.#shared;
    const inputs = [
      ...args,
      ...this.#variableFiles.map((path) => `-var-file=${copy.pathOf(path)}`),
      ...(options.variables ?? []).map((assignment) => `-var=${assignment}`),
    ];
    const session = { ...this.#session, environment: { ...values, ...this.#session.environment } };
    return new Planner(engine, copy, { stack: this.#stack, workspace: this.#workspace, inputs, options }, session);
  }

  async #planOld(
    state: StoredState | undefined,
    newCopy: PrivateCopy,
    isRefreshed: boolean,
  ): Promise<{ readonly engine: Engine; readonly changes: Map<string, OldChange> } | undefined> {
    const skip = (reason: string): undefined => {
      this.#notChecked.push(`${state ? "Whether a difference was there before" : "Any value"}: ${reason}.`);
    };
    const isRenamed = state?.instances().some(({ address }) => this.#map.isNewName(address));
    if (!runsOn011(this.#stack) || state?.isFrom011 === false || isRenamed)
      return skip("the code or the state has already left 0.11");
    if (isRefreshed) return skip("0.11's plan cannot be compared with that of later providers");
    const engine = await this.#shared.oldEngine();
    if (!engine) return skip("no Terraform 0.11 was found (--old-engine)");

    const copy = this.#copyOf("old");
    const given = this.#stack.unit ? layOutOldUnit(this.#stack.unit, copy) : { args: [], values: {} };
    if (!given) return skip("only Terragrunt 0.18 can tell the values that it gave");
    this.#announce(`Planning the old code with ${engine.title}`);
    try {
      const changes = await this.#planner(engine, copy, given.args, given.values).planOld(state);
      const moved = [...changes].map(
        ([address, change]) => [this.#map.rename(address), relocated(change, newCopy)] as const,
      );
      return { engine, changes: new Map(moved) };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      const message = this.#secrets.redact(copy.restore(error.message));
      this.#notChecked.push(`Drift: ${engine.title} could not plan the old code.\n${message}`);
      return undefined;
    }
  }

  async #onNewEngine<Result>(
    copy: PrivateCopy,
    run: Run,
    work: (planner: Planner) => Promise<Result>,
  ): Promise<Result> {
    const { engine, options } = this.#shared;
    try {
      const given = this.#stack.unit && (await layOutNewUnit(this.#stack, run, copy, options, this.#session));
      return await work(this.#planner(engine, copy, given?.args, given?.values));
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      const message = this.#secrets.redact(copy.restore(error.message));
      const advice = [adviceFor(message, options), this.#leftOn011()].filter(Boolean).join("\n");
      throw new UsageError(`${engine.title} could not plan the migrated code.\n\n${message}\n\n${advice}`.trimEnd());
    }
  }

  #leftOn011(): string | undefined {
    const left = unfinishedUnder(this.#stack, this.#shared.run);
    const names = left.map(({ folder }) => relativePath(process.cwd(), folder)).join(", ");
    return names
      ? `These paths leave code for 0.11 in ${names}, as --write would. To migrate more, name more paths.`
      : undefined;
  }

  #refuseUnmigrated(): void {
    const { untouched, migration } = this.#shared.run;
    const { root, unit } = this.#stack;
    const local = (path: string): string => relativePath(process.cwd(), path);
    const stuck = this.#modules.find((module) => untouched.has(module));
    if (stuck) {
      const causes = migration.findings
        .filter(({ path, severity }) => severity !== "note" && isInside(path, stuck.folder))
        .map(({ path, line, column, message, remedy }) => `${local(path)}:${line}:${column}: ${message} ${remedy}`);
      throw new UsageError([`${local(stuck.folder)} cannot be migrated as it is.`, ...causes].join("\n"));
    }
    if (unit && unit.moduleFolder === undefined)
      throw new UsageError("Its source is remote. Point the source at a checkout of that module to verify it.");
    if (root.files.length === 0) throw new UsageError(`${local(root.folder)} holds no Terraform files.`);
  }

  #state(): StoredState | undefined {
    const { options, run } = this.#shared;
    if (options.state !== undefined) return new StoredState(options.state, "The file given with --state");
    const { folder } = this.#stack;
    const { disk, root } = run.analysis.workspace.repository;
    const saved =
      options.stateFolder && join(options.stateFolder, relativePath(root, folder), `${this.#workspace}.tfstate`);
    const local = localStatePath(this.#stack, this.#workspace);
    const path = [saved, local && resolve(folder, local)].find((each) => each && disk.stat(each)?.size);
    return path ? new StoredState(readFileSync(path, "utf8"), path) : undefined;
  }

  #remoteStates(): Map<string, StoredState> {
    const states = [...(this.#shared.options.remoteStates ?? [])].map(([name, text]) => {
      if (!this.#modules.some((module) => module.find(`data.terraform_remote_state.${name}`)))
        throw new UsageError(`There is no terraform_remote_state named ${name}.`);
      return [name, new StoredState(text, `The file for ${name}`)] as const;
    });
    return new Map(states);
  }

  #limitsOf(planned: NewPlan, state: StoredState | undefined): string[] {
    const recorded = planned.recorded.filter((address) => !planned.unrecorded.includes(address));
    const addresses = (state?.instances() ?? []).filter(({ isData }) => !isData).map(({ address }) => address);
    const renamed = distinct(addresses).filter((address) => this.#map.rename(address) !== address);
    const hasProvisioners = this.#modules.some((module) =>
      module.ofKind("resource").some(({ body }) => entryNamed(body, "provisioner")),
    );
    const left = this.#leftOn011();
    const limits = [
      left && `The whole migration. ${left}`,
      state && !planned.isRefreshed && "The infrastructure itself: nothing was refreshed.",
      recorded.length > 0 && `The arguments of ${recorded.join(", ")}: stored results stood in for a new read.`,
      planned.unrecorded.length > 0 && `What depends on ${planned.unrecorded.join(", ")}: no result is stored.`,
      planned.checks.length > 0 && `${planned.checks.join(", ")}: a check that reads a data source is switched off.`,
      (backendOfRoot(this.#stack.root)?.type ?? "local") !== "local" &&
        "The backend's settings: a local file stood in.",
      hasProvisioners && "Provisioners: a plan does not show them.",
      this.#stack.unit && "Terragrunt's hooks: none was run.",
      renamed.length > 0 && `That the real state is renamed as the copy was: ${renamed.join(", ")}.`,
      !this.#shared.options.isOnline &&
        !withoutNetwork() &&
        "That providers stayed off the network: this system cannot cut them off.",
    ];
    return limits.filter((limit) => typeof limit === "string");
  }
}

function relocated({ action, values }: OldChange, copy: PrivateCopy): OldChange {
  const move = (text: string): string => JSON.parse(copy.relocate(JSON.stringify(text)));
  return { action, values: new Map([...values].map(([key, text]) => [key, text && move(text)])) };
}

function adviceFor(message: string, { isOnline }: VerifyOptions): string {
  if (/No value for required variable/.test(message)) return "Give the variables with --var-file or --var.";
  if (/Failed to download module|Error accessing remote module/.test(message))
    return "A remote module has to be fetched. Run this where its source can be reached.";
  if (/Failed to (?:query available|resolve|install) provider/.test(message))
    return "Where the registry cannot be reached, give a folder of providers with --plugin-dir.";
  if (/flatmap/.test(message))
    return "Newer providers refuse a state in 0.11's form. Verify the old code with --providers and --online, which converts a copy.";
  const needsNetwork = !isOnline && /dial tcp|credential|authenticat|unreachable|no such host/i.test(message);
  return needsNetwork ? "This provider has to sign in before it can plan. --online lets it." : "";
}
