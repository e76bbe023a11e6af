import { isAscii, letterPattern } from "../support/letters.ts";
import type { CallNode, EntryNode, Expression, Node, ObjectNode, TemplateNode } from "./nodes.ts";
import { partition } from "./source-file.ts";

const IDENTIFIER = letterPattern(String.raw`^[\p{L}_][\p{L}\p{N}\p{M}_-]*$`);
const NONE: readonly Node[] = [];
const NO_ENTRIES: readonly EntryNode[] = [];

export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "entry":
      return [node.key, node.value];
    case "object":
      return node.entries;
    case "list":
      return node.items;
    case "call":
      return node.args;
    case "template":
      if (node.lone) return [node.lone];
      return node.literal === undefined ? interpolatedIn(node) : NONE;
    case "attribute":
      return [node.target];
    case "index":
      return [node.target, node.key];
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "parentheses":
      return [node.inner];
    case "for":
      return [node.collection, node.key, node.value, node.condition].filter((child) => child !== undefined);
    default:
      return NONE;
  }
}

function interpolatedIn({ parts }: TemplateNode): Expression[] {
  const expressions: Expression[] = [];
  for (const part of parts) if (part.kind !== "text" && part.expression) expressions.push(part.expression);
  return expressions;
}

/** The node and everything below it, parents first. */
export function descendantsOf(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of childrenOf(node)) descendantsOf(child, found);
  return found;
}

export function isWithin(node: Node | undefined, ancestor: Node): boolean {
  for (let current = node; current; current = current.parent) if (current === ancestor) return true;
  return false;
}

/** The innermost argument or map entry around the node. */
export function entryAround(node: Node): EntryNode | undefined {
  let current = node.parent;
  while (current && current.kind !== "entry") current = current.parent;
  return current;
}

/** The `x` of `"${x}"`. */
export function loneInterpolation(node: Node): Expression | undefined {
  return node.kind === "template" ? node.lone : undefined;
}

/** The expression itself, without `"${…}"` and parentheses around it. */
export function unwrap(node: Expression): Expression {
  const inner = node.kind === "parentheses" ? node.inner : loneInterpolation(node);
  return inner ? unwrap(inner) : node;
}

/** The opposite of `unwrap`: the node with all the `"${…}"` and parentheses around it. */
export function outermost(node: Expression): Expression {
  const { parent } = node;
  const isWrapper = parent?.kind === "parentheses" || (parent?.kind === "template" && parent.lone === node);
  return isWrapper ? outermost(parent) : node;
}

/** The value of a string that has no interpolation. */
export function literalText(node: Node | undefined): string | undefined {
  return node?.kind === "template" ? node.literal : undefined;
}

export function isCall(node: Node | undefined, ...names: string[]): node is CallNode & { readonly isCall?: true } {
  return node?.kind === "call" && names.includes(node.name.text);
}

/** The call that takes this expression as an argument, and at which position. */
export function callAround(node: Expression): { readonly call: CallNode; readonly position: number } | undefined {
  const argument = outermost(node);
  const call = argument.parent;
  return call?.kind === "call" ? { call, position: positionAmong(call.args, argument) } : undefined;
}

/** `indexOf` by binary search, for siblings that may number many thousands. */
export function positionAmong(siblings: readonly Node[], node: Node): number {
  return partition(siblings, ({ start }) => start < node.start);
}

/** The last entry of that name, which is the one that 0.11 keeps. */
export function entryNamed(body: ObjectNode | undefined, name: string): EntryNode | undefined {
  const entries = body?.entries ?? NO_ENTRIES;
  for (let index = entries.length - 1; index >= 0; index--) if (entries[index]?.name === name) return entries[index];
  return undefined;
}

export function entriesNamed(body: ObjectNode | undefined, name: string): readonly EntryNode[] {
  const found: EntryNode[] = [];
  for (const entry of body?.entries ?? NO_ENTRIES) if (entry.name === name) found.push(entry);
  return found;
}

/** The object of `k { }`, `k = { }` or `k = [{ }]`, which 0.11 does not tell apart. */
export function bodiesOf(value: Expression): ObjectNode[] {
  if (value.kind === "object") return [value];
  return value.kind === "list" ? value.items.filter((item) => item.kind === "object") : [];
}

export function isInsideInterpolation(node: Node): boolean {
  for (let current = node.parent; current; current = current.parent) if (current.kind === "template") return true;
  return false;
}

export function isIdentifier(text: string): boolean {
  return IDENTIFIER(isAscii(text)).test(text);
}
