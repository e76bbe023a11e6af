/** Which providers a module uses, and what its code says about their sources and versions. */

import { addToGroup, distinct } from "../../support/collections.ts";
import { memoizeWeakly } from "../../support/memoize.ts";
import type { EntryNode, Expression } from "../../syntax/nodes.ts";
import { bodiesOf, entryNamed, literalText, unwrap } from "../../syntax/tree.ts";
import { blocksNamed, type Declaration, type LabelledBlock } from "../../workspace/declarations.ts";
import { isOverrideFile } from "../../workspace/file-names.ts";
import type { Module } from "../../workspace/module.ts";
import { namespaceOf } from "./provider-registry.ts";

/** An address as a meta-argument gives it, quoted or not. */
export function staticText(node: Expression): string | undefined {
  const inner = unwrap(node);
  return inner.kind === "reference" ? inner.file.slice(inner) : inner.kind === "word" ? inner.text : literalText(inner);
}

function localName(provider: Expression): string[] {
  return staticText(provider)?.split(".", 1) ?? [];
}

function providersNamedBy(module: Module, declaration: Declaration): string[] {
  switch (declaration.kind) {
    case "provider":
      return declaration.name.split(".", 1);
    case "module":
      return blocksNamed(declaration.body, "providers").flatMap(({ body }) =>
        body.entries.flatMap(({ value }) => localName(value)),
      );
    case "resource":
    case "data": {
      const chosen = module.argument(declaration, "provider");
      return chosen ? localName(chosen.value) : declaration.type.split("_", 1);
    }
    default:
      return [];
  }
}

/** By local name, in order, each with the blocks that use it. The built-in `terraform` provider is left out. */
export const providersUsedBy: (module: Module) => ReadonlyMap<string, readonly Declaration[]> = memoizeWeakly(
  (module) => {
    const users = new Map<string, Declaration[]>();
    for (const declaration of module.declarations) {
      for (const name of providersNamedBy(module, declaration)) {
        if (name && name !== "terraform") addToGroup(users, name, declaration);
      }
    }
    return new Map([...users].sort(([a], [b]) => (a < b ? -1 : 1)));
  },
);

export const requirementBlocks: (module: Module) => readonly LabelledBlock[] = memoizeWeakly((module: Module) =>
  module.ofKind("terraform").flatMap(({ body }) => blocksNamed(body, "required_providers")),
);

/** Those that it uses, and those that it only pins for the modules below it. */
export function providersNamedIn(module: Module): string[] {
  const required = requirementBlocks(module).flatMap(({ body }) => body.entries.flatMap(({ name }) => name ?? []));
  return distinct([...providersUsedBy(module).keys(), ...required]);
}

/** The provider's entry in `required_providers`. An override file's comes last, and wins. */
export function requirementOf(module: Module, provider: string): EntryNode | undefined {
  return requirementsOf(module, provider).at(-1);
}

/** Until 0.13 a module could have several such blocks, whose constraints added up. */
export function requirementsOf(module: Module, provider: string): EntryNode[] {
  const entries = requirementBlocks(module).flatMap(({ body }) => entryNamed(body, provider) ?? []);
  return entries.some(({ file }) => isOverrideFile(file.path)) ? entries.slice(-1) : entries;
}

/** The `source` or `version` of a requirement, whose short form is only a version. */
export function requirementPart(requirement: EntryNode | undefined, key: "source" | "version"): Expression | undefined {
  const [body] = requirement ? bodiesOf(requirement.value) : [];
  return body ? entryNamed(body, key)?.value : key === "version" ? requirement?.value : undefined;
}

/** The source of a provider that is published under a known namespace. */
export function knownSource(provider: string): string | undefined {
  const namespace = namespaceOf(provider);
  return namespace && `${namespace}/${provider}`;
}

/** The same address, with the namespace corrected where it says `hashicorp` for someone else's provider. */
export function correctedSource(source: string): string {
  const [, host = "", name = ""] =
    /^(registry\.(?:terraform\.io|opentofu\.org)\/)?hashicorp\/([\w-]+)$/.exec(source) ?? [];
  const known = knownSource(name);
  return known ? host + known : source;
}

/** The source that the provider has in the migrated module. Absent where it is not known. */
export function sourceOf(module: Module, provider: string): string | undefined {
  const stated = literalText(requirementPart(requirementOf(module, provider), "source"));
  return stated === undefined ? knownSource(provider) : correctedSource(stated);
}

/** Every version constraint on the provider in this module. */
export function pinsOf(module: Module, provider: string): Expression[] {
  const inBlocks = module
    .ofKind("provider")
    .filter(({ name }) => name.split(".")[0] === provider)
    .map(({ body }) => entryNamed(body, "version")?.value);
  const required = requirementsOf(module, provider).map((entry) => requirementPart(entry, "version"));
  return [...required, ...inBlocks].filter((pin) => pin !== undefined);
}
