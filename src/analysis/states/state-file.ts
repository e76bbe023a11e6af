import { listOf, mapOf, SCALAR, scalar, Type, UNKNOWN, union, type Value, withTypes } from "../values/value.ts";

interface StateFile {
  readonly outputs?: Record<string, { readonly value: unknown; readonly type: unknown }>;
  readonly modules?: readonly { readonly path: readonly string[]; readonly outputs?: StateFile["outputs"] }[];
}

/** The root outputs of a local state file, of format 3 or 4. Nothing if it is not one. */
export function readStateOutputs(text: string): ReadonlyMap<string, Value> | undefined {
  try {
    const state: StateFile = JSON.parse(text);
    const outputs = state.outputs ?? state.modules?.find(({ path }) => path.length === 1)?.outputs;
    return (
      outputs &&
      new Map(Object.entries(outputs).map(([name, { value, type }]) => [name, typed(valueOfJson(value), type)]))
    );
  } catch {
    return undefined;
  }
}

/** Format 4 writes a set as a list, and says so in the type. */
function typed(value: Value, type: unknown): Value {
  return Array.isArray(type) && type[0] === "set" ? withTypes(value, Type.set) : value;
}

/** Once its producer has migrated, a string that reads as a number or a boolean may have become one. */
function valueOfJson(json: unknown): Value {
  if (json === null) return UNKNOWN;
  if (Array.isArray(json)) return listOf(union(json.map(valueOfJson)));
  if (typeof json === "object") return mapOf(union(Object.values(json).map(valueOfJson)));
  const text = String(json);
  return scalar(/^(?:true|false|-?[\d.]+)$/.test(text) ? SCALAR : Type.string, [text], UNKNOWN.traits);
}
