/** Writes the format that src/analysis/schema/provider-index.ts describes and reads. */

import type { Field } from "../../src/analysis/schema/field.ts";
import { FLAG_CODES, type Flag, TYPE_CODES } from "../../src/analysis/schema/provider-index.ts";

export function encodeIndex(schemas: ReadonlyMap<string, Field>, omitted: readonly Flag[] = []): string {
  const codes = Object.entries(FLAG_CODES).filter(([flag]) => !omitted.includes(flag as Flag));
  const objectKeys = new Map<string, string>();

  function encodeFields(object: Field): string {
    return [...(object.fields ?? [])].map(([name, field]) => `${name}:${encodeField(field)}`).join(" ");
  }

  function encodeField(field: Field): string {
    const flags = codes.map(([flag, code]) => (field[flag as Flag] ? code : ""));
    const head = flags.join("") + TYPE_CODES[field.type];
    if (field.element) return head + encodeField(field.element);
    if (field.type !== "object") return head;
    const fields = encodeFields(field);
    if (!objectKeys.has(fields)) objectKeys.set(fields, String(objectKeys.size));
    return head + objectKeys.get(fields);
  }

  const lines = [...schemas].map(([key, schema]) => `${key}\t${encodeFields(schema)}\n`);
  for (const [fields, key] of objectKeys) lines.push(`${key}\t${fields}\n`);
  return lines.sort().join("");
}
