/** A run on part of a repository says what it left: code that runs together with what it migrated, and is still 0.11. */

import { relativePath } from "../support/paths.ts";
import { headerOf } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Findings } from "./findings.ts";
import type { Proposer } from "./proposals.ts";
import { isSuppressed } from "./suppressions.ts";

/** `migrated` are the modules that later engines get to run; `selected` are all that this run reports on anyway. Returns what is left. */
export function reportLeftBehind(
  migrated: readonly Module[],
  selected: ReadonlySet<Module>,
  workspace: Workspace,
  proposer: Proposer,
  findings: Findings,
): Module[] {
  const { repository } = workspace;
  const nameOf = ({ folder }: Module): string => relativePath(repository.root, folder);
  const needsMigrating = (module: Module): boolean =>
    module.dialect.usual !== "0.12" &&
    proposer
      .visit(module, module.files, new Set())
      .some(({ transform, at }) => transform.kind === "required" && !isSuppressed(transform.id, at));

  const seen = new Set(selected);
  const leftBehind: Module[] = [];
  for (const caller of migrated.filter(({ folder }) => repository.isGiven(folder))) {
    for (const declaration of caller.ofKind("module")) {
      const left = outsideModulesFrom(workspace.childOf({ caller, declaration }), seen, workspace).filter(
        needsMigrating,
      );
      const names = left.map(nameOf);
      leftBehind.push(...left);
      if (names.length === 0) continue;
      findings.add("review", "engine", headerOf(declaration), {
        message: `This call runs ${names.join(" and ")}, which this run leaves on 0.11. Later engines may give that code other values, and replace resources.`,
        remedy: `Migrate that too before you plan. From the repository's root, and with no --exclude for it: tflift --write --from 0.11 ${[nameOf(caller), ...names].join(" ")}`,
      });
    }
  }
  return leftBehind;
}

/** The module and those that it calls, as far as they are in the repository and not seen yet. */
function outsideModulesFrom(first: Module | undefined, seen: Set<Module>, workspace: Workspace): Module[] {
  const found: Module[] = [];
  const add = (module: Module | undefined): void => {
    if (!module || seen.has(module) || workspace.isInstalled(module)) return;
    seen.add(module);
    found.push(module);
  };
  add(first);
  for (const caller of found)
    for (const declaration of caller.ofKind("module")) add(workspace.childOf({ caller, declaration }));
  return found;
}
