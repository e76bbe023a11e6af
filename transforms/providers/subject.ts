/** Reads the `at` of a rule. */

import { distinct, type SchemaKind } from "../../src/edit/index.ts";

export interface Subject {
  readonly kind: SchemaKind;
  /** Empty for the provider's own block. */
  readonly type: string;
  readonly path: readonly string[];
}

export function subjectOf(at: string): Subject {
  const [first = "", ...rest] = at.replace("{data.,}", "").split(".");
  if (first === "provider") return { kind: first, type: "", path: rest };
  if (first === "data") return { kind: first, type: rest[0] ?? "", path: rest.slice(1) };
  return { kind: "resource", type: first, path: rest };
}

export function pathOf(at: string): readonly string[] {
  return subjectOf(at).path;
}

/** As `at` spells a type. */
export function typeKey(kind: SchemaKind, type: string): string {
  return kind === "provider" ? kind : kind === "data" ? `data.${type}` : type;
}

/** Every spelling of a text with `{a,b}` in it. Only `{data.,}`, for a resource and its data source, may hold a dot. */
export function alternativesOf(text: string): string[] {
  if (!text.includes("{")) return [text];
  const [whole = "", list] = /\{([^{}]*)\}/.exec(text) ?? [];
  return distinct((list ?? "").split(",").flatMap((each) => alternativesOf(text.replace(whole, each))));
}
