/** Between a variable's `type` as it is written and as a field. */
import type { Expression } from "../../syntax/nodes.ts";
import { literalText } from "../../syntax/tree.ts";
import { ANY, BOOL, NUMBER, STRING } from "../schema/built-in-schemas.ts";
import type { Field } from "../schema/field.ts";

const KEYWORDS: Readonly<Record<string, Field>> = {
  string: STRING,
  number: NUMBER,
  bool: BOOL,
  list: { type: "list", element: ANY },
  map: { type: "map", element: ANY },
};

export function readType(node: Expression | undefined): Field {
  if (node?.kind === "reference") return KEYWORDS[node.file.slice(node)] ?? ANY;
  if (node?.kind === "template") return readTypeText(literalText(node) ?? "");
  if (node?.kind !== "call") return ANY;
  const [argument] = node.args;
  const name = node.name.text;
  if (name === "list" || name === "set" || name === "map") return { type: name, element: readType(argument) };
  if (name === "optional") return readType(argument);
  if (name !== "object" || argument?.kind !== "object") return ANY;
  return {
    type: "object",
    fields: new Map(argument.entries.map((entry) => [entry.name ?? "", readType(entry.value)])),
  };
}

/** JSON writes a type as a string, and 0.12 still took the three quoted types of 0.11. */
function readTypeText(text: string): Field {
  const [, collection, inner] = /^(list|set|map)\((.*)\)$/.exec(text) ?? [];
  return collection ? { type: collection as "list", element: readTypeText(inner as string) } : (KEYWORDS[text] ?? ANY);
}

export function writeType(type: Field): string {
  return type.element ? `${type.type}(${writeType(type.element)})` : type.type;
}
