import {
  asBooleanTest,
  BOOL,
  declareType,
  defineTransform,
  literalText,
  respell,
  sidesOf,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "ternary-count",
  kind: "default",
  // A variable that becomes a switch takes its type from this change, and from no other.
  standsInForRequired: true,
  summary: 'Make a switch that is compared with "true" a real bool.',
  why: "0.11 had no bool variables, so an optional resource compared a string. The comparison goes only where every known value is one of the two words.",
  example: {
    before:
      'variable "create" {\n  default = "true"\n}\n\nresource "null_resource" "alias" {\n  count = "${var.create == "true" ? 1 : 0}"\n}\n',
    after:
      'variable "create" {\n  type    = bool\n  default = true\n}\n\nresource "null_resource" "alias" {\n  count = var.create ? 1 : 0\n}\n',
  },

  visit: {
    declaration(variable, { change, module, analysis: { variables } }) {
      if (variable.kind !== "variable" || !module.isFirst(variable)) return;
      const tests = variables.possibleSwitchTestsOf(variable);
      if (tests.length === 0) return;
      const edits = [
        ...declareType(variable, module, BOOL),
        ...variables.quotedInputsOf(variable).map((value) => respell(value, literalText(value) ?? "")),
        ...tests.map((test) => {
          const [subject, word] = sidesOf(test);
          return asBooleanTest(test, subject, word === "true");
        }),
      ];
      change({ file: variable.file, ...(variable.label ?? variable.entry) }, edits);
    },
  },
});
