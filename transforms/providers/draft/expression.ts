/** Fills in the expressions that tables hold, such as `value ? "vpc" : null`, and works out what is constant in them. */

import {
  descendantsOf,
  type EntryNode,
  type Expression,
  type Fragment,
  isCall,
  joinCode,
  memoize,
  Precedence,
  parse,
  precedenceAt,
  precedenceOf,
  type ReferenceNode,
  unwrap,
} from "../../../src/edit/index.ts";
import { bound, type Constant, itemsOf, listOf, literal, mayBe, truthOf, type Value, written } from "./value.ts";

type Names = Readonly<Record<string, Value | undefined>>;

export const parseExpression: (text: string) => Expression = memoize(
  (text) => (parse("rule.tfvars", "configuration", "0.12", `x = ${text}\n`).body.entries[0] as EntryNode).value,
);

/** The expression with each of the names replaced by its value. */
export function expression(text: string, names: Names = {}): Value {
  return fill(parseExpression(text), names);
}

function fill(node: Expression, names: Names): Value {
  if (node.kind === "reference" && node.stepCount === 1 && Object.hasOwn(names, node.root))
    return names[node.root] ?? literal(null);
  if (node.kind === "parentheses") return fill(node.inner, names);
  if (node.kind === "list") return listOf(node.items.map((item) => fill(item, names)));
  const [only, second] = (isCall(node, "one") && node.args[0] && itemsOf(fill(node.args[0], names))) || [];
  if (only && !second) return only;
  const constant = constantOf(node, names);
  if (constant !== undefined) return literal(constant);
  const truth = node.kind === "conditional" ? truthOf(fill(node.condition, names)) : undefined;
  if (node.kind === "conditional" && truth !== undefined) return fill(truth ? node.whenTrue : node.whenFalse, names);
  if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) {
    const [left, right] = [fill(node.left, names), fill(node.right, names)];
    const deciding = node.operator === "||";
    if (truthOf(left) !== undefined) return truthOf(left) === deciding ? literal(deciding) : right;
    if (truthOf(right) !== undefined) return truthOf(right) === deciding ? literal(deciding) : left;
  }

  const { text } = node.file;
  const pieces: Fragment[] = [];
  let position = node.start;
  for (const hole of holesIn(node, names)) {
    const isWhole = hole.stepCount === 1;
    const value = names[hole.root] ?? literal(null);
    // A constant in a string is just more of its text.
    if (isWhole && hole.parent?.kind === "template" && /^[\w./:-]+$/.test(String(value.constant ?? ""))) {
      pieces.push(text.slice(position, hole.start - 2), String(value.constant));
      position = hole.end + 1;
      continue;
    }
    pieces.push(text.slice(position, hole.start), bound(value, isWhole ? precedenceAt(hole) : Precedence.primary));
    position = hole.start + hole.root.length;
  }
  return { code: joinCode([...pieces, text.slice(position, node.end)]), precedence: precedenceOf(node) };
}

function holesIn(node: Expression, names: Names): ReferenceNode[] {
  return descendantsOf(node)
    .filter((each) => each.kind === "reference")
    .filter(({ root }) => Object.hasOwn(names, root))
    .sort((a, b) => a.start - b.start);
}

function constantOf(node: Expression, names: Names): Constant | undefined {
  switch (node.kind) {
    case "template": {
      const parts = node.parts.map((part) =>
        part.kind === "text" ? part.value : part.expression && fill(part.expression, names).constant,
      );
      return parts.some((part) => part === undefined || part === null) ? undefined : parts.join("");
    }
    case "unary": {
      const operand = fill(node.operand, names);
      if (node.operator === "-") return typeof operand.constant === "number" ? -operand.constant : undefined;
      return truthOf(operand) === undefined ? undefined : !truthOf(operand);
    }
    case "binary": {
      const [left, right] = [fill(node.left, names), fill(node.right, names)];
      const [low, high] = [right, left].map(({ constant }) => Number(constant ?? Number.NaN)) as [number, number];
      if (node.operator === ">") return Number.isNaN(high - low) ? undefined : high > low;
      const isEqual = node.operator === "==" || node.operator === "!=" ? equality(left, right) : undefined;
      return isEqual === undefined ? undefined : isEqual === (node.operator === "==");
    }
    default:
      return written(node).constant;
  }
}

/** As a provider sees them, which reads "0" as 0 where it wants a number. */
function equality(left: Value, right: Value): boolean | undefined {
  if (right.constant === undefined) return undefined;
  if (left.constant === undefined) {
    const isNeverNull = isNeverEmpty(left) || (left.sources !== undefined && !mayBe(left, null));
    return (right.constant === null ? isNeverNull : right.constant === "" && isNeverEmpty(left)) ? false : undefined;
  }
  if (left.constant === null || right.constant === null) return left.constant === right.constant;
  return String(left.constant) === String(right.constant);
}

/** A string with some text of its own, or what identifies a resource. */
export function isNeverEmpty({ node, constant }: Value): boolean {
  if (constant !== undefined) return constant !== null && constant !== "";
  const inner = node && unwrap(node);
  if (inner?.kind === "template") return inner.parts.some((part) => part.kind === "text" && part.value !== "");
  return (
    inner !== undefined &&
    /^(?:data\.)?[a-z0-9]+_[\w-]+\.[\w-]+(?:\[[^\]]*\])?\.(?:id|arn|name|json)$/.test(inner.file.slice(inner))
  );
}
