/** How values travel between names: into variables, out of locals and outputs, across modules and states. */
import { distinct } from "../../support/collections.ts";
import { memoize } from "../../support/memoize.ts";
import type { EntryNode, Expression, Node, ReferenceNode } from "../../syntax/nodes.ts";
import { entriesNamed, entryNamed } from "../../syntax/tree.ts";
import { type Declaration, declarationAround, declarationAt } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import type { Facts } from "../facts.ts";

/** Where the value of an entry goes next. An entry that has none is an argument of a resource or the like. */
export type Destination =
  | { readonly kind: "variable"; readonly variables: readonly Declaration[] }
  | { readonly kind: "local" | "output"; readonly declaration: Declaration };

/** A reference that reads a named value, and how many of its steps only name it. */
export interface Reader {
  readonly reference: ReferenceNode;
  readonly steps: number;
}

const MODULE_META: ReadonlySet<string | undefined> = new Set(["source", "version", "providers"]);

export class Flow {
  readonly #facts: Facts;

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** The entries that give a variable a value: its default, variable files and module calls. */
  readonly inputsOf: (variable: Declaration) => readonly EntryNode[] = memoize((variable) => {
    const inputs = this.#facts.workspace.modulesOf(variable.file).flatMap((module) =>
      module
        .definitionsOf(variable)
        .flatMap(({ body }) => entriesNamed(body, "default"))
        .concat(this.#assignments(module).get(variable.name) ?? []),
    );
    return distinct(inputs);
  });

  readonly #assignments: (module: Module) => ReadonlyMap<string | undefined, EntryNode[]> = memoize((module) => {
    const { workspace } = this.#facts;
    const { files, derived } = workspace.variableFilesOf(module);
    const fromFiles = [...files, ...derived].flatMap((file) => file.body.entries);
    const fromCalls = workspace
      .callsTo(module)
      .flatMap(({ caller, declaration }) => caller.definitionsOf(declaration))
      .flatMap(({ body }) => body?.entries.filter(({ name }) => !MODULE_META.has(name)) ?? []);
    return Map.groupBy([...fromFiles, ...fromCalls], (entry) => entry.name);
  });

  destinationOf(entry: EntryNode): Destination | undefined {
    const { workspace } = this.#facts;
    if (entry.file.role === "variables") {
      return entry.parent === entry.file.body ? variablesIn(workspace.modulesOf(entry.file), entry.name) : undefined;
    }
    const declaration = declarationAt(entry.parent as Node) ?? declarationAt(entry);
    switch (declaration?.kind) {
      case "local":
        return { kind: "local", declaration };
      case "output":
        return entry.name === "value" ? { kind: "output", declaration } : undefined;
      case "variable":
        return entry.name === "default" ? variablesIn(workspace.modulesOf(entry.file), declaration.name) : undefined;
      case "module":
        return MODULE_META.has(entry.name) ? undefined : variablesIn(this.#childrenOf(declaration), entry.name);
      default:
        return undefined;
    }
  }

  /** One for each module that holds the call. */
  readonly #childrenOf: (call: Declaration) => readonly (Module | undefined)[] = memoize((declaration) => {
    const { workspace } = this.#facts;
    return workspace.modulesOf(declaration.file).map((caller) => workspace.childOf({ caller, declaration }));
  });

  /** The references that read a variable, a local or an output, in callers and through remote state too. */
  readersOf(declaration: Declaration): Reader[] {
    const { workspace, references, remoteStates } = this.#facts;
    if (declaration.kind !== "output") return references.to(declaration).map((reference) => ({ reference, steps: 2 }));
    return workspace
      .modulesOf(declaration.file)
      .flatMap((module) => [
        ...workspace
          .callsTo(module)
          .flatMap(({ caller, declaration: call }) =>
            [declaration.name, "*"]
              .flatMap((name) => references.inModule(caller, `${call.address}.${name}`))
              .map((reference) => ({ reference, steps: 3 })),
          ),
        ...remoteStates.readersOf(module, declaration.name),
      ]);
  }

  /** No module of this repository calls the one that holds the declaration. */
  isInRoot(declaration: Declaration): boolean {
    const { workspace } = this.#facts;
    return workspace.modulesOf(declaration.file).some((module) => workspace.callsTo(module).length === 0);
  }

  /**
   * The arguments of resources, providers and root outputs that the expression has a part in, nearest first.
   * `passes` says whether what an operand holds still shows in the expression around it.
   */
  *sinksOf(start: Expression, passes: (operand: Node) => boolean = () => true): Generator<EntryNode> {
    const queue = new Set<Node>([start]);
    const follow = (declaration: Declaration): void => {
      for (const { reference } of this.readersOf(declaration)) queue.add(reference);
    };
    for (const node of queue) {
      if (node.kind !== "entry" || this.#facts.slots.of(node).form === "map-entry") {
        if (node.parent && passes(node)) queue.add(node.parent);
        continue;
      }
      const destination = this.destinationOf(node);
      const holder = declarationAround(node);
      if (destination?.kind === "variable") {
        if (destination.variables.length === 0 && holder?.kind === "module") yield node;
        destination.variables.forEach(follow);
      } else if (destination) {
        if (destination.kind === "output" && this.isInRoot(destination.declaration)) yield node;
        follow(destination.declaration);
      } else if (holder?.type === "template_file" && holder.kind === "data" && node.name !== "count") follow(holder);
      else yield node;
    }
  }

  /** For a finding: `aws_instance.web (user_data)`. A resource is named before an output. */
  describeSink(start: Expression, passes?: (operand: Node) => boolean): string | undefined {
    let nearest: EntryNode | undefined;
    for (const sink of this.sinksOf(start, passes)) {
      if (declarationAround(sink)?.kind === "resource") return describeArgument(sink);
      nearest ??= sink;
    }
    return nearest && describeArgument(nearest);
  }
}

function variablesIn(modules: readonly (Module | undefined)[], name: string | undefined): Destination {
  const variables: Declaration[] = [];
  for (const module of modules) {
    const variable = module?.variableNamed(name);
    if (variable) variables.push(variable);
  }
  return { kind: "variable", variables: distinct(variables) };
}

export function describeArgument(entry: EntryNode): string {
  const holder = declarationAround(entry);
  if (holder?.kind === "local") return holder.address;
  return holder?.kind === "output" ? `the output ${holder.name}` : `${holder?.address} (${entry.name})`;
}

export function valueEntryOf(declaration: Declaration, module: Module): EntryNode | undefined {
  if (declaration.kind === "local") return module.definitionsOf(declaration).at(-1)?.entry;
  return module.argument(declaration, "value") ?? entryNamed(declaration.body, "value");
}
