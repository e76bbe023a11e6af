/** The possible values of operators and conditionals. */
import type { BinaryNode, ConditionalNode, Expression, UnaryNode } from "../../syntax/nodes.ts";
import {
  decimalText,
  isArithmetic,
  legacyBoolean,
  legacyFloatText,
  legacyInteger,
  legacyTypeOf,
} from "../legacy/legacy-types.ts";
import type { LegacyType } from "./functions.ts";
import {
  combine,
  inheritedTraits,
  isOnly,
  SCALAR,
  scalar,
  Trait,
  Type,
  union,
  type Value,
  withTraits,
  withTypes,
} from "./value.ts";

export function anyBool(operands: readonly Value[]): Value {
  return scalar(Type.bool, ["true", "false"], inheritedTraits(operands) & Trait.sensitive);
}

/** Folds a numeric operation. Under 0.11 an int operation cuts each operand and the result toward zero. */
export function numeric(
  node: Expression,
  operands: readonly Value[],
  compute: (numbers: number[]) => number,
  takes?: LegacyType,
): Value {
  const type = node.isLegacy ? legacyTypeOf(node) : undefined;
  const read = (text: string): number => {
    const whole = (takes ?? type) === "int" ? legacyInteger(text) : Number.NaN;
    if (text === "" || !Number.isNaN(whole)) return whole;
    return (takes ?? type) === "int" ? Math.trunc(Number(text)) : Number(text);
  };
  return combine(Type.number, operands, (texts) => {
    const result = compute(texts.map(read));
    if (!Number.isFinite(result)) return undefined;
    return type === "float" ? legacyFloatText(result) : decimalText(type === "int" ? Math.trunc(result) : result);
  });
}

export function evaluateUnary(node: UnaryNode, operand: Value): Value {
  return node.operator === "!" ? anyBool([operand]) : numeric(node, [operand], ([value = 0]) => 0 - value);
}

const OPERATIONS: Readonly<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

export function evaluateBinary(node: BinaryNode, left: Value, right: Value): Value {
  if (!isArithmetic(node)) return anyBool([left, right]);
  return numeric(node, [left, right], ([a = 0, b = 0]) => OPERATIONS[node.operator]?.(a, b) ?? Number.NaN);
}

export function evaluateConditional(node: ConditionalNode, condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const both = withTraits(union([whenTrue, whenFalse]), condition.traits & Trait.sensitive);
  const type = node.isLegacy ? legacyTypeOf(node) : "string";
  if (type === "string") {
    // Later engines turn both branches into strings if either is one.
    const isString =
      isOnly(both, SCALAR) &&
      whenTrue.types !== whenFalse.types &&
      [whenTrue, whenFalse].some(({ types }) => types === Type.string);
    const isMixed =
      isOnly(both, SCALAR) && whenTrue.types !== whenFalse.types && whenTrue.types !== 0 && whenFalse.types !== 0;
    return isString ? withTypes(both, Type.string) : isMixed ? withTypes(both, both.types | Type.string) : both;
  }
  const converted =
    type === "bool"
      ? combine(Type.bool, [both], ([text = ""]) => legacyBoolean(text)?.toString())
      : numeric(node, [both], ([value = 0]) => value);
  // A string branch is converted only where that shows, so the result may still be a string.
  const isConverted = (branch: Value): boolean =>
    isOnly(branch, type === "bool" ? Type.bool | Type.number : Type.number | Type.bool);
  return isConverted(whenTrue) && isConverted(whenFalse)
    ? converted
    : withTypes(converted, converted.types | Type.string);
}
