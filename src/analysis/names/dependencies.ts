import { memoizeWeakly } from "../../support/memoize.ts";
import type { Expression } from "../../syntax/nodes.ts";
import { entryNamed } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import { staticText } from "./providers.ts";

const DECLARATION = /^(?:data\.)?[^.]+\.[^.[]+/;

/** The items of all `depends_on` lists, by the address of the declaration that they name. */
export const dependentsIn: (module: Module) => ReadonlyMap<string | undefined, Expression[]> = memoizeWeakly((module) =>
  Map.groupBy(
    module.declarations.flatMap(({ body, kind }) => {
      const entry = entryNamed(body, "depends_on");
      // In a module call under 0.11 it was an ordinary argument.
      return entry?.value.kind === "list" && !(kind === "module" && entry.isLegacy) ? entry.value.items : [];
    }),
    (item) => DECLARATION.exec(staticText(item) ?? "")?.[0],
  ),
);
