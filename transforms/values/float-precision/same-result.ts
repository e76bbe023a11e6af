/** Float operations that give the same result in 0.11's 64 bits and in the 512 of later engines, whatever the operand. */
import {
  type Analysis,
  type BinaryNode,
  callAround,
  constantText,
  type Expression,
  isCall,
  isWhole,
  literalText,
  unwrap,
} from "../../../src/edit/index.ts";

/** The bits of a float's fraction, on 0.11 and later. */
const PRECISIONS: readonly bigint[] = [53n, 512n];

export function isSameInBoth(operation: BinaryNode, analysis: Analysis): boolean {
  const { operator, left, right } = operation;
  if (operator !== "*" && operator !== "/") return false;
  const isSwapped = operator === "*" && constantText(right) === undefined;
  const [other, factor] = isSwapped ? [right, left] : [left, right];
  const constant = constantText(factor);
  // Scaling by a power of two changes no digit of a binary fraction.
  const isPrinted = outermostKind(operation) === "template";
  const rounding = roundingOf(operation);
  if (Number.isInteger(Math.log2(Number(constant))) && (isPrinted || rounding))
    return isName(other) || isWhole(other, analysis);
  if (!rounding || !(isName(other) || isWhole(other, analysis))) return false;
  // Only a whole number, divided by one, gives a whole number.
  if (operator === "/") return isWhole(right, analysis);
  return constant !== undefined && keepsWholeProducts(constant, rounding === "cut");
}

/** `replace(x, "/\\..*$/", "")`, which 0.11 code wrote to cut a fraction off. */
export function isCutAsText(node: Expression): boolean {
  const { call, position } = callAround(node) ?? {};
  if (!isCall(call, "replace") || position !== 0) return false;
  return (
    /^\/(?:\\\.|\[\.\])(?:\.|\\d|\[0-9\])[*+]\$?\/$/.test(literalText(call.args[1]) ?? "") &&
    literalText(call.args[2]) === ""
  );
}

function roundingOf(node: Expression): "cut" | "round" | undefined {
  return isCutAsText(node) ? "cut" : isCall(callAround(node)?.call, "ceil", "floor") ? "round" : undefined;
}

function outermostKind({ parent }: Expression): string | undefined {
  return parent?.kind === "parentheses" ? outermostKind(parent) : parent?.kind;
}

function isName(expression: Expression): boolean {
  return unwrap(expression).kind === "reference";
}

/**
 * A product that is whole on paper stays whole if the constant's error is under half of the product's last bit. A cut
 * also forgives any error away from zero.
 */
function keepsWholeProducts(constant: string, isCut: boolean): boolean {
  const [, whole, fraction = ""] = /^(\d+)(?:\.(\d+))?$/.exec(constant) ?? [];
  if (whole === undefined || Number(constant) === 0) return false;
  const [numerator, denominator] = [BigInt(whole + fraction), 10n ** BigInt(fraction.length)];
  // 0.4 * 2.5 is whole too, and 0.4 has an error of its own.
  if (numerator % 5n ** BigInt(fraction.length + 1) === 0n) return false;
  return PRECISIONS.every((bits) => {
    const scaled = numerator << (bits - 1n - BigInt(Math.floor(Math.log2(Number(constant)))));
    const rest = scaled % denominator;
    const isRoundedUp = rest * 2n > denominator;
    const error = isRoundedUp ? denominator - rest : rest;
    return (isRoundedUp && isCut) || error << (bits + 1n) < scaled;
  });
}
