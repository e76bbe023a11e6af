/** What a `count` allows. */
import type { EntryNode, Expression } from "../../syntax/nodes.ts";
import { isCall, unwrap } from "../../syntax/tree.ts";
import type { Facts } from "../facts.ts";
import { constantText } from "../legacy/legacy-types.ts";
import { localValueOf } from "./constants.ts";
import { fingerprint } from "./fingerprint.ts";
import type { Binding } from "./references.ts";

/** Locals may form a cycle. */
const MAX_LOCALS = 8;

/** For some value of the variables, in sight or not. */
export function mayBeZero(count: EntryNode): boolean {
  return branchesOf(count.value).some((branch) => !(Number(constantText(branch)) > 0));
}

/** The expressions that a chain of conditionals chooses among. */
export function branchesOf(expression: Expression): Expression[] {
  const node = unwrap(expression);
  return node.kind === "conditional" ? [...branchesOf(node.whenTrue), ...branchesOf(node.whenFalse)] : [node];
}

export interface Switch {
  readonly condition: Expression;
  /** The count is 1 while the condition holds, and not while it does not. */
  readonly isOnIfTrue: boolean;
}

/** The parts of `on ? 1 : 0` or `off ? 0 : 1`. */
export function switchOf(count: EntryNode): Switch | undefined {
  const node = unwrap(count.value);
  if (node.kind !== "conditional") return undefined;
  const branches = [node.whenTrue, node.whenFalse].map(constantText).join();
  return branches === "1,0" || branches === "0,1"
    ? { condition: node.condition, isOnIfTrue: branches === "1,0" }
    : undefined;
}

/** Whatever the variables are, the reader has no more instances than the block that it reads. */
export function hasNoMoreInstances(reader: Binding, read: Binding, facts: Facts): boolean {
  const [own, other] = [facts.references.countOf(reader), facts.references.countOf(read)];
  if (!own || !other) return false;
  const resolved = (expression: Expression, depth = 0): Expression => {
    const value = depth < MAX_LOCALS && localValueOf(unwrap(expression), facts);
    return value ? resolved(value, depth + 1) : unwrap(expression);
  };
  const conditionsOf = (expression: Expression): string[] => {
    const node = unwrap(expression);
    const isBoth = node.kind === "binary" && node.operator === "&&";
    return isBoth ? [...conditionsOf(node.left), ...conditionsOf(node.right)] : [fingerprint(node)];
  };
  const countsRead = (node: Expression): boolean => {
    const named = facts.references.resolve(isCall(node, "length") && node.args[0] ? unwrap(node.args[0]) : node);
    return named?.declaration === read.declaration && named.rest[0]?.text === (node.kind === "call" ? "*" : "count");
  };
  const isAtMost = (small: Expression, large: Expression, holding: readonly string[], depth = 0): boolean => {
    const [a, b] = [resolved(small), resolved(large)];
    if (constantText(a) === "0" || fingerprint(a) === fingerprint(b) || countsRead(a)) return true;
    if (depth > MAX_LOCALS) return false;
    if (a.kind === "conditional") {
      return (
        isAtMost(a.whenTrue, b, [...holding, ...conditionsOf(a.condition)], depth + 1) &&
        isAtMost(a.whenFalse, b, holding, depth + 1)
      );
    }
    const isChosen = b.kind === "conditional" && conditionsOf(b.condition).every((each) => holding.includes(each));
    return isChosen ? isAtMost(a, b.whenTrue, holding, depth + 1) : Number(constantText(a)) <= Number(constantText(b));
  };
  return isAtMost(own.value, other.value, []);
}
