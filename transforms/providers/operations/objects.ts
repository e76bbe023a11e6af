/** Lists of objects that could be written with `=`, and must now be blocks. */

import { type Field, fieldsOf } from "../../../src/analysis/schema/field.ts";
import { Body, bodyOf, type Item } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { entriesOf, itemsOf, type Value } from "../draft/value.ts";
import type { Rule } from "../rule.ts";

export function objectsToBlocks(at: string): Rule {
  return {
    kind: "objects to blocks",
    at,
    shows: "retyped",
    write({ body, name, field }) {
      const item = body.argument(name);
      if (!item || !field) return;
      const [first, ...rest] = blocksOf(name, item.value, field);
      body.replace(item, ...(first ? [{ ...first, origin: item.origin }, ...rest] : []));
    },
  };
}

function blocksOf(name: string, list: Value, field: Field): Item[] {
  if (list.constant === null) return [];
  const objects = itemsOf(list)?.map(entriesOf);
  if (objects?.every((each) => each !== undefined))
    return objects.map((entries) => ({
      name,
      body: new Body([...entries].flatMap((entry) => itemsFor(entry, field))),
    }));
  const settable = [...(fieldsOf(field) ?? [])].filter(([, each]) => !each.isReadOnly);
  const entries = settable.map(([key, { isRequired, isBlock }]): [string, Value] => [
    key,
    expression(isRequired ? `${name}.value.${key}` : `try(${name}.value.${key}, ${isBlock ? "[]" : "null"})`),
  ]);
  const body = new Body(entries.flatMap((entry) => itemsFor(entry, field)));
  return [{ name, body, repeat: { forEach: list, iterator: name } }];
}

function itemsFor([name, value]: [string, Value], parent: Field): readonly Item[] {
  const field = fieldsOf(parent)?.get(name);
  return field?.isBlock ? blocksOf(name, value, field) : bodyOf({ [name]: value }).items;
}
