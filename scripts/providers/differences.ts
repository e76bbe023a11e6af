/** What a major of a provider no longer has, or has in another shape. */

import { type Field, fieldsOf, type SchemaKind } from "../../src/analysis/schema/field.ts";
import { schemaAt, typesAt } from "../../src/analysis/schema/majors.ts";

export interface Difference {
  readonly kind: SchemaKind;
  readonly type: string;
  /** Names joined by dots. Empty for the type itself. */
  readonly path: string;
  readonly change: "removed" | "read-only" | "required" | "reshaped";
  readonly before: Field | undefined;
  readonly after: Field | undefined;
}

export function differences(provider: string, major: number): Difference[] {
  return (["provider", "resource", "data"] as const).flatMap((kind) =>
    typesAt(provider, major - 1, kind).flatMap((type) => {
      const found = compare(schemaAt(provider, major - 1, kind, type), schemaAt(provider, major, kind, type), []);
      return found.map((difference) => ({ kind, type, ...difference }));
    }),
  );
}

function compare(
  before: Field | undefined,
  after: Field | undefined,
  path: readonly string[],
): Omit<Difference, "kind" | "type">[] {
  const here = changesOf(before, after).map((change) => ({ path: path.join("."), change, before, after }));
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  if (!old || !next) return here;
  const names = new Set([...old.keys(), ...next.keys()]);
  return [...here, ...[...names].flatMap((name) => compare(old.get(name), next.get(name), [...path, name]))];
}

function changesOf(before: Field | undefined, after: Field | undefined): Difference["change"][] {
  if (!after) return ["removed"];
  const changes: Difference["change"][] = [];
  if (after.isRequired && !before?.isRequired) changes.push("required");
  if (before && after.isReadOnly && !before.isReadOnly) changes.push("read-only");
  else if (before && shapeOf(before) !== shapeOf(after)) changes.push("reshaped");
  return changes;
}

/** Such as `list of string`, or `one block`. */
export function shapeOf(field: Field): string {
  if (field.isBlock) return field.isSingle ? `${field.type} of one block` : `${field.type} of blocks`;
  return field.element ? `${field.type} of ${shapeOf(field.element)}` : field.type;
}
