import type { Field } from "../analysis/schema/field.ts";
import { writeType } from "../analysis/values/type-syntax.ts";
import { entriesNamed, entryNamed } from "../syntax/tree.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import { type Edit, respell } from "./edits.ts";
import { addEntry } from "./entries.ts";

/** Replaces the variable's quoted type, in override files too, or adds one below its description. */
export function declareType(variable: Declaration, module: Module, type: Field): readonly Edit[] {
  const text = writeType(type);
  const written = module.definitionsOf(variable).flatMap(({ body }) => entriesNamed(body, "type"));
  if (written.length > 0) {
    const quoted = written.map(({ value }) => value).filter((value) => value.kind === "template");
    return quoted.flatMap((value) => {
      const replacement = value.file.isJson ? JSON.stringify(text) : text;
      return replacement === value.file.slice(value) ? [] : [respell(value, replacement)];
    });
  }
  const { body, file } = variable;
  if (!body) return [];
  const description = entryNamed(body, "description");
  return addEntry(
    body,
    file.isJson ? `"type": "${text}"` : `type = ${text}`,
    description === body.entries[0] ? description : undefined,
  );
}
