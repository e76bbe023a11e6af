/** 0.11 compared `ignore_changes` with the start of each flat key in the state, such as `disk.0.size` or `tags.a.b`. */

import { accessor, distinct, type Field, fieldAt, fieldsOf, isIdentifier, quote } from "../../../src/edit/index.ts";

export interface AttributePath {
  readonly text: string;
  /** It named how many elements there are, one element of a set, or the start of a map's keys. */
  readonly widened?: "size" | "hash" | "prefix";
  /** Where it ends in a map's key. */
  readonly member?: { readonly map: string; readonly key: string };
}

const INDEX = /^~?\d+$/;
/** No list is this long, and few hashes are shorter. */
const HASH = /^~?\d{5,}$/;

/** Absent where the key can match nothing. */
export function pathOfFlatKey(key: string, schema: Field | undefined): AttributePath | undefined {
  const [first = "", ...steps] = key.replace(/\.$/, "").split(".");
  if (!isIdentifier(first)) return undefined;
  const finalDot = key.endsWith(".") ? "." : "";
  let text = first;
  let field = schema?.fields?.get(first);
  let isElement = false;
  for (const [index, step] of steps.entries()) {
    if (step === "%" || step === "#") return { text, widened: "size" };
    if (step === "*") return undefined;
    const isIndex = INDEX.test(step);
    const type = field?.type ?? (isIndex ? (HASH.test(step) ? "set" : "list") : isElement ? "object" : "map");
    if (type === "map" || type === "any") return pathInMap(text, steps.slice(index).join(".") + finalDot);
    if (type === "set") return isIndex ? { text, widened: "hash" } : undefined;
    if (type === "list") {
      if (!isIndex) return undefined;
      text += `[${step}]`;
      field = field?.element;
    } else if (type !== "object") return undefined;
    else if (!isIndex) {
      if (field?.fields && !field.fields.has(step)) return undefined;
      text += accessor(step);
      field = field?.fields?.get(step);
    }
    isElement = isIndex;
  }
  return { text };
}

/** A last step that names no argument, such as `load_balancer`, stood for all that start with it. */
export function completionsOf(key: string, schema: Field | undefined): string[] {
  const steps = key.split(".");
  const last = steps.pop() ?? "";
  const names = steps.filter((step) => !INDEX.test(step));
  const fields = fieldsOf(fieldAt(schema, names));
  if (!fields || last === "" || fields.has(last)) return [];
  return [...fields]
    .filter(([name, { isReadOnly, isLater }]) => name.startsWith(last) && !isReadOnly && !isLater)
    .map(([name]) => [...steps, name].join("."));
}

function pathInMap(map: string, key: string): AttributePath {
  return { text: `${map}[${quote(key)}]`, member: { map, key } };
}

/** The start of the tags and labels that Kubernetes adds to what it uses. */
const KUBERNETES_PREFIX = /^(?:kubernetes|k8s)(?:\.(?:io(?:\/(?:(?:cluster|role)\/?)?)?)?)?$/;
const ENDS_IN_SEPARATOR = /[./:_-]$/;

/** 0.11 also ignored each key that starts with the given one. `written` are the keys that the code gives the map. */
export function withLongerKeys(
  { map, key }: NonNullable<AttributePath["member"]>,
  written: readonly string[],
): AttributePath[] {
  const matches = written.filter((each) => each.startsWith(key));
  if (KUBERNETES_PREFIX.test(key) || (matches.length === 0 && ENDS_IN_SEPARATOR.test(key)))
    return [{ text: map, widened: "prefix" }];
  return distinct(ENDS_IN_SEPARATOR.test(key) ? matches : [key, ...matches]).map((each) => pathInMap(map, each));
}
