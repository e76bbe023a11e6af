/** Runs an engine in a private copy. */
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { lastMajorFor011 } from "../../analysis/names/provider-registry.ts";
import { knownSource, providersUsedBy } from "../../analysis/names/providers.ts";
import { SchemaCatalog } from "../../analysis/schema/catalog.ts";
import { distinct } from "../../support/collections.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import { withoutKeys } from "../addresses.ts";
import type { Stack } from "../stacks.ts";
import { type Engine, run, type Session, withoutNetwork } from "./engine.ts";
import {
  applyEdits,
  installedModules,
  keepAwsOffline,
  lockedProviders,
  PLACEHOLDER_ACCOUNTS,
  removeReadingChecks,
  useLocalBackend,
} from "./isolate.ts";
import { type OldChange, readOldPlan } from "./old-plan.ts";
import type { Plan } from "./plan.ts";
import type { PrivateCopy } from "./private-copy.ts";
import { REMOTE_STATE, recordedSources, staysOnMachine, useRecordedData } from "./recorded-data.ts";
import type { SourceMap } from "./source-map.ts";
import { StoredState } from "./stored-state.ts";
import type { VerifyOptions } from "./verdicts.ts";

export interface Task {
  readonly stack: Stack;
  readonly workspace: string;
  /** The `-var` and `-var-file` arguments. */
  readonly inputs: readonly string[];
  readonly options: VerifyOptions;
}

export interface States {
  readonly state: StoredState | undefined;
  /** The user's own, which has the results of the data sources. */
  readonly recorded: StoredState | undefined;
  readonly remoteStates: ReadonlyMap<string, StoredState>;
  /** The providers that the user means to move. */
  readonly moved: readonly string[];
}

interface Preparation {
  /** The data sources that were not read, and of those the ones that nothing is known of. */
  readonly recorded: readonly string[];
  readonly unrecorded: readonly string[];
  /** The `check` blocks that were left out. */
  readonly checks: readonly string[];
  /** The state's providers that the code may have on a later major. */
  readonly moved: readonly string[];
  readonly isRefreshed: boolean;
}

export interface NewPlan extends Preparation {
  readonly plan: Plan;
}

/** Where 0.11 found a root's providers: in the folders of an `init -plugin-dir`, or in those that it downloaded. */
export function oldPluginFolders(root: string): string[] {
  const listed = join(root, ".terraform", "plugin_path");
  if (existsSync(listed)) return JSON.parse(readFileSync(listed, "utf8")).map((path: string) => resolve(root, path));
  // 0.11 has no build for Apple silicon, so the engine's architecture need not be this program's.
  const system = process.platform === "win32" ? "windows" : process.platform;
  const plugins = join(root, ".terraform", "plugins");
  const names = existsSync(plugins) ? readdirSync(plugins) : [];
  return names.filter((name) => name.startsWith(`${system}_`)).map((name) => join(plugins, name));
}

export class Planner {
  readonly #engine: Engine;
  readonly #copy: PrivateCopy;
  readonly #task: Task;
  readonly #session: Session;
  readonly #statePath: string;
  readonly #planPath: string;

  constructor(engine: Engine, copy: PrivateCopy, task: Task, session: Session) {
    this.#engine = engine;
    this.#copy = copy;
    this.#task = task;
    const folder = copy.pathOf(task.stack.root.folder);
    this.#session = { ...session, folder };
    // An engine would offer to move these into the backend.
    for (const name of ["terraform.tfstate", "terraform.tfstate.d"])
      rmSync(join(folder, name), { recursive: true, force: true });
    this.#statePath = useLocalBackend(copy, folder, task.workspace);
    this.#planPath = join(copy.folder, "tflift.plan");
  }

  async planOld(state: StoredState | undefined): Promise<Map<string, OldChange>> {
    const { oldPluginFolder, isOnline } = this.#task.options;
    await this.#init(oldPluginFolder === undefined ? oldPluginFolders(this.#task.stack.folder) : [oldPluginFolder]);
    const modules = installedModules(this.#copy, this.#session.folder, "0.11");
    if (!isOnline && modules.some((module) => providersUsedBy(module).has("aws")))
      applyEdits(this.#copy, keepAwsOffline(this.#copy, modules, 2));
    if (state) this.#copy.write(this.#statePath, this.#copy.relocate(state.text));
    // 0.11 reads data sources only in a refresh, which with no state does nothing else.
    const refreshes = !state && modules.every((module) => module.ofKind("data").every(staysOnMachine));
    return readOldPlan(this.#copy.restore(await this.#plan(`-refresh=${refreshes}`)));
  }

  async planNew(states: States, map: SourceMap): Promise<NewPlan> {
    const prepared = await this.#prepare(states, map, false);
    await this.#plan(`-refresh=${prepared.isRefreshed}`, `-out=${this.#planPath}`);
    return { ...prepared, plan: JSON.parse(await this.#offline("show", "-json", this.#planPath)) };
  }

  /** The state as these providers write it after a refresh. Its outputs stay, since those are to be compared. */
  async refresh(state: StoredState, remoteStates: States["remoteStates"], map: SourceMap): Promise<StoredState> {
    await this.#prepare({ state, recorded: state, remoteStates, moved: [] }, map, true);
    const { outputs } = JSON.parse(readFileSync(this.#statePath, "utf8"));
    await this.#plan("-refresh-only", `-out=${this.#planPath}`);
    await this.#offline("apply", "-no-color", "-input=false", this.#planPath);
    const refreshed = { ...JSON.parse(readFileSync(this.#statePath, "utf8")), outputs };
    return new StoredState(this.#copy.restore(JSON.stringify(refreshed)), "The refreshed state");
  }

  async #prepare(states: States, map: SourceMap, mustRefresh: boolean): Promise<Preparation> {
    const copy = this.#copy;
    const { folder } = this.#session;
    const { isOnline = false } = this.#task.options;
    const relocated = (stored: StoredState | undefined): StoredState | undefined =>
      stored && new StoredState(copy.relocate(stored.text), "The state");
    this.#reuseFetchedModules();
    await this.#initNew();
    const state = relocated(states.state);
    const moved = this.#movedProviders(states);
    const isRefreshed = mustRefresh || (isOnline && moved.length > 0);
    const instances = (relocated(states.recorded)?.instances() ?? [])
      .filter(({ isData }) => isData)
      .map((instance) => ({ ...instance, address: map.rename(instance.address) }));
    const recordings = { instances, remoteStates: states.remoteStates, readsCloud: isRefreshed };

    const checks = removeReadingChecks(copy, installedModules(copy, folder, "0.12"));
    const modules = installedModules(copy, folder, "0.12");
    const sources = modules.flatMap((module) => recordedSources(module, recordings));
    const schemas = await this.#schemas(sources.some(({ type }) => type !== REMOTE_STATE));
    const aws = isOnline ? undefined : lockedProviders(folder).get("aws");
    applyEdits(copy, [
      ...(sources.length > 0 ? useRecordedData(copy, modules, { ...recordings, schemas }) : []),
      ...(aws ? keepAwsOffline(copy, modules, Number.parseInt(aws.version, 10)) : []),
    ]);
    if (state) await this.#convert(state, map);

    const known = new Set(instances.map(({ address }) => withoutKeys(address).split(".").slice(-3).join(".")));
    const unrecorded = sources.filter(
      ({ address, name, type }) => !known.has(address) && !(type === REMOTE_STATE && states.remoteStates.has(name)),
    );
    const addresses = (list: readonly Declaration[]): string[] => distinct(list.map(({ address }) => address)).sort();
    return { recorded: addresses(sources), unrecorded: addresses(unrecorded), checks, moved, isRefreshed };
  }

  #movedProviders({ state, moved }: States): string[] {
    const stored = new Set(state?.instances().map(({ type }) => type.split("_", 1)[0]));
    const isTooNew = (name: string, version: string): boolean =>
      state?.isFrom011 === true && Number.parseInt(version, 10) > (lastMajorFor011(name) ?? Number.POSITIVE_INFINITY);
    return [...lockedProviders(this.#session.folder)]
      .filter(([name, { version }]) => stored.has(name) && (moved.includes(name) || isTooNew(name, version)))
      .map(([name]) => name);
  }

  /** What 0.11 fetched is laid out differently, and links to the user's folders. */
  #reuseFetchedModules(): void {
    const fetched = join(this.#task.stack.root.folder, ".terraform", "modules");
    const manifest = join(fetched, "modules.json");
    if (existsSync(manifest) && /"Key": ?""/.test(readFileSync(manifest, "utf8"))) this.#copy.add(fetched);
  }

  async #schemas(areNeeded: boolean): Promise<SchemaCatalog> {
    if (!areNeeded) return new SchemaCatalog([]);
    const path = join(this.#copy.folder, "tflift-schemas.json");
    this.#copy.write(path, await this.#offline("providers", "schema", "-json"));
    return new SchemaCatalog([path]);
  }

  async #convert(state: StoredState, map: SourceMap): Promise<void> {
    const locked = lockedProviders(this.#session.folder);
    const isConvertedTemplate = (address: string): boolean =>
      /(?:^|\.)template_file\.[^.]+$/.test(address) && !locked.has("template");
    const converted = state.converted(map.rename, isConvertedTemplate);
    this.#copy.write(this.#statePath, converted.text);
    // By default it would go to a workspace folder that the copy does not have.
    const backup = `-backup=${this.#statePath}.backup`;
    for (const name of converted.legacyProviders()) {
      const source = locked.get(name)?.source ?? knownSource(name) ?? `hashicorp/${name}`;
      await this.#offline("state", "replace-provider", "-no-color", "-auto-approve", backup, "--", `-/${name}`, source);
    }
    // The state may need a provider that the code no longer names.
    if (converted.instances().some(({ type }) => !locked.has(type.split("_", 1)[0] as string))) await this.#initNew();
  }

  /** A lock file holds the providers that `--providers` leaves behind. */
  #initNew(): Promise<string> {
    const { pluginFolder, migrate } = this.#task.options;
    return this.#init(pluginFolder === undefined ? [] : [pluginFolder], migrate.providers?.length ? ["-upgrade"] : []);
  }

  /** The one command that may use the network by default, to fetch providers and modules. */
  #init(pluginFolders: readonly string[], args: readonly string[] = []): Promise<string> {
    const plugins = pluginFolders.map((folder) => `-plugin-dir=${resolve(folder)}`);
    return run([this.#engine.program, "init", "-no-color", "-input=false", ...args, ...plugins], this.#session);
  }

  #plan(...args: string[]): Promise<string> {
    return this.#offline("plan", "-no-color", "-input=false", "-lock=false", ...args, ...this.#task.inputs);
  }

  #offline(...args: string[]): Promise<string> {
    const { isOnline } = this.#task.options;
    const environment = {
      ...this.#session.environment,
      ...(isOnline ? {} : PLACEHOLDER_ACCOUNTS),
      TF_WORKSPACE: this.#task.workspace,
    };
    const wrapper = (!isOnline && withoutNetwork()) || [];
    return run([...wrapper, this.#engine.program, ...args], { ...this.#session, environment });
  }
}
