import {
  type Code,
  childrenOf,
  code,
  constantText,
  defineTransform,
  type Expression,
  isCall,
  joinCode,
  rewrite,
  unwrap,
} from "../../src/edit/index.ts";
import { oneOfSplat } from "./splats.ts";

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
    call(call, { change, analysis }) {
      const [list, index] = call.args;
      if (call.name.text !== "element" || !call.isLegacy || !list || !index || constantText(index) !== "0") return;
      const lists = listsIn(list);
      const last = lists.at(-1) as Expression;
      const [fallback, ...unused] =
        last.kind === "list" || isCall(last, "list") ? (childrenOf(last) as Expression[]) : [];
      if (lists.length < 2 || unused.length > 0 || call.file.commentsIn(call).length > 0) return;
      const firsts = lists.slice(0, fallback ? -1 : undefined).map((splat) => oneOfSplat(splat, 0, analysis));
      if (firsts.includes(undefined)) return;
      change(
        call,
        rewrite(call, code`try(${joinCode([...(firsts as Code[]), ...(fallback ? [fallback] : [])], ", ")})`),
      );
    },
  },
});

/** Both functions give a list that starts as their first argument that is not empty does. */
function listsIn(expression: Expression): Expression[] {
  const node = unwrap(expression);
  return isCall(node, "concat", "coalescelist") && node.args.length > 0 ? node.args.flatMap(listsIn) : [node];
}
