/** What a destroy-time provisioner reads from outside its resource, and which of that the resource stores itself. */

import { staticText } from "../analysis/names/providers.ts";
import { isInstanceStep } from "../analysis/names/references.ts";
import { Type } from "../analysis/values/value.ts";
import type { Expression, Node, ObjectNode, ReferenceNode } from "../syntax/nodes.ts";
import { accessor } from "../syntax/quoting.ts";
import { bodiesOf, childrenOf, descendantsOf, entryNamed, isWithin, outermost, unwrap } from "../syntax/tree.ts";
import { blocksNamed, type Declaration, declarationAround } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Analysis } from "./analysis.ts";

export interface OutsideReads {
  /** Expressions whose value can be had from `self`, with the way to it. */
  readonly replaced: ReadonlyMap<Expression, string>;
  readonly left: readonly ReferenceNode[];
}

/** Providers store a hash or a normal form of these, and not the text that they were given. */
const ALTERED = /user_?data|custom_data|policy|password|secret|key|content|body|json|script|definition/;

export function outsideReadsOf(resource: Declaration, module: Module, analysis: Analysis): OutsideReads {
  const blocks = destroyTimeBlocks(resource);
  const stored = blocks.length > 0 ? storedValues(resource, module, analysis) : new Map<string, string>();
  const replaced = new Map<Expression, string>();
  const left: ReferenceNode[] = [];
  const isOutside = (node: Node): boolean => readsOutside(node, analysis);
  const visit = (node: Node): void => {
    if (!descendantsOf(node).some(isOutside)) return;
    const self = node.kind !== "entry" && unwrap(node) === node && selfFor(node, resource, stored, analysis);
    if (self) replaced.set(node, self);
    else if (node.kind === "reference") left.push(node);
    else childrenOf(node).forEach(visit);
  };
  blocks.forEach(visit);
  return { replaced, left };
}

/** `replaced`: this run puts `self` in its place. `left`: it stays, for a person to decide. */
export function destroyTimeFateOf(
  reference: ReferenceNode,
  module: Module,
  analysis: Analysis,
): "replaced" | "left" | undefined {
  const holder = declarationAround(reference);
  if (!holder || !destroyTimeBlocks(holder).some((body) => isWithin(reference, body))) return undefined;
  const { replaced, left } = outsideReadsOf(holder, module, analysis);
  const isMade = [...replaced.keys()].every((node) => analysis.scope.mayChange("destroy-provisioners", node));
  return isMade && !left.includes(reference) ? "replaced" : "left";
}

/** The blocks that are evaluated as the resource is destroyed: such provisioners, and the connection that they inherit. */
function destroyTimeBlocks({ kind, body }: Declaration): ObjectNode[] {
  const provisioners = (kind === "resource" ? blocksNamed(body, "provisioner", 1) : []).filter((provisioner) => {
    const when = entryNamed(provisioner.body, "when");
    return when && staticText(when.value) === "destroy";
  });
  const connections = provisioners.length > 0 ? blocksNamed(body, "connection") : [];
  return [...provisioners, ...connections].map((block) => block.body);
}

function readsOutside(node: Node, analysis: Analysis): boolean {
  if (node.kind !== "reference" || node.root === "self") return false;
  return (
    analysis.references.resolve(node) !== undefined ||
    /^(?:var|local|module|data)\.|^each\.value/.test(node.file.slice(node))
  );
}

/** The way to each value from `self`, by the text of the expression that gives it. */
function storedValues(resource: Declaration, module: Module, analysis: Analysis): Map<string, string> {
  const stored = new Map<string, string>();
  const isIgnored = (name: string): boolean =>
    blocksNamed(resource.body, "lifecycle").some(({ body }) =>
      new RegExp(`\\b${name}\\b|"\\*"|\\ball\\b`).test(body.file.slice(body)),
    );
  const add = (value: Expression, path: string): void => {
    const text = value.file.slice(unwrap(value));
    if (!stored.has(text)) stored.set(text, path);
  };
  for (const [name, field] of analysis.slots.schemaOf(resource)?.fields ?? []) {
    const entry = module.argument(resource, name);
    if (!entry || isIgnored(name)) continue;
    if (field.type === "string" && !field.isSensitive && !ALTERED.test(name)) add(entry.value, `self.${name}`);
    if (field.type !== "map") continue;
    for (const { name: key, value } of bodiesOf(entry.value).flatMap(({ entries }) => entries)) {
      if (key !== undefined) add(value, `self.${name}${accessor(key)}`);
    }
  }
  return stored;
}

function selfFor(
  node: Expression,
  resource: Declaration,
  stored: ReadonlyMap<string, string>,
  analysis: Analysis,
): string | undefined {
  const own = analysis.references.resolve(node);
  if (own?.declaration === resource && own.rest.length === 1 && !isInstanceStep(own.rest[0]))
    return `self.${own.rest[0]?.text}`;
  // What is stored is a string, which an operation on a number or a bool could tell.
  const around = outermost(node).parent?.kind;
  const takesString = around === "template" || around === "entry" || analysis.before.of(node).types === Type.string;
  return takesString ? stored.get(node.file.slice(node)) : undefined;
}
