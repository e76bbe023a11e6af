/** The addresses that a root's state holds, before and after the migration. */
import type { Analysis } from "../decisions/analysis.ts";
import { addressRenames } from "../decisions/renames.ts";
import { memoizeRecursion } from "../support/memoize.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";

/** Modules that each call the next twice double the addresses at every level. */
const MAX_ADDRESSES = 100_000;

export const TOO_MANY_ADDRESSES: string = `Its module calls give more than ${MAX_ADDRESSES / 1000},000 addresses, which is the limit.`;

/** A declaration as one chain of module calls reaches it. */
export interface Placed {
  readonly module: Module;
  readonly declaration: Declaration;
  readonly oldAddress: string;
  readonly newAddress: string;
  /** Its address once the modules above it have their new names, and it has not. */
  readonly interimAddress: string;
}

/** A declaration that is wanted, or a call that leads to one. */
interface Branch {
  readonly declaration: Declaration;
  readonly newAddress: string;
  readonly isWanted: boolean;
  readonly below: Tree | undefined;
}

interface Tree {
  readonly module: Module;
  readonly branches: readonly Branch[];
  readonly size: number;
}

/**
 * Gives a function that lists the wanted module calls, resources and data sources under a root, or nothing if they are
 * too many. A call comes before all that is in it. Each module is read once, however many chains of calls reach it.
 */
export function addressLister(
  analysis: Analysis,
  wants: (declaration: Declaration, isRenamed: boolean) => boolean = () => true,
): (root: Module) => Placed[] | undefined {
  const treeOf: (module: Module) => Tree | undefined = memoizeRecursion((module) => {
    const renames = new Map(addressRenames(module, analysis).map(({ from, to }) => [from, to]));
    const branches = module.declarations.flatMap((declaration): Branch[] => {
      const { kind, address } = declaration;
      if ((kind !== "resource" && kind !== "data" && kind !== "module") || !module.isFirst(declaration)) return [];
      const isWanted = wants(declaration, renames.has(address));
      const child = kind === "module" ? analysis.workspace.childOf({ caller: module, declaration }) : undefined;
      const below = child && treeOf(child);
      return isWanted || below ? [{ declaration, newAddress: renames.get(address) ?? address, isWanted, below }] : [];
    });
    const size = branches.reduce((sum, { below }) => sum + 1 + (below?.size ?? 0), 0);
    return size > 0 ? { module, branches, size } : undefined;
  }, undefined);

  return (root) => {
    const tree = treeOf(root);
    if (!tree) return [];
    return tree.size > MAX_ADDRESSES ? undefined : place(tree, "", "", []);
  };
}

function place({ module, branches }: Tree, oldPrefix: string, newPrefix: string, placed: Placed[]): Placed[] {
  for (const { declaration, isWanted, below, ...branch } of branches) {
    const oldAddress = oldPrefix + declaration.address;
    const newAddress = newPrefix + branch.newAddress;
    const interimAddress = newPrefix + declaration.address;
    if (isWanted) placed.push({ module, declaration, oldAddress, newAddress, interimAddress });
    if (below) place(below, `${oldAddress}.`, `${newAddress}.`, placed);
  }
  return placed;
}

export function withoutKeys(address: string): string {
  return address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, "");
}
