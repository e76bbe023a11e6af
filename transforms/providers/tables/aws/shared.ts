/** What the rules of several aws majors have in common. */

import {
  type Analysis,
  type Code,
  callAround,
  code,
  type Expression,
  fieldAt,
  fieldsOf,
  joinCode,
  literalText,
  type Range,
  schemaAt,
  span,
  unwrap,
} from "../../../../src/edit/index.ts";
import {
  changedBehaviour,
  conversionOf,
  drop,
  itemsOf,
  literal,
  objectsToBlocks,
  type Place,
  type Reading,
  type Rule,
  type Value,
  written,
} from "../../operations/index.ts";
import { argumentAt, endsOnlyAt, isGivenTo, partsOf } from "../../reads/observers.ts";

/** The endpoints of services that a major no longer talks to. There are over a hundred, so the schemas list them. */
export function droppedEndpoints(major: number): Rule[] {
  const namesAt = (each: number): Set<string> =>
    new Set(fieldsOf(fieldAt(schemaAt("aws", each, "provider", ""), ["endpoints"]))?.keys());
  return Array.from(namesAt(major - 1).difference(namesAt(major)), (name) => drop(`provider.endpoints.${name}`));
}

/** For blocks that had no order, and whose successor applies them in the order written. */
export function orderNowCounts(at: string): Rule {
  const rule = changedBehaviour(
    at,
    "These blocks had no order. Their successors apply in the order in which they are written, which may not be the order in force.",
    "Put them in the order that the console shows, so that the plan changes nothing.",
    ({ body, name }) => body.blocks(name).length > 1 || body.blocks(name).some(({ repeat }) => repeat),
  );
  return { ...rule, shows: "gone" };
}

/** With `=`, a route must name every kind of target, and each major has more. An empty list has to stay one. */
export function routesAsBlocks(): Rule {
  const { write, ...rule } = objectsToBlocks("aws_{default_,}route_table.route");
  const isWrittenOut = (value?: Value): boolean => Boolean(value && itemsOf(value)?.length);
  return {
    ...rule,
    shows: "nothing",
    isOptional: true,
    write: (place) => (isWrittenOut(place.body.value("route")) ? write?.(place) : undefined),
  };
}

const TRIMS_WILDCARD =
  /^aws_(?:flow_log\.log_destination|api_?gateway(?:v2)?_stage\.access_log_settings\.destination_arn)$/;

/** The code takes a log group's `:*` off again, or gives it to an argument that did. */
export function dropsWildcard({ traversal, analysis }: Reading): boolean {
  return hidesWildcard(traversal.node, analysis);
}

function hidesWildcard(start: Expression, analysis: Analysis): boolean {
  return endsOnlyAt(
    start,
    analysis,
    (node) => trims(node, /^(?::\*|\/:\\\*\$?\/)$/) || TRIMS_WILDCARD.test(argumentAt(node) ?? ""),
  );
}

/**
 * For an argument that used to take the `:*` off by itself. With it a flow log would be replaced, and any variable or
 * output may carry it, so only a value that plainly lacks it stays as it is.
 */
export function withoutWildcard(value: Value, { analysis }: Place): Value | undefined {
  if (typeof value.constant === "string")
    return value.constant.endsWith(":*") ? literal(value.constant.slice(0, -2)) : undefined;
  const isPlain = (node: Expression): boolean => {
    const text = node.file.slice(node);
    if (/^(?:data\.)?aws_cloudwatch_log_group\./.test(text)) return hidesWildcard(node, analysis);
    if (node.kind === "template") return !text.endsWith(':*"');
    return /^(?:(?:data\.)?aws_|null$|trimsuffix\(|replace\()/.test(text);
  };
  return value.sources?.().every(isPlain) ? undefined : conversionOf(value, 'trimsuffix(value, ":*")');
}

/** `trimsuffix(x, END)`, `trim(x, END)` or `replace(x, END, "")`. */
export function trims(node: Expression, end: RegExp): boolean {
  if (!isGivenTo(node, /^(?:trim|trimsuffix|replace)$/)) return false;
  const [, pattern, replacement] = callAround(node)?.call.args ?? [];
  return end.test(literalText(pattern) ?? "") && (!replacement || literalText(replacement) === "");
}

/**
 * The same expression with another attribute of the same resources: `aws_instance.nat[0].id` as `….arn`. Absent unless
 * all that it can give is such an attribute, or nothing.
 */
export function withAttribute({ node }: Value, type: string, names: RegExp, name: string): Value | undefined {
  if (!node) return undefined;
  const root = unwrap(node);
  const { file } = root;
  const ranges: Range[] = [];
  const visit = (each: Expression): boolean => {
    const [, last = ""] = /\.(\w+)$/.exec(file.slice(each)) ?? [];
    const isTraversal = each.kind === "reference" || each.kind === "attribute";
    if (isTraversal && file.text.startsWith(`${type}.`, each.start) && names.test(last))
      return ranges.push({ start: each.end - last.length, end: each.end }) > 0;
    const parts = each.kind === "template" && !each.lone ? [] : partsOf(each);
    return parts.length > 0 ? parts.every(visit) : written(each).constant === "" || each.kind === "null";
  };
  if (!visit(root) || ranges.length === 0) return undefined;
  const starts = [root.start, ...ranges.map(({ end }) => end)];
  const pieces = starts.map((start, index): Code => code`${span(file, start, ranges[index]?.start ?? root.end)}`);
  return { code: joinCode(pieces, name), precedence: written(root).precedence };
}
