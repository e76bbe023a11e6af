/** Writes a block that has the shape which a schema asks for. */

import { type Field, fieldsOf, type SchemaKind } from "../../src/analysis/schema/field.ts";

export interface Choices {
  /** Whether to write an optional argument or block. Required ones are written anyway. */
  wants(path: string): boolean;
  /** Leaves out even what is required. */
  omits?(path: string): boolean;
  /** For a list of objects, which may be written either way. */
  prefersBlock?(path: string): boolean;
  valueOf(path: string, field: Field): string;
}

export function exampleBlock(kind: SchemaKind, type: string, name: string, schema: Field, choices: Choices): string {
  const labels = kind === "provider" ? `"${type}"` : `"${type}" "${name}"`;
  return `${kind} ${labels} {\n${bodyLines(schema, "", choices).join("")}}\n`;
}

function bodyLines(block: Field, prefix: string, choices: Choices): string[] {
  const lines = [...(fieldsOf(block) ?? [])].flatMap(([name, field]) => {
    const path = prefix + name;
    if (field.isReadOnly || choices.omits?.(path) || !(field.isRequired || choices.wants(path))) return [];
    const isBlock = field.isBlock || (field.element?.fields && field.type !== "map" && choices.prefersBlock?.(path));
    if (!isBlock) return [`${name} = ${choices.valueOf(path, field)}\n`];
    return [`${name} {\n`, ...bodyLines(field, `${path}.`, choices), "}\n"];
  });
  return lines.map((line) => `  ${line}`);
}

/** A constant of the field's type. */
export function sampleValue(field: Field): string {
  const element = field.element && sampleValue(field.element);
  if (element) return field.type === "map" ? `{ key = ${element} }` : `[${element}]`;
  if (field.fields)
    return `{ ${[...field.fields].map(([name, each]) => `${name} = ${sampleValue(each)}`).join(", ")} }`;
  if (field.type === "number") return "1";
  return field.type === "bool" ? "true" : '"text"';
}
