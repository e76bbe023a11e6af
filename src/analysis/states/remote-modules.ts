/** Modules that come from a registry or a repository, as far as `init` has fetched them. */

import type { Module } from "../../workspace/module.ts";
import type { ModuleCall, Workspace } from "../../workspace/workspace.ts";
import { modulesUnder } from "./roots.ts";

export interface RemoteCall extends ModuleCall {
  readonly child: Module;
}

/** The module's calls to remote modules that are fetched and still written for 0.11. */
export function remoteCallsIn011(caller: Module, workspace: Workspace): RemoteCall[] {
  if (workspace.isInstalled(caller)) return [];
  return caller.ofKind("module").flatMap((declaration) => {
    const child = workspace.childOf({ caller, declaration });
    const isOld = child && workspace.isInstalled(child) && isWrittenFor011(child, workspace);
    return isOld && caller.isFirst(declaration) ? [{ caller, declaration, child }] : [];
  });
}

/** It, or a module that it calls, shows a sign of 0.11. Code that every engine reads alike shows none. */
export function isWrittenFor011(module: Module, workspace: Workspace): boolean {
  return [...modulesUnder(module, { workspace })].some(
    ({ dialect }) => dialect.usual === "0.11" && dialect.evidence !== "none",
  );
}
