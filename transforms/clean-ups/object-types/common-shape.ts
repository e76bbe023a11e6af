/** The most exact type that all of a variable's values have, with every string, number and bool converted as before. */

import {
  ANY,
  type Analysis,
  BOOL,
  type Expression,
  type Field,
  isIdentifier,
  type ListNode,
  NUMBER,
  type ObjectNode,
  STRING,
  Type,
  unwrap,
  valueEntryOf,
} from "../../../src/edit/index.ts";

const SCALARS: ReadonlyMap<number, Field> = new Map([
  [Type.string, STRING],
  [Type.number, NUMBER],
  [Type.bool, BOOL],
]);

const MAX_LOCALS = 8;

/** Wherever the type stays as it was declared, the result holds that very field. */
export function commonShape(given: readonly Expression[], declared: Field, analysis: Analysis): Field | undefined {
  const isOpen = (type: Field): boolean => type.type === "any" || type.type === "map";
  if (!isOpen(declared) && declared.type !== "list") return declared;
  const values = given.map((value) => writtenValue(value, analysis)).filter(({ kind }) => kind !== "null");
  const inner = declared.element ?? ANY;
  const collection = (type: "list" | "map", items: readonly Expression[]): Field | undefined => {
    const element = commonShape(items, inner, analysis);
    return element && (element === declared.element ? declared : { type, element });
  };

  if (values.length > 0 && declared.type !== "map" && values.every((value): value is ListNode => value.kind === "list"))
    return collection(
      "list",
      values.flatMap(({ items }) => items),
    );
  if (values.length > 0 && isOpen(declared) && values.every((value): value is ObjectNode => value.kind === "object")) {
    const members = values.flatMap(({ entries }) => entries.map(({ value }) => value));
    // A map of like records is a table, which gets more rows.
    const isTable = members.length > 0 && members.every((member) => writtenValue(member, analysis).kind === "object");
    const table = isTable ? collection("map", members) : undefined;
    if (table) return table;
    // map(any) gives all its elements one type.
    const unified = declared.type === "map" && inner.type === "any" ? commonShape(members, ANY, analysis) : inner;
    return (
      (unified && recordOf(values, unified, analysis)) ??
      (declared.type === "map" && inner.type !== "any" ? declared : undefined)
    );
  }
  if (declared.type !== "any") return inner.type === "any" ? undefined : declared;
  const [type, ...others] = scalarTypesOf(values, analysis);
  return others.length === 0 ? type : undefined;
}

function recordOf(values: readonly ObjectNode[], declared: Field, analysis: Analysis): Field | undefined {
  const names = values[0]?.entries.map(({ name }) => name ?? "") ?? [];
  const hasNames = ({ entries }: ObjectNode): boolean =>
    entries.length === names.length && names.every((name) => entries.some((entry) => entry.name === name));
  if (names.length === 0 || names[0] === "for" || !names.every(isIdentifier) || !values.every(hasNames))
    return undefined;
  const fields = new Map<string, Field>();
  for (const name of names) {
    const members = values.flatMap(({ entries }) =>
      entries.flatMap((entry) => (entry.name === name ? entry.value : [])),
    );
    const field = commonShape(members, declared, analysis);
    if (!field) return undefined;
    fields.set(name, field);
  }
  return { type: "object", fields };
}

/** Distinct, with nothing for a value that may be anything else. */
function scalarTypesOf(values: readonly Expression[], { before }: Analysis): (Field | undefined)[] {
  return [...new Set(values.map((value) => SCALARS.get(before.of(value).types)))];
}

/** Looks through locals. */
function writtenValue(expression: Expression, analysis: Analysis, depth = 0): Expression {
  const node = unwrap(expression);
  const named = analysis.references.resolve(node);
  if (named?.declaration.kind !== "local" || named.rest.length > 0 || depth === MAX_LOCALS) return node;
  return writtenValue(valueEntryOf(named.declaration, named.module)?.value ?? node, analysis, depth + 1);
}
