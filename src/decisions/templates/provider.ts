/** Whether a module can do without the template provider once its templates are converted. */

import { providersUsedBy, requirementOf } from "../../analysis/names/providers.ts";
import { modulesUnder } from "../../analysis/states/roots.ts";
import { memoizeWeakly } from "../../support/memoize.ts";
import { entryNamed } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import type { Analysis } from "../analysis.ts";
import { leavesProvider } from "./conversions.ts";

/** Whether this run takes away the last thing that needs the provider, its own blocks aside. */
export function lastTemplateGoes(module: Module, analysis: Analysis): boolean {
  const users =
    providersUsedBy(module)
      .get("template")
      ?.filter(({ kind }) => kind !== "provider") ?? [];
  return users.length > 0 && users.every((user) => leavesProvider(user, analysis));
}

/** The same, and no state or child module depends on the blocks that configure or pin the provider. */
export const templateProviderGoes: (module: Module, analysis: Analysis) => boolean = memoizeWeakly(
  (module, analysis) => {
    const { workspace, scope } = analysis;
    const blocks = module.definitions("provider.template");
    const mayServeChildren = blocks.length > 0 || requirementOf(module, "template");
    const below = mayServeChildren ? modulesUnder(module, analysis) : [module];
    const users = [...below].flatMap((each) => providersUsedBy(each).get("template") ?? []);
    const isUsed = users.some(({ kind }) => kind !== "provider");
    const isRemovable = ({ body, entry, file }: Declaration): boolean =>
      (!isUsed || workspace.callsTo(module).length === 0) &&
      workspace.modulesOf(file).length === 1 &&
      !file.isJson &&
      !entryNamed(body, "alias") &&
      scope.mayChange("template-file", entry);
    const goes = (user: Declaration): boolean =>
      user.kind === "provider" ? !blocks.includes(user) || isRemovable(user) : leavesProvider(user, analysis);
    return (isUsed || (blocks.length > 0 && showsAllUses(module, analysis))) && users.every(goes);
  },
);

/** A remote module may use the provider, and a state still names it for templates that an earlier run converted. */
function showsAllUses(module: Module, analysis: Analysis): boolean {
  const seesAllCalls = (caller: Module): boolean =>
    caller.ofKind("module").every((declaration) => analysis.workspace.childOf({ caller, declaration }));
  const isUnmigrated = module.files.every(({ reading, modernOnly }) => reading === "0.11" && !modernOnly);
  return isUnmigrated && modulesUnder(module, analysis).values().every(seesAllCalls);
}
