/** Modules that come from a registry or a repository, as far as `init` has fetched them. */

import { literalText } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { type Installation, installationOf, isInstalledFolder, localFolder } from "../../workspace/module-sources.ts";
import type { ModuleCall, Workspace } from "../../workspace/workspace.ts";
import { backendOfRoot } from "./backend-uses.ts";
import { callersAbove, modulesUnder } from "./roots.ts";

export interface RemoteCall extends ModuleCall {
  readonly source: string;
  readonly child: Module;
  readonly installation: Installation;
  /** Every root above the caller has fetched the same release. */
  readonly hasOneRelease: boolean;
}

/** The module's calls to remote modules that are fetched, in its own folder or in that of a root above it. */
export function fetchedCalls(caller: Module, workspace: Workspace): RemoteCall[] {
  const { disk } = workspace.repository;
  return caller.ofKind("module").flatMap((declaration) => {
    const [source, version] = ["source", "version"].map((name) =>
      literalText(caller.argument(declaration, name)?.value),
    );
    if (!source || !caller.isFirst(declaration) || source.startsWith(".") || localFolder(disk, caller.folder, source))
      return [];
    const lookIn = ({ folder }: Module): Installation | undefined => installationOf(disk, folder, source, version);
    const isTop = (): boolean => isInstalledFolder(caller.folder) || backendOfRoot(caller) !== undefined;
    const own = lookIn(caller);
    const all = own ? [own] : isTop() ? [] : callersAbove(caller, workspace).flatMap((each) => lookIn(each) ?? []);
    const [installation] = all;
    const child = installation && workspace.moduleAt(installation.folder);
    if (!installation || !child?.files.length) return [];
    const hasOneRelease = all.every((each) => each.version === installation.version);
    return [{ caller, declaration, source, child, installation, hasOneRelease }];
  });
}

/** Those whose modules are still written for 0.11. */
export function remoteCallsIn011(caller: Module, workspace: Workspace): RemoteCall[] {
  if (isInstalledFolder(caller.folder)) return [];
  return fetchedCalls(caller, workspace).filter(({ child }) => isWrittenFor011(child, workspace));
}

/** It, or a module that it calls, shows a sign of 0.11. Code that every engine reads alike shows none. */
export function isWrittenFor011(module: Module, workspace: Workspace): boolean {
  return [...modulesUnder(module, { workspace })].some(
    ({ dialect }) => dialect.usual === "0.11" && dialect.evidence !== "none",
  );
}
