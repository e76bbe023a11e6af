import { constantText } from "../../src/analysis/legacy/legacy-types.ts";
import { isOnly, SCALAR, Type } from "../../src/analysis/values/value.ts";
import { type Code, code, joinCode, rewrite } from "../../src/edit/edits.ts";
import { instanceAt } from "../../src/edit/references.ts";
import { type Context, defineTransform } from "../../src/edit/transform.ts";
import type { Expression } from "../../src/syntax/nodes.ts";
import { childrenOf, isCall, unwrap } from "../../src/syntax/tree.ts";

export default defineTransform({
  id: "optional-instance",
  kind: "default",
  summary: "Read a resource that may not exist with `try`.",
  why: '`element(concat(x.*.id, list("")), 0)` was the only way to do so in 0.11.',
  example: {
    before:
      'resource "null_resource" "vpc" {\n  count = 0\n}\n\nlocals {\n  id = "${element(concat(null_resource.vpc.*.id, list("")), 0)}"\n}\n',
    after: 'resource "null_resource" "vpc" {\n  count = 0\n}\n\nlocals {\n  id = try(null_resource.vpc[0].id, "")\n}\n',
  },

  visit: {
    call(call, context) {
      const [list, index] = call.args;
      if (call.name.text !== "element" || !call.isLegacy || !list || !index || constantText(index) !== "0") return;
      const joined = unwrap(list);
      if (!isCall(joined, "concat") || joined.args.length < 2 || call.file.commentsIn(call).length > 0) return;
      const last = unwrap(joined.args.at(-1) as Expression);
      const [fallback, ...unused] =
        last.kind === "list" || isCall(last, "list") ? (childrenOf(last) as Expression[]) : [];
      const firsts = joined.args.slice(0, -1).map((splat) => firstInstance(splat, context));
      if (!fallback || unused.length > 0 || firsts.includes(undefined)) return;
      context.change(call, rewrite(call, code`try(${joinCode([...(firsts as Code[]), fallback], ", ")})`));
    },
  },
});

/** `x[0].attr` for `x.*.attr`, where only a missing instance can make it fail. */
function firstInstance(expression: Expression, { analysis }: Context): Code | undefined {
  const splat = unwrap(expression);
  const resolutions = splat.kind === "reference" ? analysis.references.resolveAll(splat) : [];
  const [first] = resolutions;
  const step = first?.rest[0];
  if (splat.kind !== "reference" || step?.text !== "*" || first?.declaration.type === "template_file") return undefined;
  if (!resolutions.every((resolution) => analysis.references.countOf(resolution))) return undefined;
  const { element } = analysis.before.of(splat);
  return element && isOnly(element, SCALAR | Type.unknown) ? instanceAt(splat, step, 0) : undefined;
}
