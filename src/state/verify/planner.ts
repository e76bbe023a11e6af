/** Runs the two plans, each in a private copy. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { knownSource, providersUsedBy } from "../../analysis/names/providers.ts";
import { SchemaCatalog } from "../../analysis/schema/catalog.ts";
import { withoutKeys } from "../addresses.ts";
import { type Engine, run, type Session, withoutNetwork } from "./engine.ts";
import {
  applyEdits,
  installedModules,
  keepAwsOffline,
  lockedProviders,
  PLACEHOLDER_ACCOUNTS,
  useLocalBackend,
} from "./isolate.ts";
import { type OldChange, readOldPlan } from "./old-plan.ts";
import type { Plan } from "./plan.ts";
import type { PrivateCopy } from "./private-copy.ts";
import { REMOTE_STATE, recordedSources, staysOnMachine, useRecordedData } from "./recorded-data.ts";
import type { SourceMap } from "./source-map.ts";
import { StoredState } from "./stored-state.ts";
import type { VerifyOptions } from "./verdicts.ts";

export interface NewPlan {
  readonly plan: Plan;
  /** The data sources that were not read, and of those the ones that nothing is known of. */
  readonly recorded: readonly string[];
  readonly unrecorded: readonly string[];
}

export class Planner {
  readonly #engine: Engine;
  readonly #copy: PrivateCopy;
  readonly #options: VerifyOptions;
  readonly #session: Session;
  readonly #statePath: string;

  constructor(engine: Engine, copy: PrivateCopy, options: VerifyOptions, session: Session) {
    this.#engine = engine;
    this.#copy = copy;
    this.#options = options;
    const folder = copy.pathOf(options.root);
    this.#session = { ...session, folder };
    // An engine would offer to move these into the backend.
    for (const name of ["terraform.tfstate", "terraform.tfstate.d"])
      rmSync(join(folder, name), { recursive: true, force: true });
    this.#statePath = useLocalBackend(copy, folder, options.workspace ?? "default");
  }

  async planOld(state: StoredState | undefined): Promise<Map<string, OldChange>> {
    const { root, oldPluginFolder, isOnline } = this.#options;
    const installed = join(
      root,
      ".terraform",
      "plugins",
      `${process.platform}_${process.arch.replace("x64", "amd64")}`,
    );
    await this.#init(oldPluginFolder ?? (existsSync(installed) ? installed : undefined));
    const modules = installedModules(this.#copy, this.#session.folder, "0.11");
    if (!isOnline && modules.some((module) => providersUsedBy(module).has("aws")))
      applyEdits(this.#copy, keepAwsOffline(this.#copy, modules, 2));
    if (state) this.#copy.write(this.#statePath, this.#copy.relocate(state.text));
    // 0.11 reads data sources only in a refresh, which with no state does nothing else.
    const refreshes = !state && modules.every((module) => module.ofKind("data").every(staysOnMachine));
    return readOldPlan(this.#copy.restore(await this.#plan(`-refresh=${refreshes}`)));
  }

  async planNew(
    stored: StoredState | undefined,
    remoteStates: ReadonlyMap<string, StoredState>,
    map: SourceMap,
  ): Promise<NewPlan> {
    const copy = this.#copy;
    const { folder } = this.#session;
    this.#reuseFetchedModules();
    await this.#init(this.#options.pluginFolder);
    const state = stored && new StoredState(copy.relocate(stored.text), "The state");
    const instances = (state?.instances() ?? [])
      .filter(({ isData }) => isData)
      .map((instance) => ({ ...instance, address: map.rename(instance.address) }));

    const modules = installedModules(copy, folder, "0.12");
    const sources = modules.flatMap((module) => recordedSources(module, { instances, remoteStates }));
    const schemas = await this.#schemas(sources.some(({ type }) => type !== REMOTE_STATE));
    const aws = this.#options.isOnline ? undefined : lockedProviders(folder).get("aws");
    applyEdits(copy, [
      ...(sources.length > 0 ? useRecordedData(copy, modules, { instances, remoteStates, schemas }) : []),
      ...(aws ? keepAwsOffline(copy, modules, Number.parseInt(aws.version, 10)) : []),
    ]);
    if (state) await this.#convert(state, map);

    const saved = join(copy.folder, "tflift.plan");
    await this.#plan("-refresh=false", `-out=${saved}`);
    const known = new Set(instances.map(({ address }) => withoutKeys(address).split(".").slice(-3).join(".")));
    const unrecorded = sources.filter(
      ({ address, name, type }) => !known.has(address) && !(type === REMOTE_STATE && remoteStates.has(name)),
    );
    const addresses = (list: typeof sources): string[] => [...new Set(list.map(({ address }) => address))].sort();
    return {
      plan: JSON.parse(await this.#offline("show", "-json", saved)),
      recorded: addresses(sources),
      unrecorded: addresses(unrecorded),
    };
  }

  /** What 0.11 fetched is laid out differently, and links to the user's folders. */
  #reuseFetchedModules(): void {
    const fetched = join(this.#options.root, ".terraform", "modules");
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
    if (converted.instances().some(({ type }) => !locked.has(type.split("_", 1)[0] as string)))
      await this.#init(this.#options.pluginFolder);
  }

  /** The one command that may use the network by default, to fetch providers and modules. */
  #init(pluginFolder: string | undefined): Promise<string> {
    const plugins = pluginFolder === undefined ? [] : [`-plugin-dir=${resolve(pluginFolder)}`];
    return run([this.#engine.program, "init", "-no-color", "-input=false", ...plugins], this.#session);
  }

  #plan(...args: string[]): Promise<string> {
    const { variables = [], variableFiles = [] } = this.#options;
    const inputs = [
      ...variableFiles.map((path) => `-var-file=${this.#copy.pathOf(path)}`),
      ...variables.map((assignment) => `-var=${assignment}`),
    ];
    return this.#offline("plan", "-no-color", "-input=false", "-lock=false", ...args, ...inputs);
  }

  #offline(...args: string[]): Promise<string> {
    const { isOnline, workspace } = this.#options;
    const environment = {
      ...this.#session.environment,
      ...(isOnline ? {} : PLACEHOLDER_ACCOUNTS),
      TF_WORKSPACE: workspace,
    };
    const wrapper = (!isOnline && withoutNetwork()) || [];
    return run([...wrapper, this.#engine.program, ...args], { ...this.#session, environment });
  }
}
