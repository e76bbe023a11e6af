/** What a module, and those below it, need before its calls can be joined and moved. */
import { basename } from "node:path";
import type { Context, Declaration, Edit, Module } from "../../../src/edit/index.ts";
import { firstIndexMove, insertAfter, movedBlocks } from "../moving.ts";

/** An entry is absent for a call whose code is not here. */
function modulesFrom(child: Module | undefined, { analysis }: Context): (Module | undefined)[] {
  const modules = new Set([child]);
  for (const caller of modules) {
    for (const declaration of caller?.ofKind("module") ?? [])
      modules.add(analysis.workspace.childOf({ caller: caller as Module, declaration }));
  }
  return [...modules];
}

export function whyNotRepeatable(child: Module | undefined, context: Context): string | undefined {
  const { workspace, scope } = context.analysis;
  for (const module of modulesFrom(child, context)) {
    if (!module) return "code that they call is not here to show that it configures no provider (`init` fetches it)";
    const name = basename(module.folder);
    if (module.files.some(({ reading }) => reading === "0.11") && !workspace.isInstalled(module))
      return `this run leaves the module ${name} on 0.11`;
    const configured = module.ofKind("provider").find(({ body }) => body?.entries.some(({ name }) => name !== "alias"));
    if (configured) return `the module ${name} configures the provider ${configured.name} itself`;
  }
  const fixed = unindexedBelow(child, context).find(
    ({ entry, file }) => file.isJson || !scope.mayChange("module-for-each", entry),
  );
  return fixed && `${fixed.address} in the module would need a moved block, and this run cannot add one there`;
}

/** The resources that may have exactly one instance. */
export function countedBelow(child: Module | undefined, context: Context): Declaration[] {
  return modulesFrom(child, context).flatMap((module) =>
    (module?.ofKind("resource") ?? []).filter((resource) => {
      const count = module?.argument(resource, "count")?.value;
      const isFixed = count?.kind === "number" && count.value !== 1;
      return count && !isFixed && module?.isFirst(resource);
    }),
  );
}

/** Where the caller's states are still those of 0.11. */
function unindexedBelow(child: Module | undefined, context: Context): Declaration[] {
  const { files } = context.analysis.original.moduleAt(context.module.folder);
  return files.some(({ reading }) => reading === "0.11") ? countedBelow(child, context) : [];
}

export function indexEdits(child: Module, context: Context): Edit[] {
  return unindexedBelow(child, context).map(({ entry, address }) =>
    insertAfter(entry, movedBlocks([firstIndexMove(address)])),
  );
}
