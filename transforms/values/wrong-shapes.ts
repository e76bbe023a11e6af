import { defineTransform } from "../../src/edit/index.ts";

export default defineTransform({
  id: "wrong-shapes",
  kind: "required",
  summary: "Ask where a list, a map or a string stands for one of the others.",
  why: "0.11 noticed such a mistake only when it evaluated the expression, so it can sit in code that is never planned. Later engines reject it in `validate`.",
  example: {
    before: 'variable "sizes" {\n  default = []\n}\n\nlocals {\n  sizes = "${split(",", var.sizes)}"\n}\n',
    after:
      'variable "sizes" {\n  type    = list(string)\n  default = []\n}\n\nlocals {\n  sizes = split(",", var.sizes)\n}\n',
  },

  visit: {
    entry(entry, { review, analysis: { shapes, flow, variables } }) {
      const destination = entry.isLegacy && entry.name !== "default" ? flow.destinationOf(entry) : undefined;
      const variable = destination?.kind === "variable" ? destination.variables[0] : undefined;
      if (!variable || !variables.isUndecided(variable)) return;
      const wanted = variables.legacyKindOf(variable);
      const shape = shapes.declaredShapeOf(entry.value);
      // 0.11 let a map in brackets stand for the map.
      if (!shape || shape === wanted || (wanted === "map" && entry.value.kind === "list")) return;
      review(entry.key, {
        message: `This is a ${shape}, and ${variable.address} takes a ${wanted}. 0.11 rejected that in a plan, and later engines reject it in validate.`,
        remedy: "Correct the value or the variable's declaration.",
      });
    },

    reference(reference, { review, analysis: { shapes, references } }) {
      const { root } = reference;
      if (!reference.isLegacy || (root !== "var" && root !== "local")) return;
      const wanted = shapes.demandedOf(reference);
      const shape = wanted && shapes.declaredShapeOf(reference);
      if (!shape || shape === wanted) return;
      review(reference, {
        message: `${reference.text} is a ${shape}, and this place takes a ${wanted}. Later engines reject the module for it, even if the expression is never evaluated.`,
        remedy: "Correct the declaration or this use, or remove the code if nothing needs it.",
        cause: references.resolve(reference)?.declaration,
      });
    },
  },
});
