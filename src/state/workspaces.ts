/** Where a stack keeps its states, and its workspaces in the engines' sense: one state each, for the same code. */

import { basename, resolve } from "node:path";
import { backendOfRoot, cloudBlockOf } from "../analysis/states/backend-uses.ts";
import { entryNamed, literalText } from "../syntax/tree.ts";
import { blocksNamed } from "../workspace/declarations.ts";
import { isAutoLoaded } from "../workspace/file-names.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Stack } from "./stacks.ts";

/** The backend's type. It is `none` with no backend, and `unknown` where only a unit's remote module can tell. */
export function backendOf({ root, unit }: Stack): string {
  const own = cloudBlockOf(root) ? "cloud" : backendOfRoot(root)?.type;
  return own ?? unit?.remoteState?.backend ?? (unit && !unit.moduleFolder ? "unknown" : "none");
}

/** The path of a local state as the settings give it, which may be relative. Absent for any other backend. */
export function localStatePath(stack: Stack, workspace: string): string | undefined {
  if (backendOf(stack) !== "none" && backendOf(stack) !== "local") return undefined;
  const stated = (name: string): string | undefined =>
    stack.unit?.remoteState?.config.get(name)?.text ??
    literalText(entryNamed(backendOfRoot(stack.root)?.settings, name)?.value);
  if (workspace === "default") return stated("path") ?? "terraform.tfstate";
  return `${stated("workspace_dir") ?? "terraform.tfstate.d"}/${workspace}/terraform.tfstate`;
}

/**
 * `usual`: there is always a workspace named default. `one`: the code names one workspace of a service. `service`: it
 * names several, by a prefix or by tags, and none of them need be the default.
 */
export function namingOf({ root }: Stack): "usual" | "one" | "service" {
  const backend = backendOfRoot(root);
  const cloud = cloudBlockOf(root);
  if (!cloud && backend?.type !== "remote") return "usual";
  const [workspaces] = blocksNamed(cloud?.body ?? backend?.settings, "workspaces");
  return entryNamed(workspaces?.body, "name") ? "one" : "service";
}

/** The one that an engine would use in the stack's folder now. */
export function selectedWorkspace(stack: Stack, { repository }: Workspace): string {
  if (namingOf(stack) === "one") return "default";
  const { TF_WORKSPACE, TF_DATA_DIR = ".terraform" } = process.env;
  return (
    TF_WORKSPACE ||
    repository.disk.readIfPossible(resolve(stack.folder, TF_DATA_DIR, "environment"))?.trim() ||
    "default"
  );
}

/** The path of each variable file that nothing loads by itself, by the workspace that it is named after. */
export function variableFilesByWorkspace({ root, unit }: Stack, workspace: Workspace): Map<string, string> {
  const paths = unit ? [] : workspace.variableFilesOf(root).files.map(({ path }) => path);
  const nameOf = (path: string): string => basename(path).replace(/\.tfvars(?:\.json)?$/, "");
  return new Map(paths.filter((path) => !isAutoLoaded(path)).map((path) => [nameOf(path), path]));
}
