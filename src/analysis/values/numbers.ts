/** What is sure about a number, whatever a caller gives the variables in it. */
import type { Expression } from "../../syntax/nodes.ts";
import { outermost, unwrap } from "../../syntax/tree.ts";
import { declarationAt } from "../../workspace/declarations.ts";
import type { Facts } from "../facts.ts";
import { constantText, legacyTypeOf } from "../legacy/legacy-types.ts";
import { has, holdsOnlyFlags, isFullyKnown, Trait, Type } from "./value.ts";

type Test = (expression: Expression, facts: Facts) => boolean;

/** The operands that the result is chosen from or made of, where it is such an expression. */
function operandsOf(node: Expression): readonly Expression[] | undefined {
  if (node.kind === "binary") return [node.left, node.right];
  if (node.kind === "unary") return [node.operand];
  if (node.kind === "conditional") return [node.whenTrue, node.whenFalse];
  return node.kind === "call" && /^(?:min|max|abs|pow|ceil|floor|signum)$/.test(node.name.text) ? node.args : undefined;
}

function isCounter(node: Expression): boolean {
  return node.kind === "call"
    ? /^(?:length|index)$/.test(node.name.text)
    : node.kind === "reference" && legacyTypeOf(node) === "int";
}

function knownNumbers(node: Expression, facts: Facts): number[] {
  return facts.possible.of(node).texts.map(Number);
}

/** A caller can make it another number than those in sight. */
function isUpToCallers(node: Expression, facts: Facts): boolean {
  const value = facts.possible.of(node);
  return has(value, Trait.outside) && value.types !== Type.bool && !holdsOnlyFlags(value);
}

/** It is a `count` or a list's index, here or under its name, so 0.11 took only a whole number from 0 up. */
export function isCounted(expression: Expression, facts: Facts): boolean {
  const isCount = (node: Expression): boolean => {
    const whole = outermost(node);
    const { parent } = whole;
    if (parent?.kind === "index") return parent.key === whole && facts.shapes.declaredShapeOf(parent.target) === "list";
    return (
      parent?.kind === "entry" && parent.name === "count" && Boolean(declarationAt(parent.parent as Expression)?.type)
    );
  };
  const node = unwrap(expression);
  const { parent } = outermost(node);
  const named =
    node.kind === "reference" && node.stepCount === 2 ? facts.references.resolve(node)?.declaration : undefined;
  const declaration = named ?? (parent?.kind === "entry" ? declarationAt(parent) : undefined);
  return isCount(node) || (declaration !== undefined && facts.references.to(declaration).some(isCount));
}

export const isNonNegative: Test = (expression, facts) => {
  const node = unwrap(expression);
  const holds = (operand: Expression): boolean => isNonNegative(operand, facts);
  if (isCounter(node)) return true;
  if (node.kind === "call" && node.name.text === "abs") return true;
  if (node.kind === "call" && node.name.text === "max") return node.args.some(holds);
  // Another value of a variable could turn any difference negative.
  if (node.kind === "unary" || (node.kind === "binary" && node.operator === "-"))
    return isConstant(node) && knownNumbers(node, facts).every((value) => value >= 0);
  const operands = operandsOf(node);
  if (operands) return operands.every(holds);
  const value = facts.possible.of(node);
  if (value.types === Type.bool || holdsOnlyFlags(value) || isCounted(node, facts)) return true;
  if (isFullyKnown(value)) return value.texts.every((text) => !text.startsWith("-"));
  const local = facts.references.resolve(node)?.declaration;
  return local?.kind === "local" && isShallow(local.entry.value, facts) && holds(local.entry.value);
};

/** It refers to no other local, so following it ends. */
function isShallow(expression: Expression, facts: Facts): boolean {
  const node = unwrap(expression);
  return (
    operandsOf(node)?.every((operand) => isShallow(operand, facts)) ??
    facts.references.resolve(node)?.declaration.kind !== "local"
  );
}

export function isConstant(expression: Expression): boolean {
  const node = unwrap(expression);
  return (
    constantText(node) !== undefined || (node.kind !== "conditional" && (operandsOf(node)?.every(isConstant) ?? false))
  );
}

export const isWhole: Test = (expression, facts) => {
  const node = unwrap(expression);
  if (legacyTypeOf(node) === "int") return true;
  const operands = operandsOf(node);
  if (!operands && isUpToCallers(node, facts)) return isCounted(node, facts) || isWholeLocal(node, facts);
  if (!operands || isConstant(node))
    return !(node.kind === "call" && node.name.text === "log") && knownNumbers(node, facts).every(Number.isInteger);
  if (node.kind === "binary" && node.operator === "/") return false;
  if (
    node.kind === "call" &&
    node.name.text === "pow" &&
    !operands.slice(1).every((power) => isNonNegative(power, facts))
  )
    return false;
  return operands.every((operand) => isWhole(operand, facts));
};

function isWholeLocal(node: Expression, facts: Facts): boolean {
  const local = facts.references.resolve(node)?.declaration;
  return local?.kind === "local" && isShallow(local.entry.value, facts) && isWhole(local.entry.value, facts);
}

/** A sum of few powers of two, which 64 bits and the 512 of later engines both hold exactly. */
export const isExactInBinary: Test = (expression, facts) => {
  const node = unwrap(expression);
  if (legacyTypeOf(node) === "int" || isWhole(node, facts)) return true;
  const operands = operandsOf(node);
  if (node.kind === "call" && /^(?:pow|log)$/.test(node.name.text)) return false;
  if (!operands)
    return !isUpToCallers(node, facts) && knownNumbers(node, facts).every((value) => Number.isInteger(value * 1024));
  const dividesEvenly =
    node.kind !== "binary" ||
    node.operator !== "/" ||
    Number.isInteger(Math.log2(Math.abs(Number(constantText(node.right)))));
  return dividesEvenly && operands.every((operand) => isExactInBinary(operand, facts));
};

/** It stays far from the sizes at which 0.11 printed an exponent. */
export const isModest: Test = (expression, facts) => {
  const node = unwrap(expression);
  const value = facts.possible.of(node);
  const isPlain = (text: string): boolean =>
    Number(text) === 0 || (Math.abs(Number(text)) >= 1e-4 && Math.abs(Number(text)) < 1e6);
  if (!value.texts.every(isPlain)) return false;
  if (isCounter(node) || isFullyKnown(value) || holdsOnlyFlags(value) || isCounted(node, facts)) return true;
  const grows =
    (node.kind === "call" && node.name.text === "pow") || (node.kind === "binary" && /[*/]/.test(node.operator));
  return !grows && (operandsOf(node)?.every((operand) => isModest(operand, facts)) ?? false);
};
