import {
  code,
  defineTransform,
  loneInterpolation,
  needsJsonString,
  rewrite,
  STATIC,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "interpolation",
  kind: "default",
  summary: 'Drop the quotes around a lone interpolation: "${x}" becomes x.',
  why: "Since 0.12 an expression needs no string around it, and later engines warn about one.",
  example: {
    before: 'locals {\n  name  = "${lower("${var.name}")}"\n  label = "${var.name} "\n}\n',
    after: 'locals {\n  name  = lower(var.name)\n  label = "${var.name} "\n}\n',
  },

  visit: {
    template(template, { change, analysis }) {
      const inner = loneInterpolation(template);
      const { file, parent } = template;
      if (!inner || template.heredoc || needsJsonString(template)) return;
      const isTight = template.end - template.start === inner.end - inner.start + '"${}"'.length;
      if (!isTight && file.commentsIn(template).length > file.commentsIn(inner).length) return;
      if (parent?.kind === "entry" && analysis.slots.of(parent).field === STATIC) return;

      // Bare, a name would be the key itself.
      const isKey = parent?.kind === "entry" && parent.value !== template;
      const needsParentheses = isKey && inner.kind !== "parentheses" && unwrap(inner).kind !== "template";
      change(template, rewrite(template, needsParentheses ? code`(${inner})` : inner));
    },
  },
});
