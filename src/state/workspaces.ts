/** A root's workspaces, in the engines' sense: one state each, for the same code. */

import { basename } from "node:path";
import { backendOfRoot, cloudBlockOf } from "../analysis/states/backend-uses.ts";
import { entryNamed } from "../syntax/tree.ts";
import { blocksNamed } from "../workspace/declarations.ts";
import { isAutoLoaded } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import type { Workspace } from "../workspace/workspace.ts";

/**
 * `usual`: there is always a workspace named default. `one`: the code names one workspace of a service. `service`: it
 * names several, by a prefix or by tags, and none of them need be the default.
 */
export function namingOf(root: Module): "usual" | "one" | "service" {
  const backend = backendOfRoot(root);
  const cloud = cloudBlockOf(root);
  if (!cloud && backend?.type !== "remote") return "usual";
  const [workspaces] = blocksNamed(cloud?.body ?? backend?.settings, "workspaces");
  return entryNamed(workspaces?.body, "name") ? "one" : "service";
}

/** The path of each variable file that no engine loads by itself, by the workspace that it is named after. */
export function variableFilesByWorkspace(root: Module, workspace: Workspace): Map<string, string> {
  const paths = workspace.variableFilesOf(root).files.map(({ path }) => path);
  return new Map(
    paths
      .filter((path) => !isAutoLoaded(path))
      .map((path) => [basename(path).replace(/\.tfvars(?:\.json)?$/, ""), path]),
  );
}
