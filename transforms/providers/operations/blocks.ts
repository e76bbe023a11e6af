/** Blocks that became arguments, arguments that became blocks, and lists that became sets. */

import { declarationAt, type Expression, ITEM, type Node, Use } from "../../../src/edit/index.ts";
import { type Body, bodyOf, type Item } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { entriesOf, itemsOf, literal, mayBe, type Value } from "../draft/value.ts";
import { endsOnlyAt, isGivenTo, isIndexed } from "../reads/observers.ts";
import type { Reading, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";
import { type Shape, valueOfBlocks } from "./block-values.ts";

/** `x { … }` is now `x = { … }`, or `x = [{ … }]`. `nested` says the same of the blocks in it; the default is a list. */
export function blockToAttribute(at: string, shape: Shape, nested: Readonly<Record<string, Shape>> = {}): Rule {
  return {
    kind: "block to attribute",
    at,
    shows: "retyped",
    read: shape === "object" ? asListOfOne : undefined,
    write({ body, name }) {
      const [first, ...rest] = body.blocks(name);
      if (!first) return;
      body.replace(first, { name, value: valueOfBlocks([first, ...rest], shape, nested), origin: first.origin });
      for (const block of rest) body.replace(block);
    },
  };
}

/**
 * A list or map argument is now one block for each element. `content` gives each of the block's arguments as an
 * expression of the element's `key` and `value`.
 */
export function attributeToBlocks(
  at: string,
  name: string,
  content: Readonly<Record<string, string>>,
  read?: Rule["read"],
): Rule {
  return {
    kind: "attribute to blocks",
    at,
    shows: pathOf(at).at(-1) === name ? "retyped" : "gone",
    to: [...pathOf(at).slice(0, -1), name].join("."),
    read,
    write(place) {
      const item = place.body.argument(place.name);
      if (!item) return;
      const contentOf = (key: Value, value: Value): Body =>
        bodyOf(
          Object.fromEntries(Object.entries(content).map(([each, text]) => [each, expression(text, { key, value })])),
        );
      place.body.succeed(item, blocksFor(name, item.value, contentOf));
    },
  };
}

/** A plain block for each element of a collection that is written out, and otherwise a `dynamic` one. */
export function blocksFor(name: string, collection: Value, contentOf: (key: Value, value: Value) => Body): Item[] {
  if (collection.constant === null) return [];
  const { node } = collection;
  const elements = node?.file.commentsIn(node).length
    ? undefined
    : (itemsOf(collection)?.entries() ?? entriesOf(collection));
  if (elements)
    return Array.from<[string | number, Value], Item>(elements, ([key, value]) => ({
      name,
      body: contentOf(literal(key), value),
    }));
  const body = contentOf(expression(`${name}.key`), expression(`${name}.value`));
  const forEach = mayBe(collection, null) ? expression("all == null ? [] : all", { all: collection }) : collection;
  return [{ name, body, repeat: { forEach, iterator: name } }];
}

/** `[*]` makes a list of an object, and an empty one of `null`. */
function asListOfOne({ name, traversal, position, isIndexedByZero, isFromBefore }: Reading): string | undefined {
  if (isIndexedByZero) return `[self.${name}]`;
  return isFromBefore && position === traversal.steps.length - 1 ? `self.${name}[*]` : undefined;
}

/** A single block is now a list of one, so a read needs an index. `isNested`: the same goes for blocks within it. */
export function objectToList(at: string, options: { readonly isNested?: boolean } = {}): Rule {
  const read: Rule["read"] = ({ name, traversal, position, isFollowedByName, isFromBefore }) => {
    const next = traversal.steps[position + 1];
    if (isFollowedByName || next?.name !== undefined) return `self.${name}[0]`;
    if (next || !isFromBefore || isGivenTo(traversal.node, /^one$/)) return undefined;
    if (!options.isNested) return `one(self.${name})`;
    return {
      message: `${name} is now a list of one object, and so are the blocks within it. This reads it whole.`,
      remedy: "Read the arguments that you need one by one, with [0] after the name of each block.",
    };
  };
  return { kind: "object to list", at, shows: "retyped", read };
}

/** A set has no index. With one element `tolist` gives it one; a longer list has lost its order, which needs a review. */
export function listToSet(at: string, options: { readonly isSingle?: boolean } = {}): Rule {
  return {
    kind: "list to set",
    at,
    shows: "retyped",
    read(read) {
      const use = listUseOf(read);
      if (!use) return undefined;
      if (options.isSingle || hasOneElement(read) || use === "passed on") return `tolist(self.${read.name})`;
      return {
        message: `${read.name} is now a set, which has no order, so its elements cannot be picked by position.`,
        remedy: "Pick the element by its content with a for expression, or use one() if there is only one.",
      };
    },
  };
}

function hasOneElement({ top, path }: Reading): boolean {
  const [body, other] = top.bodiesAt(path.slice(0, -1));
  const [item, second] = body?.named(path.at(-1) as string) ?? [];
  return item !== undefined && !other && !second && (item.body ? !item.repeat : itemsOf(item.value)?.length === 1);
}

/** How a read counts on getting a list. Only an index right after it proves that the code is from before the change. */
export function listUseOf(read: Reading): "ordered" | "passed on" | undefined {
  if (isIndexed(read)) return "ordered";
  const { node, steps } = read.traversal;
  if (!read.isFromBefore || isGivenTo(node, /^(?:tolist|toset|sort|length|contains)$/)) return undefined;
  const uses = read.analysis.uses.of(
    node,
    steps.slice(0, read.position).some(({ kind }) => kind === "splat") ? [ITEM] : [],
  );
  if (uses & Use.order) return "ordered";
  return uses & (Use.needsList | Use.output) && read.position === steps.length - 1 ? "passed on" : undefined;
}

/** A list comes in whatever order the cloud gives, and cannot be a `for_each`. So it is made a set again. */
export function setToList(at: string): Rule {
  return { kind: "set to list", at, shows: "retyped", read: asSet };
}

export function asSet({ traversal: { node }, name, analysis, isFromBefore }: Reading): string | undefined {
  const isForEach =
    node.parent?.kind === "entry" && node.parent.name === "for_each" && declarationAt(node.parent.parent as Node);
  const ignoresOrder = (each: Expression): boolean =>
    isGivenTo(each, /^(?:toset|sort|length|contains|set\w+)$/) || analysis.slots.fieldOf(each)?.type === "set";
  return isForEach || (isFromBefore && !endsOnlyAt(node, analysis, ignoresOrder)) ? `toset(self.${name})` : undefined;
}
