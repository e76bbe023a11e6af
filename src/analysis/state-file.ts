import { listOf, mapOf, SCALAR, scalar, Type, UNKNOWN, union, type Value } from "./value.ts";

interface StateFile {
  readonly outputs?: Record<string, { readonly value: unknown }>;
  readonly modules?: readonly { readonly path: readonly string[]; readonly outputs?: StateFile["outputs"] }[];
}

/** The root outputs of a local state file, of format 3 or 4. Nothing if it is not one. */
export function readStateOutputs(text: string): ReadonlyMap<string, Value> | undefined {
  try {
    const state: StateFile = JSON.parse(text);
    const outputs = state.outputs ?? state.modules?.find(({ path }) => path.length === 1)?.outputs;
    return outputs && new Map(Object.entries(outputs).map(([name, { value }]) => [name, valueOfJson(value)]));
  } catch {
    return undefined;
  }
}

/** Once its producer has migrated, a string that reads as a number or a boolean may have become one. */
function valueOfJson(json: unknown): Value {
  if (json === null) return UNKNOWN;
  if (Array.isArray(json)) return listOf(union(json.map(valueOfJson)));
  if (typeof json === "object") return mapOf(union(Object.values(json).map(valueOfJson)));
  const text = String(json);
  return scalar(/^(?:true|false|-?[\d.]+)$/.test(text) ? SCALAR : Type.string, [text], UNKNOWN.traits);
}
