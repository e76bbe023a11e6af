/** What depends on what, and the order to migrate in. The patch series and the HTML report need no more than this. */
import { dirname } from "node:path";
import { phases } from "../../transforms/index.ts";
import { remoteStatesIn } from "../analysis/states/remote-states.ts";
import type { Analysis } from "../decisions/analysis.ts";
import { runPhases } from "../engine/run.ts";
import { migrationOf } from "../migrate.ts";
import { addToGroup, distinct } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import type { MigrateOptions, Migration } from "../support/migration.ts";
import type { Module } from "../workspace/module.ts";
import { type ModuleRole, roleOfModule } from "../workspace/roles.ts";
import { orderInWaves } from "./order.ts";

/** Modules are named by their folders. */
export interface GraphNode {
  readonly path: string;
  readonly role: ModuleRole;
  /** Its configuration and variable files, wherever they really are. */
  readonly files: readonly string[];
  readonly calls: readonly string[];
  /** The modules whose state it reads. */
  readonly reads: readonly string[];
  /** For a Terragrunt unit, which is a root that `calls` its source: the units that run before it. */
  readonly dependencies?: readonly string[];
  /** Counts from 1. */
  readonly wave: number;
}

export interface ModuleGraph {
  /** The modules within the given paths, in migration order. */
  readonly modules: readonly GraphNode[];
  /** Children come before their callers, and producers of state and units' dependencies before their readers. */
  readonly waves: readonly (readonly string[])[];
  /** Modules that depend on each other. They share a wave. */
  readonly cycles: readonly (readonly string[])[];
}

export function migrateWithGraph(options: MigrateOptions): Migration & { readonly graph: ModuleGraph } {
  const run = runPhases(phases, options);
  const migration = migrationOf(run);
  return { ...migration, graph: graphOf(migration.modules, run.analysis) };
}

export function graphOf(folders: readonly string[], analysis: Analysis): ModuleGraph {
  const { workspace, remoteStates } = analysis;
  const { units } = workspace;
  const foldersOf = (modules: readonly Module[]): string[] => [...new Set(modules.map(({ folder }) => folder))].sort();
  const describe = (path: string): Omit<GraphNode, "wave"> => {
    const caller = workspace.moduleAt(path);
    const children = caller.ofKind("module").flatMap((declaration) => workspace.childOf({ caller, declaration }) ?? []);
    const producers = remoteStatesIn(caller).flatMap((reader) => remoteStates.producersOf(reader));
    const unit = units.at(path);
    const source =
      unit?.moduleFolder === undefined || unit.moduleFolder === path ? [] : [workspace.moduleAt(unit.moduleFolder)];
    const files = [...caller.files, ...workspace.variableFilesOf(caller).files, ...(unit ? [unit.own.file] : [])];
    return {
      path,
      role: unit ? "root" : units.running(path).length > 0 ? "child" : roleOfModule(caller, workspace),
      files: distinct(files.map((file) => file.path)),
      calls: foldersOf([...source, ...children.filter((child) => !workspace.isInstalled(child))]),
      dependencies: unit?.dependencies,
      reads: foldersOf(producers.filter((producer) => producer !== caller)),
    };
  };
  const nodes = new Map(folders.toSorted().map((path) => [path, describe(path)]));
  const nodeAt = (path: string): Omit<GraphNode, "wave"> => nodes.get(path) as Omit<GraphNode, "wave">;
  const { waves, cycles } = orderInWaves([...nodes.keys()], (path) =>
    [...nodeAt(path).calls, ...nodeAt(path).reads, ...(nodeAt(path).dependencies ?? [])].filter((other) =>
      nodes.has(other),
    ),
  );
  const modules = waves.flatMap((paths, index) => paths.map((path) => ({ ...nodeAt(path), wave: index + 1 })));
  return { modules, waves, cycles };
}

/** The modules that a file belongs to: those that load it, else the nearest one above it. */
export function ownersIn({ modules }: ModuleGraph): (path: string) => readonly GraphNode[] {
  const byFolder = new Map(modules.map((module) => [module.path, module]));
  const byFile = new Map<string, GraphNode[]>();
  for (const module of modules) {
    for (const file of module.files) addToGroup(byFile, file, module);
  }
  const above: (folder: string) => readonly GraphNode[] = memoize((folder) => {
    const module = byFolder.get(folder);
    if (module) return [module];
    return dirname(folder) === folder ? [] : above(dirname(folder));
  });
  return (path) => byFile.get(path) ?? above(dirname(path));
}

/** A file that modules share is counted with each of them. */
export function groupByOwner<Item>(
  items: readonly Item[],
  ownersOf: (item: Item) => readonly GraphNode[],
): (module: GraphNode) => readonly Item[] {
  const groups = new Map<GraphNode, Item[]>();
  for (const item of items) {
    for (const owner of ownersOf(item)) addToGroup(groups, owner, item);
  }
  return (module) => groups.get(module) ?? [];
}
