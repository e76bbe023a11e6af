/** What a `count` allows. */
import type { EntryNode, Expression } from "../../syntax/nodes.ts";
import { unwrap } from "../../syntax/tree.ts";
import { constantText } from "../legacy/legacy-types.ts";

/** For some value of the variables, in sight or not. */
export function mayBeZero(count: EntryNode): boolean {
  return branchesOf(count.value).some((branch) => !(Number(constantText(branch)) > 0));
}

/** The expressions that a chain of conditionals chooses among. */
export function branchesOf(expression: Expression): Expression[] {
  const node = unwrap(expression);
  return node.kind === "conditional" ? [...branchesOf(node.whenTrue), ...branchesOf(node.whenFalse)] : [node];
}
