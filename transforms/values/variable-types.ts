import { defineTransform } from "../../src/edit/transform.ts";
import { declareType } from "../../src/edit/variable-type.ts";

export default defineTransform({
  id: "variable-types",
  kind: "required",
  summary: "Give each variable the type that its values and its uses show.",
  why: "Quoted types are gone, and a variable with no type now takes anything, where 0.11 made it a string or went by its default.",
  example: {
    before: 'variable "zones" {\n  type = "list"\n}\n\nvariable "users" {\n  default = [{ name = "ann" }]\n}\n',
    after:
      'variable "zones" {\n  type = list(string)\n}\n\nvariable "users" {\n  type    = list(map(string))\n  default = [{ name = "ann" }]\n}\n',
  },

  visit: {
    variable(variable, { change, module, analysis: { variables } }) {
      if (!module.isFirst(variable)) return;
      const isQuoted = variables.typeEntryOf(variable)?.value.kind === "template" && !variable.file.isJson;
      if (!(isQuoted || variables.isUndecided(variable)) || variables.switchTestsOf(variable).length > 0) return;
      change(
        { file: variable.file, ...(variable.label ?? variable.entry) },
        declareType(variable, module, variables.typeOf(variable)),
      );
    },
  },
});
