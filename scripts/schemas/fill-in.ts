import type { Field } from "../../src/analysis/schema/field.ts";

/** Adds the fields that only a later release of a block has. Whatever the old one defines stays as it is. */
export function fillIn(old: Field, later: Field): Field {
  if (old.element) return { ...old, element: fillIn(old.element, later) };
  const fields = new Map(old.fields);
  for (const [name, field] of (later.element ?? later).fields ?? []) {
    const known = fields.get(name);
    // Code written for the old release lacks a new field, so it cannot count as required.
    if (!known) fields.set(name, { ...field, isRequired: false, isLater: true });
    // An attribute's object type is left alone: a value of it must have exactly its fields.
    else if (known.isBlock && field.isBlock) fields.set(name, fillIn(known, field));
  }
  return { ...old, fields };
}
