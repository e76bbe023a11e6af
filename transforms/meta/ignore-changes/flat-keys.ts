/** 0.11 compared `ignore_changes` with the start of each flat key in the state, such as `disk.0.size` or `tags.a.b`. */

import { accessor, type Field, isIdentifier, quote } from "../../../src/edit/index.ts";

export interface AttributePath {
  readonly text: string;
  /** `size`: it named how many elements there are. `hash`: it named one element of a set. */
  readonly widened?: "size" | "hash";
}

/** No list is this long, and few hashes are shorter. */
const HASH = /^~?\d{5,}$/;

/** Absent where the key can match nothing. */
export function pathOfFlatKey(key: string, schema: Field | undefined): AttributePath | undefined {
  const [first = "", ...steps] = key.replace(/\.$/, "").split(".");
  if (!isIdentifier(first)) return undefined;
  let text = first;
  let field = schema?.fields?.get(first);
  let isElement = false;
  for (const [index, step] of steps.entries()) {
    if (step === "%" || step === "#") return { text, widened: "size" };
    if (step === "*") return undefined;
    const isIndex = /^~?\d+$/.test(step);
    const type = field?.type ?? (isIndex ? (HASH.test(step) ? "set" : "list") : isElement ? "object" : "map");
    if (type === "map" || type === "any") return { text: `${text}[${quote(steps.slice(index).join("."))}]` };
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
