/** Works out the tests with which modules switch a setting on, once a call's arguments stand in for the variables. */

import { type Expression, unwrap } from "../../../src/edit/index.ts";
import { type Constant, type Value, written } from "../../providers/draft/value.ts";

type Holes = Readonly<Record<string, Value>>;

/** Of a list or a map, only the size is kept. */
type Known = Constant | { readonly size: number };

export function fold(expression: Expression, holes: Holes): Known | undefined {
  const node = unwrap(expression);
  const of = (inner: Expression | undefined): Known | undefined => inner && fold(inner, holes);
  switch (node.kind) {
    case "reference": {
      const hole = Object.hasOwn(holes, node.text) ? holes[node.text] : undefined;
      return hole?.node ? fold(hole.node, {}) : hole?.constant;
    }
    case "list":
      return { size: node.items.length };
    case "object":
      return { size: node.entries.length };
    case "conditional": {
      const test = of(node.condition);
      return typeof test === "boolean" ? of(test ? node.whenTrue : node.whenFalse) : undefined;
    }
    case "binary":
      return operate(node.operator, of(node.left), of(node.right));
    case "call": {
      const [first, second] = node.args.map((argument) => unwrap(argument));
      // Modules that also take JSON text write try(jsondecode(x), x), and decoding a collection fails.
      const isDecoded =
        first?.kind === "call" && first.name.text === "jsondecode" && sizeOf(of(first.args[0])) !== undefined;
      if (node.name.text === "try") return isDecoded ? of(second) : undefined;
      const size = sizeOf(of(first));
      return size === undefined ? undefined : { length: size, keys: { size } }[node.name.text];
    }
    default:
      return written(node).constant;
  }
}

function sizeOf(known: Known | undefined): number | undefined {
  return typeof known === "object" ? known?.size : undefined;
}

function operate(operator: string, left: Known | undefined, right: Known | undefined): Known | undefined {
  if (operator === "&&" && (left === false || right === false)) return false;
  if (operator === "||" && (left === true || right === true)) return true;
  if (left === undefined || right === undefined) return undefined;
  // A variable's type may have converted one side, so only null is known to differ from another type.
  if (left === null || right === null) return { "==": left === right, "!=": left !== right }[operator];
  if (typeof left !== typeof right || typeof left === "object") return undefined;
  const results = {
    "==": left === right,
    "!=": left !== right,
    ">": left > right,
    "&&": left === true,
    "||": left === true,
  };
  return results[operator as keyof typeof results];
}
