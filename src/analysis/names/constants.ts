/** What later engines work out while they validate, which is before they know any variable, resource or count. */
import { isIP } from "node:net";
import type { Expression, Node } from "../../syntax/nodes.ts";
import { childrenOf, isCall, unwrap } from "../../syntax/tree.ts";
import type { Module } from "../../workspace/module.ts";
import type { Facts } from "../facts.ts";
import { constantText, isArithmetic } from "../legacy/legacy-types.ts";
import { BYTE_READERS } from "../values/file-contents.ts";
import { filesNamedBy } from "../values/file-paths.ts";
import { valueEntryOf } from "../values/flow.ts";
import { has, isFullyKnown, isOnly, SCALAR, Trait, Type } from "../values/value.ts";

/** The expression that gives a local its value, if the node is just the name of one. */
export function localValueOf(node: Node, { references }: Facts): Expression | undefined {
  const named = references.resolve(node);
  if (named?.declaration.kind !== "local" || named.rest.length > 0) return undefined;
  return valueEntryOf(named.declaration, named.module)?.value;
}

/** The references in the expression and in the locals that it reads, but for those to locals. */
export function* referencesBehind(start: Expression, facts: Facts): Generator<string> {
  const queue = new Set<Node>([start]);
  for (const node of queue) {
    const value = localValueOf(node, facts);
    if (value) queue.add(value);
    else if (node.kind === "reference") yield node.text;
    else for (const child of childrenOf(node)) queue.add(child);
  }
}

export function readsFile(node: Node): boolean {
  return isCall(node, "file", ...BYTE_READERS.values());
}

/** The outermost expressions within the node that fail whatever the variables are. */
export function constantFailuresIn(node: Node, module: Module, facts: Facts): Expression[] {
  if (node.kind === "entry" && node.name !== undefined) return constantFailuresIn(node.value, module, facts);
  const isFailure =
    (node.kind === "call" || node.kind === "index" || node.kind === "binary") &&
    node.isLegacy &&
    referencesBehind(node, facts).every((text) => text.startsWith("path.")) &&
    fails(node, module, facts);
  if (isFailure) return [node];
  // `sha1(file(…))` becomes one call.
  const within = childrenOf(node).flatMap((child) => constantFailuresIn(child, module, facts));
  const isMerged =
    node.kind === "call" && BYTE_READERS.has(node.name.text) && node.args[0] && within[0] === unwrap(node.args[0]);
  return isMerged ? [node] : within;
}

function fails(node: Expression, module: Module, facts: Facts): boolean {
  const textOf = (each: Expression | undefined): string | undefined => {
    const value = each && facts.before.of(each);
    return value && isOnly(value, SCALAR) && isFullyKnown(value) ? value.texts[0] : undefined;
  };
  const lacks = (container: Expression, key: Expression): boolean => {
    const map = facts.before.of(container);
    const name = textOf(key);
    if (!isOnly(map, Type.map)) return Number(name) >= (lengthOf(container, facts) ?? Number.NaN);
    return name !== undefined && !map.fields?.has(name) && !has(map, Trait.otherKeys);
  };
  if (node.kind === "index") return lacks(node.target, node.key);
  if (node.kind === "binary") return isArithmetic(node) && [node.left, node.right].some((side) => textOf(side) === "");
  if (node.kind !== "call") return false;
  const [first, second, third] = node.args;
  if (!first) return false;
  if (readsFile(node)) return filesNamedBy(first, module, facts)?.length === 0;
  switch (node.name.text) {
    case "element":
    case "index":
      return lengthOf(first, facts) === 0;
    case "lookup":
      return second !== undefined && !third && lacks(first, second);
    case "slice":
      return Number(textOf(third)) > (lengthOf(first, facts) ?? Number.NaN);
    case "cidrhost":
    case "cidrnetmask":
    case "cidrsubnet":
      return isIP(textOf(first)?.split("/")[0] ?? "::") === 0;
    default:
      return false;
  }
}

/** Absent where it is not evident. */
function lengthOf(list: Expression, facts: Facts, seen: ReadonlySet<Node> = new Set()): number | undefined {
  const node = unwrap(list);
  const value = localValueOf(node, facts);
  if (value) return seen.has(value) ? undefined : lengthOf(value, facts, new Set(seen).add(value));
  if (node.kind === "list" || isCall(node, "list")) {
    const items = childrenOf(node) as Expression[];
    return items.every((item) => facts.shapes.knownShapeOf(item) === "string") ? items.length : undefined;
  }
  if (isCall(node, "split") && node.args[0] && node.args[1]) {
    const [separator, text] = [constantText(node.args[0]), facts.before.of(node.args[1]).texts[0]];
    return separator ? text?.split(separator).length : undefined;
  }
  const isEmpty = (each: Expression): boolean => lengthOf(each, facts, seen) === 0;
  return isCall(node, "concat", "compact", "distinct", "sort", "flatten") && node.args.every(isEmpty) ? 0 : undefined;
}
