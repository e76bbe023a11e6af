/** Blocks whose content has become arguments of the block around them. */

import { code, Precedence } from "../../../src/edit/index.ts";
import type { Block } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { itemsOf, mentions, type Value, written } from "../draft/value.ts";
import type { Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";

export interface Flattening {
  /** What the block's arguments meant when they were left out, as expressions. */
  readonly defaults?: Readonly<Record<string, string>>;
  readonly read?: Rule["read"];
}

/**
 * A single block is gone. `successors` gives each new argument as an expression that names the block's arguments with
 * `it_` before them. One that comes to `null` is left out.
 */
export function flattenBlock(at: string, successors: Readonly<Record<string, string>>, how: Flattening = {}): Rule {
  return {
    kind: "flatten block",
    at,
    shows: "gone",
    to: [...pathOf(at).slice(0, -1), Object.keys(successors)[0]].join("."),
    read: how.read,
    write(place) {
      const [block, second] = place.body.blocks(place.name);
      if (!block || second) return;
      const items = Object.entries(successors)
        .filter(([name]) => !place.body.has(name))
        .map(([name, text]) => ({ name, value: valueFrom(block, text, how.defaults) }))
        .filter(({ value }) => value.constant !== null);
      place.body.replace(block);
      for (const item of items) place.body.add(item);
    },
  };
}

/** The expression, for use outside the block. A `dynamic` block gives `null` when it is not there. */
export function valueFrom({ body, repeat }: Block, text: string, defaults: Flattening["defaults"] = {}): Value {
  const names = Array.from(text.matchAll(/\bit_(\w+)/g), ([whole, name = ""]) => [
    whole,
    body.value(name) ?? expression(defaults[name] ?? "null"),
  ]);
  const value = expression(text, Object.fromEntries(names));
  if (!repeat || value.constant === null) return value;
  const condition = onceWhen(repeat.forEach);
  if (condition && !mentions(value, new RegExp(`\\b${repeat.iterator}\\.(?:key|value)\\b`)))
    return expression("condition ? value : null", { condition, value });
  const pairs = expression("[for key, value in all : { key = key, value = value }]", { all: repeat.forEach });
  return { code: code`one([for ${repeat.iterator} in ${pairs.code} : ${value.code}])`, precedence: Precedence.primary };
}

/** The `x` of `x ? [1] : []`. */
function onceWhen({ node }: Value): Value | undefined {
  if (node?.kind !== "conditional") return undefined;
  const [yes, no] = [node.whenTrue, node.whenFalse].map((branch) => itemsOf(written(branch))?.length);
  return yes === 1 && no === 0 ? written(node.condition) : undefined;
}
