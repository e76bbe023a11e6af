/** The addresses that a root's state holds, before and after the migration. */
import type { Analysis } from "../decisions/analysis.ts";
import { addressRenames } from "../decisions/renames.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";

/** A declaration as one chain of module calls reaches it. */
export interface Placed {
  readonly module: Module;
  readonly declaration: Declaration;
  readonly oldAddress: string;
  readonly newAddress: string;
  /** Its address once the modules above it have their new names, and it has not. */
  readonly interimAddress: string;
}

/** Every module call, resource and data source under the root. A call comes before all that is in it. */
export function placedUnder(
  root: Module,
  analysis: Analysis,
  isWanted: (declaration: Declaration, isRenamed: boolean) => boolean = () => true,
): Placed[] {
  const placed: Placed[] = [];
  const visit = (module: Module, oldPrefix: string, newPrefix: string, callers: readonly Module[]): void => {
    const renames = new Map(addressRenames(module, analysis).map(({ from, to }) => [from, to]));
    for (const declaration of module.declarations) {
      const { kind, address } = declaration;
      if ((kind !== "resource" && kind !== "data" && kind !== "module") || !module.isFirst(declaration)) continue;
      const isListed = isWanted(declaration, renames.has(address));
      if (!isListed && kind !== "module") continue;
      const oldAddress = oldPrefix + address;
      const newAddress = newPrefix + (renames.get(address) ?? address);
      if (isListed) placed.push({ module, declaration, oldAddress, newAddress, interimAddress: newPrefix + address });
      const child = kind === "module" && analysis.workspace.childOf({ caller: module, declaration });
      if (child && !callers.includes(child)) visit(child, `${oldAddress}.`, `${newAddress}.`, [...callers, child]);
    }
  };
  visit(root, "", "", [root]);
  return placed;
}

export function withoutKeys(address: string): string {
  return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, "");
}
