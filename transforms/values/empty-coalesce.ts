import {
  callAround,
  code,
  defineTransform,
  type Expression,
  has,
  isCall,
  rewrite,
  Trait,
  Use,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "empty-coalesce",
  kind: "required",
  summary: "Keep `coalesce` and `coalescelist` working when every argument is empty.",
  why: 'They gave "" and [] on 0.11. On later engines they fail.',
  example: {
    before: 'locals {\n  name = ""\n  key  = "${coalesce(local.name, "")}"\n}\n',
    after: 'locals {\n  name = ""\n  key  = try(coalesce(local.name, ""), "")\n}\n',
  },

  visit: {
    call(call, { change, analysis }) {
      if (!call.isLegacy || !isCall(call, "coalesce", "coalescelist")) return;
      const isList = call.name.text === "coalescelist";
      const mayBeEmpty = (argument: Expression): boolean => {
        const variable = isList ? undefined : analysis.references.resolve(unwrap(argument))?.declaration;
        // A variable with no default is the fallback that the author relies on. The module's note says that "" fails.
        const isRequired = variable?.kind === "variable" && !analysis.variables.defaultOf(variable);
        if (!isRequired) return has(analysis.possible.of(argument), Trait.empty);
        const given = analysis.before.of(argument);
        return has(given, Trait.empty) && (given.texts.length > 0 || has(given, Trait.computed));
      };
      if (!call.args.every(mayBeEmpty)) return;
      // Where an empty result failed on 0.11 too, there is nothing to keep.
      const failed = isList
        ? isCall(callAround(call)?.call, "element")
        : (analysis.uses.of(call) & ~Use.amount) === Use.number;
      const empty = isList ? "[]" : '""';
      if (!failed) change(call, rewrite(call, code`try(${call}, ${empty})`));
    },
  },
});
