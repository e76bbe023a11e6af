/** The survey of a repository. It is made from the same run as the migration, so the code is read once. */
import { relative, sep } from "node:path";
import { phases } from "../../transforms/index.ts";
import { providersUsedBy } from "../analysis/names/providers.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import { wantedMajors } from "../decisions/provider-majors.ts";
import { type Run, runPhases } from "../engine/run.ts";
import { migrationOf } from "../migrate.ts";
import { distinct } from "../support/collections.ts";
import { countLines } from "../support/lines.ts";
import type { Dialect, FileChange, MigrateOptions, Migration } from "../support/migration.ts";
import { entryNamed, literalText } from "../syntax/tree.ts";
import { blocksNamed } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import { describeSource } from "../workspace/module-sources.ts";
import type { Repository } from "../workspace/repository.ts";
import { UNKNOWN_PART } from "../workspace/scripts.ts";
import type { Unit } from "../workspace/terragrunt/unit.ts";
import { type CopiedModule, findCopies } from "./copies.ts";
import { type DuplicateLocals, findDuplicateLocals } from "./duplicate-locals.ts";
import { type GraphNode, graphOf, groupByOwner, type ModuleGraph, ownersIn } from "./graph.ts";
import { type LastChange, lastChanges } from "./history.ts";
import { type ProviderMajor, providerMajorsOf, upgradeCounter } from "./providers.ts";
import { type RemoteStateSummary, summarizeRemoteStates } from "./remote-states.ts";

export interface ModuleSummary extends Omit<GraphNode, "files"> {
  /** `mixed`: half converted, or with evidence that conflicts. `unreadable`: a file has an error. */
  readonly dialect: Dialect | "mixed" | "unreadable";
  readonly evidence: string;
  /** `dormant`: no commit for six months. `orphaned`: a child that nothing here calls. */
  readonly status: "active" | "dormant" | "orphaned";
  readonly callers: readonly string[];
  /** Modules that call it through a remote source, and so get it only when they move their pin. */
  readonly pinnedCallers: readonly string[];
  /** Absent from a child. */
  readonly backend?: string;
  readonly providers: readonly string[];
  /** For a root: those of all the code that it runs. */
  readonly providerMajors?: readonly ProviderMajor[];
  /** For a root, under `--providers`: what the move takes in all the code that it runs. */
  readonly upgrade?: { readonly changes: number; readonly reviews: number };
  /** For a Terragrunt unit: its `source`, with `*` for what only a run can tell. */
  readonly source?: string;
  readonly change: { readonly files: number; readonly added: number; readonly removed: number };
  /** An error or a review keeps the whole module as it is, so the size of its change is not known. */
  readonly isHeld: boolean;
  readonly reviews: number;
  readonly errors: number;
  /** Absent where git does not have the module. */
  readonly lastChange?: LastChange;
}

/** Modules are named by their folders, and every path is absolute. */
export interface Inventory extends Omit<ModuleGraph, "modules"> {
  /** In migration order. */
  readonly modules: readonly ModuleSummary[];
  /** Children that several modules call, or that are already migrated, with their callers that are still on 0.11. */
  readonly sharedModules: readonly { readonly path: string; readonly legacyCallers: readonly string[] }[];
  readonly remoteStates: readonly RemoteStateSummary[];
  readonly copies: readonly CopiedModule[];
  readonly duplicateLocals: readonly DuplicateLocals[];
}

const DORMANT_MONTHS = 6;

/** Surveys the modules within the given paths, and changes nothing. The options are those of the migration to size. */
export function inventory(options: MigrateOptions = {}): Inventory {
  return migrateWithInventory(options).inventory;
}

export function migrateWithInventory(options: MigrateOptions): Migration & { readonly inventory: Inventory } {
  const run = runPhases(phases, options);
  const migration = migrationOf(run);
  return { ...migration, inventory: inventoryOf(run, migration, wantedMajors(options)) };
}

function inventoryOf(run: Run, migration: Migration, wanted: ReadonlyMap<string, number>): Inventory {
  const { workspace } = run.analysis;
  const graph = graphOf(migration.modules, run.analysis);
  const modules = graph.modules
    .map(({ path }) => workspace.moduleAt(path))
    .filter(({ folder }) => workspace.holdsModule(folder));
  const summaries = summarizeModules(graph, run, migration, wanted);
  const isLegacy = (path: string): boolean => ["0.11", "mixed"].includes(dialectOf(workspace.moduleAt(path), run));
  return {
    modules: summaries,
    waves: graph.waves,
    cycles: graph.cycles,
    sharedModules: summaries
      .filter(({ callers, dialect }) => (callers.length > 1 || dialect === "0.12") && callers.some(isLegacy))
      .map(({ path, callers }) => ({ path, legacyCallers: callers.filter(isLegacy) })),
    remoteStates: modules.flatMap((module) => summarizeRemoteStates(module, run.analysis)),
    copies: findCopies(modules, workspace),
    duplicateLocals: findDuplicateLocals(modules, workspace.repository),
  };
}

function summarizeModules(
  graph: ModuleGraph,
  run: Run,
  migration: Migration,
  wanted: ReadonlyMap<string, number>,
): ModuleSummary[] {
  const { workspace } = run.analysis;
  const { units } = workspace;
  const loadersOf = ownersIn(graph);
  // A unit's file feeds its module too, but counts only for the unit.
  const ownersOf = (path: string): readonly GraphNode[] => {
    const own = loadersOf(path).filter((node) => units.at(node.path)?.own.file.path === path);
    return own.length > 0 ? own : loadersOf(path);
  };
  const upgradeOf = wanted.size > 0 ? upgradeCounter(migration, graph) : undefined;
  const filesOf = groupByOwner(migration.files, (file) => ownersOf(file.renamedFrom ?? file.path));
  const findingsOf = groupByOwner(migration.findings, ({ path }) => ownersOf(path));
  const commitsOf = groupByOwner([...lastChanges(migration.root)], ([path]) => ownersOf(path));
  const remoteCallers = callersBySubfolder(run.modules, units.all);
  const dormantBefore = new Date();
  dormantBefore.setMonth(dormantBefore.getMonth() - DORMANT_MONTHS);

  return graph.modules.map((node) => {
    const { path, role, calls, reads, dependencies, wave } = node;
    const unit = units.at(path);
    const module = workspace.moduleAt(path);
    const runners = units.running(path).filter(({ folder }) => folder !== path);
    const callers = distinct(
      [...workspace.callsTo(module).map(({ caller }) => caller), ...runners].map(({ folder }) => folder),
    ).sort();
    const code = workspace.moduleAt(unit?.moduleFolder ?? path);
    const isRoot = role === "root";
    const pinnedCallers = remoteCallers(relative(migration.root, path).replaceAll(sep, "/"));
    const lastChange = commitsOf(node)[0]?.[1];
    const isOrphaned = role === "child" && callers.length + pinnedCallers.length === 0;
    const isDormant = lastChange !== undefined && new Date(lastChange.date) < dormantBefore;
    const count = (wanted: string): number => findingsOf(node).filter(({ severity }) => severity === wanted).length;
    return {
      path,
      wave,
      dialect: dialectOf(module, run),
      evidence: unit && !workspace.holdsModule(path) ? "Terragrunt's settings" : module.dialect.evidence,
      role,
      status: isOrphaned ? "orphaned" : isDormant ? "dormant" : "active",
      callers,
      pinnedCallers,
      calls,
      reads,
      dependencies,
      source: unit && shownSource(unit, workspace.repository),
      backend: isRoot ? (unit?.remoteState?.backend ?? backendOf(code)) : undefined,
      providers: [...providersUsedBy(module).keys()].sort(),
      providerMajors: isRoot ? providerMajorsOf(code, wanted, run.analysis) : undefined,
      upgrade: isRoot ? upgradeOf?.(modulesUnder(code, run.analysis)) : undefined,
      change: sizeOf(filesOf(node)),
      isHeld: run.untouched.has(module),
      reviews: count("review"),
      errors: count("error"),
      lastChange,
    };
  });
}

function dialectOf({ folder, files, failures, dialect }: Module, { analysis }: Run): ModuleSummary["dialect"] {
  if (failures.length > 0) return "unreadable";
  if (files.length === 0 && analysis.workspace.units.at(folder)?.own.isLegacy) return "0.11";
  if (files.every(({ reading }) => reading === "0.12")) return "0.12";
  const isWhole = files.every(
    (file) => file.reading === "0.11" && !file.modernOnly && !analysis.workspace.isDoubtful(file),
  );
  return isWhole && dialect.usual === "0.11" ? "0.11" : "mixed";
}

function shownSource({ source }: Unit, repository: Repository): string | undefined {
  if (!source) return undefined;
  return repository.isPrivate(source.node.file.path) ? "*" : describeSource(source.text).replaceAll(UNKNOWN_PART, "*");
}

function backendOf(module: Module): string {
  const names = module
    .ofKind("terraform")
    .flatMap(({ body }) =>
      entryNamed(body, "cloud") ? "cloud" : (blocksNamed(body, "backend", 1)[0]?.labels[0]?.text ?? []),
    );
  return names.at(-1) ?? "local";
}

/** A repository often calls its own modules at a tag: `git::…/infra.git//modules/vpc?ref=v1`. */
function callersBySubfolder(modules: readonly Module[], units: readonly Unit[]): (subfolder: string) => string[] {
  const calls = [
    ...modules.flatMap((module) =>
      module
        .ofKind("module")
        .map((call) => ({ folder: module.folder, source: literalText(module.argument(call, "source")?.value) })),
    ),
    ...units.map(({ folder, source }) => ({ folder, source: source?.text })),
  ];
  const bySubfolder = Map.groupBy(calls, ({ source = "" }) => /^[^.].*[^:/]\/\/([^?]*[^?/])/.exec(source)?.[1]);
  return (subfolder) => [...new Set(bySubfolder.get(subfolder)?.map(({ folder }) => folder))];
}

function sizeOf(files: readonly FileChange[]): ModuleSummary["change"] {
  return { files: files.length, ...countLines(files) };
}
