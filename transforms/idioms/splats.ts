import { isOnly, SCALAR, Type } from "../../src/analysis/values/value.ts";
import type { Analysis } from "../../src/decisions/analysis.ts";
import { destroyTimeFateOf } from "../../src/decisions/destroy-time.ts";
import { isConvertedTemplate } from "../../src/decisions/templates/conversions.ts";
import type { Code, Fragment } from "../../src/edit/edits.ts";
import { instanceAt } from "../../src/edit/references.ts";
import type { Expression } from "../../src/syntax/nodes.ts";
import { unwrap } from "../../src/syntax/tree.ts";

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
