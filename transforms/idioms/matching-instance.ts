import {
  constantText,
  declarationAround,
  defineTransform,
  hasNoMoreInstances,
  isReferenceTo,
  rewrite,
  unwrap,
} from "../../src/edit/index.ts";
import { oneOfSplat } from "./splats.ts";

const example = (size: string, id: string, equals: string): string =>
  `resource "null_resource" "a" {\n  count = 2\n}\n\nresource "null_resource" "b" {\n  count = ${size}\n\n  triggers ${equals}{\n    a = ${id}\n  }\n}\n`;

export default defineTransform({
  id: "matching-instance",
  kind: "default",
  summary: "Write `element(x.*.id, count.index)` as `x[count.index].id`, where `x` has an instance for every index.",
  why: "`element` wraps around a list that is too short. Where the counts rule that out, and at index 0, an index says the same.",
  example: {
    before: example("2", '"${element(null_resource.a.*.id, count.index)}"', ""),
    after: example("2", "null_resource.a[count.index].id", "= "),
  },

  visit: {
    call(call, { change, analysis }) {
      const [list, index] = call.args;
      if (call.name.text !== "element" || !call.isLegacy || !list || !index) return;
      const splat = unwrap(list);
      const reader = declarationAround(call);
      const isFirst = constantText(index) === "0";
      if (!(isFirst || isReferenceTo(unwrap(index), "count.index")) || splat.kind !== "reference" || !reader) return;
      const isCovered = analysis.references
        .resolveAll(splat)
        .every(
          (read) =>
            read.declaration !== reader &&
            (isFirst || hasNoMoreInstances({ module: read.module, declaration: reader }, read, analysis)),
        );
      const instance =
        isCovered && call.file.commentsIn(call).length === 0 && oneOfSplat(splat, unwrap(index), analysis);
      if (instance) change(call, rewrite(call, instance));
    },
  },
});
