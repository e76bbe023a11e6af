/** Root modules, which have a state, and the modules that they call. */
import type { EntryNode } from "../../syntax/nodes.ts";
import { bodiesOf, entryNamed } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { roleOfModule } from "../../workspace/roles.ts";
import type { Facts } from "../facts.ts";
import { backendOfRoot, cloudBlockOf } from "./backend-uses.ts";

const TRACES_OF_STATE = /^(?:terraform\.tfstate(?:\.d)?|\.terraform)$/;

/** A module that nothing calls is a library if it lies among modules, or cannot be applied as it stands. */
export function isRoot(module: Module, { workspace }: Facts): boolean {
  if (backendOfRoot(module) || cloudBlockOf(module)) return true;
  if (module.files.length === 0 || workspace.callsTo(module).length > 0) return false;
  const { files, folders } = workspace.repository.disk.list(module.folder);
  if ([...files, ...folders].some((name) => TRACES_OF_STATE.test(name))) return true;
  if (roleOfModule(module, workspace) === "child") return false;
  return (
    workspace.variableFilesOf(module).files.length > 0 ||
    module.ofKind("provider").some(({ body }) => body?.entries.some(configuresProvider)) ||
    module.ofKind("variable").every(({ body }) => entryNamed(body, "default"))
  );
}

/** azurerm demands an empty `features` block of reusable modules too, and `--providers` adds one. */
function configuresProvider({ name, value }: EntryNode): boolean {
  if (name === "features") return bodiesOf(value).some(({ entries }) => entries.length > 0);
  return name !== "alias" && name !== "version";
}

/** The module, and every module whose code is here and that it calls at any depth. */
export function modulesUnder(root: Module, { workspace }: Pick<Facts, "workspace">): Set<Module> {
  const modules = new Set([root]);
  for (const caller of modules) {
    for (const declaration of caller.ofKind("module"))
      modules.add(workspace.childOf({ caller, declaration }) ?? caller);
  }
  return modules;
}

/** The modules that call it at any depth, the nearest first. */
export function callersAbove(module: Module, workspace: Facts["workspace"]): Module[] {
  const modules = new Set([module]);
  for (const each of modules) for (const { caller } of workspace.callsTo(each)) modules.add(caller);
  return [...modules].slice(1);
}
