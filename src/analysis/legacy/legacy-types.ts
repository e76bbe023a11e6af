/**
 * 0.11's types, which follow from the syntax alone: whatever has a name is a string, a list or a map, and all three
 * count as "string" here. Int, float and bool exist only within one interpolation.
 */
import type { BinaryNode, ConditionalNode, Expression, Node } from "../../syntax/nodes.ts";
import { callAround, literalText, positionAmong, unwrap } from "../../syntax/tree.ts";
import { isLegacyType, type LegacyType, parameterOf, signatureOf } from "../values/functions.ts";

const ARITHMETIC: ReadonlySet<string> = new Set(["+", "-", "*", "/", "%"]);

export function isArithmetic(node: BinaryNode): boolean {
  return ARITHMETIC.has(node.operator);
}

export function isEquality(node: Node | undefined): node is BinaryNode & { readonly operator: "==" | "!=" } {
  return node?.kind === "binary" && (node.operator === "==" || node.operator === "!=");
}

/** A number or bool outside any interpolation, which 0.11 turned into a string at once. */
export function isBareLiteral(node: Expression): boolean {
  return (
    (node.kind === "number" || node.kind === "bool") && (node.parent?.kind === "entry" || node.parent?.kind === "list")
  );
}

/** A boolean that 0.11 spelled "1" or "0": an unquoted one, or any that `map()` was given. */
export function isFlag(node: Expression): boolean {
  if (!node.isLegacy) return false;
  if (isBareLiteral(node)) return node.kind === "bool";
  if (node.kind === "parentheses" || legacyTypeOf(node) !== "bool") return false;
  const { call, position = 0 } = callAround(node) ?? {};
  return call?.name.text === "map" && position % 2 === 1 && legacyTypeOf(call.args[position] as Expression) === "bool";
}

const operationTypes = new WeakMap<Expression, LegacyType>();

export function legacyTypeOf(node: Expression): LegacyType {
  switch (node.kind) {
    case "number":
      return isBareLiteral(node) ? "string" : node.isFloat ? "float" : "int";
    case "bool":
      return isBareLiteral(node) ? "string" : "bool";
    case "parentheses":
      return legacyTypeOf(node.inner);
    case "unary":
      return node.operator === "!" ? "bool" : numericType(node.operand);
    case "binary":
    case "conditional": {
      let type = operationTypes.get(node);
      if (!type) {
        type =
          node.kind === "conditional"
            ? branchType(node)
            : isArithmetic(node)
              ? numericType(node.left, node.right)
              : "bool";
        operationTypes.set(node, type);
      }
      return type;
    }
    case "call": {
      const result = signatureOf(node.name.text)?.result;
      return isLegacyType(result) ? result : "string";
    }
    case "reference":
      return node.root === "count" || isCountAttribute(node) ? "int" : "string";
    default:
      return "string";
  }
}

/** `aws_instance.web.count` */
export function isCountAttribute(node: Expression): boolean {
  if (node.kind !== "reference") return false;
  const { root } = node;
  return (
    node.stepCount === (root === "data" ? 4 : 3) &&
    root !== "module" &&
    root !== "local" &&
    root !== "var" &&
    root !== "self" &&
    node.text.endsWith(".count")
  );
}

function numericType(...operands: Expression[]): LegacyType {
  return operands.some((operand) => legacyTypeOf(operand) === "float") ? "float" : "int";
}

function branchType({ whenTrue, whenFalse }: ConditionalNode): LegacyType {
  const first = legacyTypeOf(whenTrue);
  return first === "string" ? legacyTypeOf(whenFalse) : first;
}

/** The type to which 0.11 converted this operand or argument, if it converted it at all. */
export function legacyTypeWanted(node: Expression): LegacyType | undefined {
  const { parent } = node;
  switch (parent?.kind) {
    case "template":
      return "string";
    case "unary":
      return legacyTypeOf(parent);
    case "binary":
      if (isEquality(parent)) return legacyTypeOf(parent.left);
      return parent.operator === "&&" || parent.operator === "||" ? "bool" : numericType(parent.left, parent.right);
    case "conditional":
      return node === parent.condition ? "bool" : legacyTypeOf(parent);
    case "call": {
      const position = positionAmong(parent.args, node);
      const parameter =
        parent.name.text === "lookup" && position === 2 ? "string" : parameterOf(parent.name.text, position);
      return isLegacyType(parameter) ? parameter : undefined;
    }
    default:
      return undefined;
  }
}

/** How 0.11 spelled a literal, or a negated one, as a string. */
export function constantText(expression: Expression): string | undefined {
  const node = unwrap(expression);
  if (node.kind === "bool") return isFlag(node) ? String(Number(node.value)) : String(node.value);
  if (node.kind === "number") {
    if (!node.isFloat && !Number.isSafeInteger(node.value) && /^-?[1-9]\d*$/.test(node.file.slice(node)))
      return node.file.slice(node);
    return node.isLegacy && legacyTypeOf(node) === "float" ? legacyFloatText(node.value) : decimalText(node.value);
  }
  if (node.kind === "unary" && node.operator === "-" && node.operand.kind === "number" && node.operand.value !== 0) {
    return `-${constantText(node.operand)}`;
  }
  return literalText(node);
}

/** `length(x) > 0` and its kin give the same answer however the string is counted. */
export function isEmptinessTest({ parent }: Expression): boolean {
  return parent?.kind === "binary" && /^(?:[=!]=|>)$/.test(parent.operator) && constantText(parent.right) === "0";
}

/** Plain digits, as later engines print every number. */
export function decimalText(value: number): string {
  const [, sign, digits, fraction = "", power] = /^(-?)(\d)(?:\.(\d+))?e([-+]\d+)$/.exec(String(value)) ?? [];
  if (power === undefined) return String(value);
  const exponent = Number(power);
  return (
    sign +
    (exponent < 0 ? `0.${"0".repeat(-exponent - 1)}${digits}${fraction}` : `${digits}${fraction.padEnd(exponent, "0")}`)
  );
}

/** 0.11 printed a float with an exponent from a million up, and below 0.0001. */
export function legacyFloatText(value: number): string {
  if (Object.is(value, -0)) return "-0";
  const [mantissa, power] = value.toExponential().split("e");
  const exponent = Number(power);
  if (!(exponent < -4 || exponent >= 6)) return String(value);
  return `${mantissa}e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
}

/** The text is what later engines print for some number. */
export function isPlainNumber(text: string): boolean {
  return /^(?:0|-?[1-9]\d*|-?(?:0|[1-9]\d*)\.\d*[1-9])$/.test(text);
}

/** A number or a bool could be spelled this way. */
export function couldBeTyped(text: string): boolean {
  return text === "true" || text === "false" || isPlainNumber(text);
}

/** Reads a string as 0.11 did for whole-number arithmetic, where `010` is eight. Gives NaN where it failed. */
export function legacyInteger(text: string): number {
  const [, sign, digits] = /^([-+]?)(0[xX][\da-fA-F]+|0[0-7]*|[1-9]\d*)$/.exec(text) ?? [];
  if (digits === undefined) return Number.NaN;
  return (sign === "-" ? -1 : 1) * (/^0\d/.test(digits) ? Number.parseInt(digits, 8) : Number(digits));
}

/** Reads a string as 0.11 did for a condition. */
export function legacyBoolean(text: string): boolean | undefined {
  if (/^(?:1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(?:0|f|F|false|False|FALSE)$/.test(text) ? false : undefined;
}
