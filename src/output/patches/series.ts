/** Splits a migration into patches that can be reviewed and applied one by one. */
import { dirname, join } from "node:path";
import { type GraphNode, type ModuleGraph, ownersIn } from "../../inventory/graph.ts";
import type { Change, FileChange, Finding, Migration, StateStep } from "../../support/migration.ts";
import { independentGroups } from "../groups.ts";

export interface Patch {
  /** Empty for files that belong to no module, such as a pipeline. */
  readonly modules: readonly GraphNode[];
  readonly files: readonly FileChange[];
  readonly changes: readonly Change[];
  readonly findings: readonly Finding[];
  readonly stateSteps: readonly StateStep[];
}

/** In migration order, with what belongs to no module last. */
export function splitIntoPatches(migration: Migration, graph: ModuleGraph): Patch[] {
  const ownersOf = ownersIn(graph);
  const ownersOfFile = (file: FileChange): readonly GraphNode[] => ownersOf(file.renamedFrom ?? file.path);
  // A linked file, a distant variable file or a template changes together with every module that loads it.
  const ties = migration.files.map((file) => ({
    path: file.path,
    paths: ownersOfFile(file).map((module) => join(module.path, "main.tf")),
  }));
  const rank = new Map(graph.modules.map((module, index) => [module, index]));
  const rankOf = (module: GraphNode | undefined): number => (module ? (rank.get(module) as number) : rank.size);
  const groups = independentGroups({ files: migration.files, changes: [...migration.changes, ...ties] })
    .map((files) => ({
      files,
      modules: [...new Set(files.flatMap(ownersOfFile))].sort((a, b) => rankOf(a) - rankOf(b)),
    }))
    .sort((a, b) => rankOf(a.modules.at(-1)) - rankOf(b.modules.at(-1)));

  const byFolder = new Map(
    groups.flatMap((group) =>
      [...group.modules.map(({ path }) => path), ...group.files.map(({ path }) => dirname(path))].map(
        (folder) => [folder, group] as const,
      ),
    ),
  );
  const groupOf = ({ path }: { readonly path: string }): unknown =>
    byFolder.get(ownersOf(path)[0]?.path ?? dirname(path));
  const changes = Map.groupBy(migration.changes, groupOf);
  const findings = Map.groupBy(migration.findings, groupOf);
  const steps = Map.groupBy(migration.stateSteps, ({ root }) => byFolder.get(root));
  return groups.map((group) => ({
    ...group,
    changes: changes.get(group) ?? [],
    findings: findings.get(group) ?? [],
    stateSteps: steps.get(group) ?? [],
  }));
}
