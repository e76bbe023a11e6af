import {
  type Context,
  callAround,
  code,
  constantText,
  declarationAround,
  defineTransform,
  type Expression,
  insert,
  instanceAt,
  isCountAttribute,
  isInstanceStep,
  isReferenceTo,
  type Name,
  type ReferenceNode,
  type Resolution,
  replace,
  rewrite,
  span,
  stepWithDot,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "instance-references",
  kind: "required",
  summary: "Index a resource exactly where it has a `count`.",
  why: "0.11 let `x.attr` and `x.0.attr` stand for each other, gave every resource a `.count`, and had `count.index` everywhere.",
  example: {
    before:
      'resource "null_resource" "web" {\n  count = 1\n}\n\nlocals {\n  id   = "${null_resource.web.id}"\n  size = "${null_resource.web.count}"\n}\n',
    after:
      'resource "null_resource" "web" {\n  count = 1\n}\n\nlocals {\n  id   = null_resource.web[0].id\n  size = length(null_resource.web)\n}\n',
  },

  visit: {
    reference(reference, context) {
      const { change, analysis, module } = context;
      const { root } = reference;
      if (root === "var" || root === "local" || root === "module" || root === "path") return;
      if (isReferenceTo(reference, "terraform.env")) change(reference, rewrite(reference, "terraform.workspace"));
      else if (isReferenceTo(reference, "count.index", "self.count")) {
        const declaration = declarationAround(reference);
        const count = declaration && analysis.references.countOf({ module, declaration });
        if (root === "self") change(reference, rewrite(reference, count ? unwrap(count.value) : "1"));
        else if (!count) change(reference, rewrite(reference, "0"));
      } else if (root !== "self") {
        const resolution = analysis.references.resolve(reference);
        if (resolution && resolution.rest.length > 0) fixInstance(reference, resolution, context);
      }
    },
  },
});

function fixInstance(reference: ReferenceNode, resolution: Resolution, { change, analysis }: Context): void {
  const { file, parent } = reference;
  const { declaration, rest } = resolution;
  const step = rest[0] as Name;
  const address = span(file, reference.start, step.start - 1);
  const count = analysis.references.countOf(resolution);
  const isOwn = declarationAround(reference) === declaration;
  const counts = analysis.references.resolveAll(reference).map((each) => analysis.references.countOf(each));
  // The modules that share this file disagree about the count, and only a splat suits them all.
  if (counts.some((other) => !other !== !count) && step.text !== "*" && !isOwn) {
    const attributes = span(file, isInstanceStep(step) ? step.end : address.end, reference.end);
    const read = isCountAttribute(reference)
      ? code`length(${address}[*])`
      : code`element(${address}[*]${attributes}, ${isInstanceStep(step) ? step.text : 0})`;
    change(reference, rewrite(reference, read));
    return;
  }

  if (isCountAttribute(reference) && reference.isLegacy) {
    // A resource cannot refer to itself.
    change(reference, rewrite(reference, !count ? "1" : isOwn ? unwrap(count.value) : code`length(${address})`));
  } else if (!isInstanceStep(step)) {
    if (isOwn && count) change(reference, replace(address, "self"));
    else if (count) change(reference, insert(file, address.end, "[0]"));
  } else if (step.text !== "*") {
    if (!count || reference.isLegacy)
      change(reference, replace(stepWithDot(file, step), count ? `[${step.text}]` : ""));
  } else if (reference.isLegacy) {
    const { call, position } = callAround(reference) ?? {};
    const picker =
      parent?.kind === "index" && parent.target === reference
        ? parent
        : call?.name.text === "element" && position === 0
          ? call
          : undefined;
    const key = picker && ((picker.kind === "index" ? picker.key : picker.args[1]) as Expression);
    if (isOwn && picker && key && isReferenceTo(unwrap(key), "count.index")) {
      change(picker, rewrite(picker, code`self${span(file, step.end, reference.end)}`));
    } else if (picker?.kind !== "index") change(reference, replace(stepWithDot(file, step), "[*]"));
    // After `[*]` an index would apply to each instance.
    else if (declaration.type !== "template_file" && (count || constantText(picker.key) === "0")) {
      change(picker, rewrite(picker, instanceAt(reference, step, count ? picker.key : undefined)));
    }
  }
}
