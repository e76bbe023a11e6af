import { Use } from "../../src/analysis/values/use.ts";
import { has, Trait, type Value } from "../../src/analysis/values/value.ts";
import { code, rewrite } from "../../src/edit/edits.ts";
import { defineTransform } from "../../src/edit/transform.ts";
import { callAround, isCall } from "../../src/syntax/tree.ts";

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
      const values = call.args.map(analysis.before.of);
      if (!values.every((value) => has(value, Trait.empty) && (isList || !isRequiredInput(value)))) return;
      // Where an empty result failed on 0.11 too, there is nothing to keep.
      const failed = isList ? isCall(callAround(call)?.call, "element") : analysis.uses.of(call) === Use.number;
      const empty = isList ? "[]" : '""';
      if (!failed) change(call, rewrite(call, code`try(${call}, ${empty})`));
    },
  },
});

/** A variable with no default is the fallback that the author relies on. If it is given "", the engine says so. */
function isRequiredInput(value: Value): boolean {
  return has(value, Trait.unset) && !has(value, Trait.computed) && value.texts.length === 0;
}
