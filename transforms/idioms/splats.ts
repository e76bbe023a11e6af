import {
  type Analysis,
  type Code,
  destroyTimeFateOf,
  type Expression,
  type Fragment,
  instanceAt,
  isConvertedTemplate,
  isOnly,
  SCALAR,
  Type,
  unwrap,
} from "../../src/edit/index.ts";

/** `x[key].attr` for `x.*.attr`, where only a missing instance can make it fail. */
export function oneOfSplat(expression: Expression, key: Fragment, analysis: Analysis): Code | undefined {
  const splat = unwrap(expression);
  if (splat.kind !== "reference") return undefined;
  const resolutions = analysis.references.resolveAll(splat);
  const [first] = resolutions;
  const step = first?.rest[0];
  if (!first || step?.text !== "*" || isConvertedTemplate(first.declaration, analysis)) return undefined;
  if (!resolutions.every((resolution) => analysis.references.countOf(resolution))) return undefined;
  if (destroyTimeFateOf(splat, first.module, analysis) === "replaced") return undefined;
  const { element } = analysis.before.of(splat);
  return element && isOnly(element, SCALAR | Type.unknown) ? instanceAt(splat, step, key) : undefined;
}
