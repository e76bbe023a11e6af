import {
  code,
  constantText,
  defineTransform,
  type Expression,
  isArithmetic,
  isCall,
  isExactInBinary,
  isModest,
  legacyTypeOf,
  legacyTypeWanted,
  loneInterpolation,
  quote,
  respell,
  rewrite,
  Use,
  unwrap,
} from "../../../src/edit/index.ts";
import { isCutAsText, isSameInBoth } from "./same-result.ts";

export default defineTransform({
  id: "float-precision",
  kind: "required",
  summary: "Keep a float's last digits and its exponent.",
  why: "0.11 computed in 64 bits and printed an exponent from a million up. Later engines use 512 bits and plain digits. `pow(x, 1)` rounds to 64.",
  example: {
    before: 'output "share" {\n  value = "${100.0 / 3}%"\n}\n',
    after: 'output "share" {\n  value = "${pow(100.0 / 3, 1)}%"\n}\n',
  },

  visit: {
    binary(operation, { change, analysis }) {
      if (
        !operation.isLegacy ||
        !isArithmetic(operation) ||
        legacyTypeOf(operation) !== "float" ||
        isExactInBinary(operation, analysis) ||
        isSameInBoth(operation, analysis)
      )
        return;
      const inexact = [operation.left, operation.right]
        .map(unwrap)
        .filter((side) => !isRounded(side) && !isExactInBinary(side, analysis));
      const edits = [...inexact, operation].map((node) => rewrite(node, code`pow(${node}, 1)`));
      change(operation, edits, { meaning: "0.11 rounded this to 64 bits." });
    },

    call(call, { change, analysis }) {
      if (!call.isLegacy || !isCall(call, "format", "formatlist")) return;
      // 0.15 is a little less than that in 64 bits, so "%.1f" gave 0.1.
      const floats = call.args.map(unwrap).filter((argument) => legacyTypeOf(argument) === "float");
      const inexact = floats.filter((float) => !isRounded(float) && !isExactInBinary(float, analysis));
      const mayTie = (float: Expression): boolean => analysis.before.of(float).texts.some((text) => text.endsWith("5"));
      const edits = inexact.filter(mayTie).map((float) => rewrite(float, code`pow(${float}, 1)`));
      change(call, edits, { meaning: "0.11 rounded this to 64 bits before it printed it." });
    },

    typed(expression, { change, note, analysis }) {
      if (!expression.isLegacy || legacyTypeOf(expression) !== "float" || legacyTypeWanted(expression) !== "string")
        return;
      const node = unwrap(expression);
      const template = expression.parent;
      const isHandedOn = template?.kind === "template" && loneInterpolation(template) === expression;
      if (
        isModest(node, analysis) ||
        (isHandedOn && !(analysis.uses.of(node) & ~(Use.number | Use.digits | Use.amount)))
      )
        return;
      if (isCutAsText(node) && analysis.before.of(node).texts.every((text) => !text.includes("e"))) {
        return note(node, {
          message:
            "From a million up, 0.11 printed this as 1.5e+06 and so kept only its first digit. Later engines keep them all.",
          remedy: "Check the plan of any caller whose value is that large.",
        });
      }
      const constant = constantText(node);
      const edit = constant === undefined ? rewrite(node, code`format("%g", ${node})`) : respell(node, quote(constant));
      change(node, edit, { meaning: "0.11 printed this with an exponent from a million up, as in 1e+06." });
    },
  },
});

/** It is a 64-bit number on later engines too. */
function isRounded(node: Expression): boolean {
  return (node.kind === "binary" && legacyTypeOf(node) === "float") || isCall(node, "pow", "log");
}
