/** Between nested values and 0.11's flat attributes, such as `tags.%` and `ingress.0.port`. */
import type { Field } from "../../analysis/schema/field.ts";
import type { Flatmap, Json } from "./stored-state.ts";

export type Scalar = string | number | boolean | null;

export function isObject(value: Json | undefined): value is { readonly [key: string]: Json } {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every scalar by its dotted path. `sizes` receives the length of each list and map. */
export function flatten(value: Json | undefined, sizes?: Map<string, number>): Map<string, Scalar> {
  const leaves = new Map<string, Scalar>();
  const visit = (node: Json, path: string): void => {
    if (typeof node !== "object" || node === null) {
      leaves.set(path, node);
      return;
    }
    sizes?.set(path, Object.keys(node).length);
    for (const [key, child] of Object.entries(node)) visit(child, path ? `${path}.${key}` : key);
  };
  if (value !== undefined) visit(value, "");
  return leaves;
}

type Entries = readonly (readonly [key: string, text: string])[];

/** An object, with the types that the schema gives, and strings elsewhere. */
export function unflatten(flat: Flatmap, schema: Field | undefined): { [key: string]: Json } {
  return Object.fromEntries(
    [...byFirstStep(Object.entries(flat))].map(([name, entries]) => [name, build(entries, schema?.fields?.get(name))]),
  );
}

/** Each group's keys lose that step. A scalar is left with an empty key. */
function byFirstStep(
  entries: Entries,
  stepOf = (key: string): string => key.split(".", 1)[0] as string,
): Map<string, Entries> {
  const groups = [...Map.groupBy(entries, ([key]) => stepOf(key))];
  return new Map(groups.map(([step, group]) => [step, group.map(([key, text]) => [key.slice(step.length + 1), text])]));
}

function build(entries: Entries, field: Field | undefined): Json {
  const scalar = entries.find(([key]) => key === "")?.[1];
  if (scalar !== undefined) {
    if (field?.type === "bool") return scalar === "true" || scalar === "1";
    return field?.type === "number" && scalar !== "" ? Number(scalar) : scalar;
  }
  const inner = entries.filter(([key]) => key !== "#" && key !== "%");
  if (entries.some(([key]) => key === "#")) {
    const items = [...byFirstStep(inner)].sort(([a], [b]) => Number(a) - Number(b));
    const values = items.map(([, group]) => build(group, field?.element));
    // Later engines order a set of strings by its text, and not by its hashes.
    return field?.type === "set" && values.every((value) => typeof value === "string") ? values.toSorted() : values;
  }
  if (inner.length === entries.length) return unflatten(Object.fromEntries(inner), field);
  // A map's key may hold dots, so it ends only where a nested list or map is marked.
  const nested = inner.flatMap(([key]) => (/\.[#%]$/.test(key) ? [key.slice(0, -1)] : [])).sort();
  const groups = byFirstStep(inner, (key) => nested.find((prefix) => key.startsWith(prefix))?.slice(0, -1) ?? key);
  return Object.fromEntries([...groups].map(([key, group]) => [key, build(group, field?.element)]));
}
