/** How tightly expressions bind, so that a rewrite gets parentheses exactly where it needs them. */
import type { Expression, Node } from "../syntax/nodes.ts";
import { childrenOf, loneInterpolation } from "../syntax/tree.ts";

export const Precedence = {
  conditional: 1,
  or: 2,
  and: 3,
  equality: 4,
  comparison: 5,
  sum: 6,
  product: 7,
  unary: 8,
  primary: 9,
} as const;

const OPERATORS: Readonly<Record<string, number>> = {
  "||": Precedence.or,
  "&&": Precedence.and,
  "==": Precedence.equality,
  "!=": Precedence.equality,
  "+": Precedence.sum,
  "-": Precedence.sum,
  "*": Precedence.product,
  "/": Precedence.product,
  "%": Precedence.product,
};

export function precedenceOf(node: Node): number {
  if (node.kind === "binary") return OPERATORS[node.operator] ?? Precedence.comparison;
  if (node.kind === "conditional") return Precedence.conditional;
  return node.kind === "unary" ? Precedence.unary : Precedence.primary;
}

/** The loosest expression that can stand where the node stands. */
export function precedenceAt(node: Node): number {
  const { parent } = node;
  switch (parent?.kind) {
    case "binary":
      return precedenceOf(parent) + (node === parent.left ? 0 : 1);
    case "unary":
      return Precedence.unary;
    // A conditional in a branch is legal without parentheses, but hard to read unless its author wrote it so.
    case "conditional":
      return node.kind === "conditional" ? Precedence.conditional : Precedence.or;
    case "index":
    case "attribute":
      return node === parent.target ? Precedence.primary : 0;
    default:
      return 0;
  }
}

/** It has a line break outside all brackets, which would end an argument. */
export function breaksLine(node: Expression): boolean {
  const lone = loneInterpolation(node);
  if (lone) return breaksLine(lone);
  const hasBreak = (start: number, end: number): boolean => node.file.text.slice(start, end).includes("\n");
  if (node.kind === "index") return hasBreak(node.target.end, node.file.text.indexOf("[", node.target.end));
  if (node.kind !== "binary" && node.kind !== "conditional" && node.kind !== "unary") return false;
  let end = node.start;
  return (childrenOf(node) as Expression[]).some((child) => {
    const gapStart = end;
    end = child.end;
    return hasBreak(gapStart, child.start) || breaksLine(child);
  });
}
