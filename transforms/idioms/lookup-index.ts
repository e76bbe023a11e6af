import { accessor, code, defineTransform, literalText, operand, rewrite, unwrap } from "../../src/edit/index.ts";

export default defineTransform({
  id: "lookup-index",
  kind: "default",
  summary: "Write a `lookup` that has no default as an index.",
  why: "The form with two arguments is deprecated, and an index fails in the same way on a missing key.",
  example: {
    before: 'locals {\n  sizes = { web = "small" }\n  size  = "${lookup(local.sizes, "web")}"\n}\n',
    after: 'locals {\n  sizes = { web = "small" }\n  size  = local.sizes["web"]\n}\n',
  },

  visit: {
    call(call, { change, analysis }) {
      const [map, key, fallback] = call.args;
      if (call.name.text !== "lookup" || !call.isLegacy || !map || !key || fallback) return;
      // A resource's nested block may be read only with a dot.
      const target = unwrap(map);
      const isBlock = target.kind === "index" && Boolean(analysis.references.resolve(target.target)?.declaration.type);
      const name = isBlock ? literalText(key) : undefined;
      change(call, rewrite(call, code`${operand(map)}${name === undefined ? code`[${key}]` : accessor(name)}`));
    },
  },
});
