import { code, operand, rewrite } from "../src/engine/edits.ts";
import { defineTransform } from "../src/transform.ts";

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
    call(call, { change }) {
      const [map, key, fallback] = call.args;
      if (call.name.text !== "lookup" || !call.isLegacy || !map || !key || fallback) return;
      change(call, rewrite(call, code`${operand(map)}[${key}]`));
    },
  },
});
