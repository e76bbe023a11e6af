import { isBareLiteral } from "../../src/analysis/legacy/legacy-types.ts";
import { Use } from "../../src/analysis/values/use.ts";
import { binding, code, operand, respell, rewrite } from "../../src/edit/edits.ts";
import { Precedence } from "../../src/edit/precedence.ts";
import { defineTransform } from "../../src/edit/transform.ts";

export default defineTransform({
  id: "boolean-spelling",
  kind: "required",
  summary: 'Keep a boolean as "1" or "0" where its spelling shows.',
  why: '0.11 turned an unquoted `true` into "1". Later engines print "true", which changes tags, triggers and user data.',
  example: {
    before: 'locals {\n  debug = true\n}\n\noutput "command" {\n  value = "serve --debug=${local.debug}"\n}\n',
    after: 'locals {\n  debug = "1"\n}\n\noutput "command" {\n  value = "serve --debug=${local.debug}"\n}\n',
  },

  visit: {
    bool(item, { review, analysis }) {
      if (!item.file.isJson || !item.isLegacy || item.parent?.kind !== "list" || !isBareLiteral(item)) return;
      review(item, {
        message: `0.11 skipped a ${item.value} in a JSON list. Later engines keep it, so ${analysis.flow.describeSink(item) ?? "the list"} gets one more element.`,
        remedy: "Remove it to keep the old list.",
        cause: item.parent,
      });
    },

    typed(node, { change, analysis }) {
      if (!analysis.spelling.isRespelledFlag(node)) return;
      if (node.kind !== "bool") {
        const spelled = binding(Precedence.conditional, code`${operand(node, Precedence.or)} ? "1" : "0"`);
        change(node, rewrite(node, spelled), { meaning: 'On 0.11 map() made "1" or "0" of this.' });
        return;
      }

      const digit = `"${Number(node.value)}"`;
      const uses = analysis.uses.of(node);
      const sink = uses & (Use.text | Use.wordTest) ? analysis.flow.describeSink(node) : undefined;
      const shows = uses & Use.text ? "that is how it reaches" : `so it never equalled "${node.value}" in what decides`;
      const note = {
        message: `On 0.11 this ${node.value} was ${digit}, and ${shows} ${sink}. It is written ${digit} so that nothing changes.`,
        remedy: `Write ${node.value} again when you are ready for ${sink} to change.`,
      };
      change(node, respell(node, digit), { meaning: `On 0.11 this was ${digit}.`, note: sink ? note : undefined });
    },
  },
});
