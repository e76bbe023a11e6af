/** Whether a module is applied by itself, or meant to be called. */
import { relative } from "node:path";
import { entryNamed } from "../syntax/tree.ts";
import type { Module } from "./module.ts";
import type { Workspace } from "./workspace.ts";

export type ModuleRole = "root" | "child";

const ROOT_FILE = /^(?:terraform\.tfstate|terragrunt\.hcl)$/;
const LIBRARY_FOLDER = /^(?:(?:terraform|tf)[-_])?modules?$/;
const EXAMPLE_FOLDER = /^(?:examples?|tests?|fixtures?)$/;

export function roleOfModule(module: Module, workspace: Workspace): ModuleRole {
  const { root, disk } = workspace.repository;
  if (workspace.callsTo(module).length > 0) return "child";
  if (module.ofKind("terraform").some(({ body }) => entryNamed(body, "backend") ?? entryNamed(body, "cloud")))
    return "root";
  if (workspace.variableFilesOf(module).files.length > 0) return "root";
  if (disk.list(module.folder).files.some((name) => ROOT_FILE.test(name))) return "root";

  const place = relative(root, module.folder)
    .split(/[\\/]/)
    .findLast((name) => LIBRARY_FOLDER.test(name) || EXAMPLE_FOLDER.test(name));
  if (place !== undefined) return LIBRARY_FOLDER.test(place) ? "child" : "root";
  const needsInput = module.ofKind("variable").some((variable) => !module.argument(variable, "default"));
  return needsInput && module.ofKind("provider").length === 0 ? "child" : "root";
}
