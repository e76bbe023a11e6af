/** What each name refers to, and where each declaration is referred to. */

import { addToGroup } from "../../support/collections.ts";
import { memoize, memoizeRecent } from "../../support/memoize.ts";
import type { EntryNode, Name, Node, ReferenceNode } from "../../syntax/nodes.ts";
import { type Declaration, declarationAround } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A declaration in one module. A file that modules share declares the same thing in each of them. */
export interface Binding {
  readonly module: Module;
  readonly declaration: Declaration;
}

export interface Resolution extends Binding {
  /** The steps after the declaration's address. */
  readonly rest: readonly Name[];
}

const NO_STEPS: readonly Name[] = [];
const NONE: readonly ReferenceNode[] = [];

export class References {
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** One for each module that the file is part of. */
  readonly resolveAll: (reference: ReferenceNode) => readonly Resolution[] = memoizeRecent((reference) =>
    this.#resolveAll(reference),
  );

  #resolveAll(reference: ReferenceNode): readonly Resolution[] {
    const isSelf = reference.root === "self";
    const address = isSelf ? declarationAround(reference)?.address : addressOf(reference);
    if (address === undefined) return [];
    const length = isSelf ? 1 : addressLength(reference);
    const rest = reference.stepCount > length ? reference.steps.slice(length) : NO_STEPS;
    return this.#workspace
      .modulesOf(reference.file)
      .map((module) => ({ module, declaration: module.find(address), rest }))
      .filter(isResolved);
  }

  resolve(node: Node): Resolution | undefined {
    return node.kind === "reference" ? this.resolveAll(node)[0] : undefined;
  }

  /** In every module that has the declaration. `self` is not included. */
  to(declaration: Declaration): readonly ReferenceNode[] {
    const modules = this.#workspace.modulesOf(declaration.file);
    if (modules.length === 1) return this.inModule(modules[0] as Module, declaration.address);
    return [...new Set(modules.flatMap((module) => this.inModule(module, declaration.address)))];
  }

  /** The address may also name one output of a module call: `module.vpc.id`. */
  inModule(module: Module, address: string): readonly ReferenceNode[] {
    return this.#index(module).get(address) ?? NONE;
  }

  /** The `count` of a resource, data source or module call. */
  countOf({ module, declaration }: Binding): EntryNode | undefined {
    const count = module.argument(declaration, "count");
    if (declaration.kind !== "module" || !count) return count;
    // Under 0.11 this was an ordinary argument, for a variable named `count`.
    return count.isLegacy || this.#workspace.childOf({ caller: module, declaration })?.find("var.count")
      ? undefined
      : count;
  }

  readonly #index: (module: Module) => ReadonlyMap<string, ReferenceNode[]> = memoize((module) => {
    const index = new Map<string, ReferenceNode[]>();
    const add = (address: string, node: ReferenceNode): void => addToGroup(index, address, node);
    for (const file of module.files) {
      for (const node of file.nodes) {
        if (node.kind !== "reference") continue;
        const address = addressOf(node);
        if (address === undefined) continue;
        add(address, node);
        if (node.root === "module") add(`${address}.${node.steps[2]?.text ?? "*"}`, node);
      }
    }
    return index;
  });
}

function isResolved(found: Partial<Resolution>): found is Resolution {
  return found.declaration !== undefined;
}

function addressLength({ root }: ReferenceNode): number {
  return root === "data" ? 3 : 2;
}

function addressOf(reference: ReferenceNode): string | undefined {
  const { text, start, stepCount } = reference;
  const length = addressLength(reference);
  if (stepCount === length) return text;
  const last = reference.steps[length - 1];
  return last && text.slice(0, last.end - start);
}

/** `*` or digits, which pick among a resource's instances or a list's elements. */
export function isInstanceStep(step: Name | undefined): step is Name & { readonly isInstance?: true } {
  return step !== undefined && /^(?:\*|\d+)$/.test(step.text);
}

export function isReferenceTo(node: Node | undefined, ...names: string[]): boolean {
  return node?.kind === "reference" && names.includes(node.text);
}
