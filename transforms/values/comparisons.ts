import {
  type Analysis,
  asBooleanTest,
  type BinaryNode,
  binding,
  code,
  constantText,
  couldBeTyped,
  defineTransform,
  type Edit,
  type Expression,
  has,
  isEquality,
  isPlainNumber,
  legacyTypeOf,
  Precedence,
  respell,
  rewrite,
  sidesOf,
  Trait,
  Type,
  toBool,
  toNumber,
  toText,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "comparisons",
  kind: "required",
  summary: "Give both sides of `==` and `!=` the same type.",
  why: "0.11 converted the right side to the type of the left. On later engines values of different types are simply unequal. A caller's `true` equalled 1, and now arrives as the word.",
  example: {
    before: 'locals {\n  zones = ["a"]\n  none  = "${length(local.zones) == "0"}"\n}\n',
    after: 'locals {\n  zones = ["a"]\n  none  = length(local.zones) == 0\n}\n',
  },

  visit: {
    binary(test, { change, analysis }) {
      if (!test.isLegacy || !isEquality(test) || isSwitchTest(test, analysis)) return;
      const type = legacyTypeOf(test.left);
      const sides = [test.left, test.right];
      const edits =
        type === "string"
          ? compareAsStrings(test, analysis)
          : sides.flatMap((side) =>
              type === "bool" ? toBool(side, "exact", analysis) : toNumber(side, type, "exact", analysis),
            );
      change(test, edits, {
        meaning: `0.11 compared both sides as ${type === "int" || type === "float" ? "number" : type}s.`,
      });
    },
  },
});

/** `ternary-count` rewrites these together with their variable. */
function isSwitchTest(test: BinaryNode, { references, variables }: Analysis): boolean {
  return [test.left, test.right].some((side) => {
    const variable = references.resolve(unwrap(side))?.declaration;
    return variable?.kind === "variable" && variables.switchTestsOf(variable).includes(test);
  });
}

function compareAsStrings(test: BinaryNode, analysis: Analysis): Edit[] {
  const [subject, constant, other] = sidesOf(test);
  if (analysis.spelling.takesBothSpellings(test)) {
    const passes = code`contains(["${constant ?? ""}", "${String(constant === "1")}"], ${unwrap(subject)})`;
    const whole = test.operator === "==" ? passes : binding(Precedence.unary, code`!${passes}`);
    return [rewrite(test, whole), ...toText(subject, analysis)];
  }
  const value = analysis.after.of(subject);
  const asStrings = (): Edit[] => [subject, other].flatMap((side) => toText(side, analysis));
  if (constant === undefined || constantText(subject) !== undefined) {
    const otherValue = analysis.after.of(other);
    const isSameType = value.types === otherValue.types && (value.types === Type.number || value.types === Type.bool);
    const isFloat = [subject, other].some((side) => legacyTypeOf(unwrap(side)) === "float");
    return isSameType && !isFloat ? [] : asStrings();
  }

  if (!couldBeTyped(constant)) return toText(other, analysis);
  if (value.types === Type.number && legacyTypeOf(unwrap(subject)) !== "float")
    return compareWithNumber(other, constant, analysis);
  if (value.types !== Type.bool) return asStrings();
  const spelled = has(value, Trait.flag) ? /^(?:true|false|1|0)$/ : /^(?:true|false)$/;
  // Otherwise the two were never equal, and still are not.
  return spelled.test(constant) ? [asBooleanTest(test, subject, constant === "true" || constant === "1")] : [];
}

function compareWithNumber(other: Expression, constant: string, analysis: Analysis): Edit[] {
  return isPlainNumber(constant) && analysis.after.of(other).types !== Type.number
    ? [respell(unwrap(other), constant)]
    : [];
}
