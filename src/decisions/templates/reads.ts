/** The ways in which code reads a `template_file`, in either dialect's spelling. */

import { isInstanceStep } from "../../analysis/names/references.ts";
import type { Expression, ReferenceNode } from "../../syntax/nodes.ts";
import { callAround, isCall, literalText, outermost } from "../../syntax/tree.ts";

export interface Read {
  /** The whole access, up to and including the attribute. */
  readonly node: Expression;
  readonly attribute: "rendered" | "id" | "count";
  /** `*`, the digits of a legacy index, or a key. Absent where none is written. */
  readonly instance: string | Expression | undefined;
}

/** Absent for anything that only the data source itself can answer. */
export function readAt(reference: ReferenceNode): Read | undefined {
  const steps = reference.steps.slice(reference.root === "data" ? 3 : 2);
  let instance: Read["instance"] = isInstanceStep(steps[0]) ? steps.shift()?.text : undefined;
  let node: Expression = reference;
  let attribute = steps.map(({ text }) => text).join(".");
  while (attribute === "") {
    const parent: Expression["parent"] = node.parent;
    const isSplat = parent?.kind === "attribute" && parent.name === "*";
    if (parent?.kind === "attribute" && !isSplat) attribute = parent.name;
    else if (instance !== undefined) return undefined;
    else if (parent?.kind === "attribute") instance = "*";
    else if (parent?.kind === "index" && parent.target === node) instance = parent.key;
    else return isCall(parent, "length") ? { node: parent, attribute: "count", instance } : undefined;
    node = parent;
  }
  if (attribute !== "rendered" && attribute !== "id" && attribute !== "count") return undefined;

  const { parent } = node;
  // After `.*.name` an index picks from the resulting list, unlike after `[*].name`.
  const isIndexed = instance === "*" && node === reference && parent?.kind === "index" && parent.target === node;
  return isIndexed ? { node: parent, attribute, instance: parent.key } : { node, attribute, instance };
}

/** The same read, widened to the call that takes one text out of a splat: `element(…, key)` or `join("", …)`. */
export function withPick(read: Read): Read {
  const { call, position } = (read.instance === "*" && callAround(read.node)) || {};
  if (call?.args.length !== 2) return read;
  if (call.name.text === "element" && position === 0) return { ...read, node: call, instance: call.args[1] };
  const isGlued = call.name.text === "join" && position === 1 && literalText(call.args[0]) === "";
  return isGlued ? { ...read, node: call, instance: undefined } : read;
}

/** Code of several lines looks at home here: as an argument's value, or in one call that is. */
export function standsAlone(node: Expression): boolean {
  const written = outermost(node);
  const { parent } = written;
  if (parent?.kind === "call") return parent.args.length === 1 && standsAlone(parent);
  return parent?.kind === "entry" && parent.value === written;
}
