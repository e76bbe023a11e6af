/** Names that later engines reject, and the names that take their place. */
import { memoizeWeakly } from "../support/memoize.ts";
import { isIdentifier } from "../syntax/tree.ts";
import { type Declaration, RESERVED_VARIABLES } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Analysis } from "./analysis.ts";
import { isConvertedTemplate } from "./templates/conversions.ts";

export interface AddressRename {
  readonly declaration: Declaration;
  /** Addresses within the module. */
  readonly from: string;
  readonly to: string;
}

/** The usual successor of a name that later engines reject. Absent for a name that can stay. */
export function successorOf(name: string, isVariable: boolean): string | undefined {
  if (isVariable && RESERVED_VARIABLES.has(name)) return name === "count" ? "instance_count" : `input_${name}`;
  if (isIdentifier(name)) return undefined;
  const cleaned = name.replace(/[^\p{L}\p{N}\p{M}_-]/gu, "_");
  return isIdentifier(cleaned) ? cleaned : `_${cleaned}`;
}

/** The state knows it by its name. */
export function isStateful({ kind }: Declaration): boolean {
  return kind === "resource" || kind === "module";
}

export function addressWith({ address, name }: Declaration, newName: string): string {
  return address.slice(0, address.length - name.length) + newName;
}

/** The new name of each declaration that needs one, whether or not this run may give it. Overrides are left out. */
export const renamesIn: (module: Module, analysis: Analysis) => ReadonlyMap<Declaration, string> = memoizeWeakly(
  (module, { workspace }) => {
    const renames = new Map<Declaration, string>();
    const claimed = new Set<string>();
    for (const declaration of module.declarations) {
      const { kind, name, file } = declaration;
      const base = kind === "provider" || kind === "terraform" ? undefined : successorOf(name, kind === "variable");
      if (base === undefined || !module.isFirst(declaration)) continue;
      const isTaken = (candidate: string): boolean =>
        claimed.has(candidate) || workspace.modulesOf(file).some((each) => each.find(candidate));
      let free = base;
      for (let number = 2; isTaken(addressWith(declaration, free)); number++) free = `${base}_${number}`;
      claimed.add(addressWith(declaration, free));
      renames.set(declaration, free);
    }
    return renames;
  },
);

/** The resources, data sources and module calls that get a new address in this run. */
export const addressRenames: (module: Module, analysis: Analysis) => readonly AddressRename[] = memoizeWeakly(
  (module, analysis) =>
    [...renamesIn(module, analysis)].flatMap(([declaration, name]) => {
      const isAddressed = isStateful(declaration) || declaration.kind === "data";
      const transform = isStateful(declaration) ? "rename-resources" : "rename-identifiers";
      const isRenamed =
        analysis.scope.mayChange(transform, declaration.entry) && !isConvertedTemplate(declaration, analysis);
      return isAddressed && isRenamed
        ? [{ declaration, from: declaration.address, to: addressWith(declaration, name) }]
        : [];
    }),
);
