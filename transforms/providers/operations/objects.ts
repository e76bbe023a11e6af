/** Lists of objects that could be written with `=`, and must now be blocks. */

import { type Field, fieldsOf } from "../../../src/edit/index.ts";
import { Body, bodyOf, type Item } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { entriesOf, itemsOf, type Value } from "../draft/value.ts";
import type { Rule } from "../rule.ts";
import { blocksFor } from "./blocks.ts";

export function objectsToBlocks(at: string): Rule {
  return {
    kind: "objects to blocks",
    at,
    shows: "retyped",
    write({ body, name, from, target, fieldIn }) {
      const item = body.argument(name);
      const [old, field] = [fieldIn(from), fieldIn(target) ?? fieldIn(from) ?? fieldIn(target - 1)];
      // Where both forms are taken, only `= []` says that there are to be none.
      const isNone =
        item && itemsOf(item.value)?.length === 0 && fieldIn(target)?.isBlock === undefined && fieldIn(target);
      if (item && field && !isNone) body.succeed(item, blocksOf(name, item.value, field, old));
    },
  };
}

/** `old` tells which keys the objects can have. */
function blocksOf(name: string, list: Value, field: Field, old?: Field): Item[] {
  if (list.constant === null) return [];
  const objects = itemsOf(list)?.map(entriesOf);
  if (objects?.every((each) => each !== undefined))
    return objects.map((entries) => ({
      name,
      body: new Body([...entries].flatMap((entry) => itemsFor(entry, field))),
    }));
  const settable = [...(fieldsOf(field) ?? [])].filter(
    ([key, each]) => !each.isReadOnly && (fieldsOf(old)?.has(key) ?? true),
  );
  const entries = settable.map(([key, { isRequired, isBlock }]): [string, Value] => [
    key,
    expression(isRequired ? `${name}.value.${key}` : `try(${name}.value.${key}, ${isBlock ? "[]" : "null"})`),
  ]);
  const body = new Body(entries.flatMap((entry) => itemsFor(entry, field)));
  return blocksFor(name, { ...list, node: undefined, items: undefined }, () => body);
}

function itemsFor([name, value]: [string, Value], parent: Field): readonly Item[] {
  const field = fieldsOf(parent)?.get(name);
  if (field?.isReadOnly) return [];
  return field?.isBlock ? blocksOf(name, value, field) : bodyOf({ [name]: value }).items;
}
