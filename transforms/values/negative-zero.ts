import {
  type Analysis,
  binding,
  code,
  defineTransform,
  type Expression,
  has,
  isFullyKnown,
  isModest,
  isNonNegative,
  legacyTypeOf,
  loneInterpolation,
  operand,
  outermost,
  Precedence,
  rewrite,
  stringify,
  Trait,
  Use,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "negative-zero",
  kind: "required",
  summary: "Keep a zero from gaining or losing a minus sign.",
  why: "Later engines give zero a sign when it is negated, or multiplied by a negative number. Adding 0 takes the sign away. An output keeps a float's `-0` only as a string.",
  example: {
    before:
      'locals {\n  offset = 0\n  shift  = "by ${-local.offset}"\n}\n\noutput "shift" {\n  value = "${local.shift}"\n}\n',
    after:
      'locals {\n  offset = 0\n  shift  = "by ${-local.offset + 0}"\n}\n\noutput "shift" {\n  value = local.shift\n}\n',
  },

  visit: {
    typed(node, { change, analysis }) {
      if (!node.isLegacy) return;
      const type = legacyTypeOf(node);
      if (type === "float" && losesSign(node, analysis) && isModest(node, analysis))
        change(node, stringify(node), { meaning: 'On 0.11 this could be "-0".' });
      // 0.11 negated by subtracting from zero. A float's product had a signed zero there too.
      const wasUnsigned = node.kind === "unary" ? node.operator === "-" : node.kind === "binary" && type === "int";
      if (!wasUnsigned || !mayGainSign(node, analysis) || !mayBeZero(node, analysis) || !isPrinted(node, analysis))
        return;
      const unsigned = binding(Precedence.sum, code`${operand(node, Precedence.sum)} + 0`);
      change(node, rewrite(node, unsigned), { meaning: "On 0.11 a zero here had no sign." });
    },
  },
});

function mayGainSign(node: Expression, analysis: Analysis): boolean {
  if (node.kind !== "binary") return true;
  const { left, right, operator } = node;
  const mayBeNegative = (side: Expression): boolean => {
    const value = analysis.before.of(side);
    const isUpToCallers = has(value, Trait.outside) && !isNonNegative(side, analysis);
    return isUpToCallers || value.texts.some((text) => text.startsWith("-"));
  };
  if (operator === "/") return mayBeNegative(right);
  const isSigned = (zero: Expression, other: Expression): boolean => mayBeNegative(other) && mayBeZero(zero, analysis);
  return operator === "*" && (isSigned(left, right) || isSigned(right, left));
}

/** A state keeps no sign on a zero, unless it is text. */
function losesSign(node: Expression, { before, uses }: Analysis): boolean {
  const isAlone = node.parent !== undefined && loneInterpolation(node.parent) === node;
  return isAlone && before.of(node).texts.includes("-0") && (uses.of(node) & Use.output) !== 0;
}

function mayBeZero(node: Expression, { before }: Analysis): boolean {
  const value = before.of(node);
  return !isFullyKnown(value) || value.texts.includes("0");
}

/** A product, a quotient and a choice keep the sign. Anything else that reads a number ignores it. */
function isPrinted(node: Expression, analysis: Analysis): boolean {
  const { parent } = outermost(node);
  const keepsSign =
    parent?.kind === "conditional" ||
    parent?.kind === "call" ||
    (parent?.kind === "binary" && /[*/%]/.test(parent.operator));
  if (keepsSign && /^(?:int|float)$/.test(legacyTypeOf(parent))) return isPrinted(parent, analysis);
  return (analysis.uses.of(node) & (Use.text | Use.numberTest | Use.switchTest | Use.output)) !== 0;
}
