export type FieldType = "string" | "number" | "bool" | "any" | "list" | "set" | "map" | "object";

/** An argument, attribute or nested block of a provider's schema. A whole resource is a field of type "object". */
export interface Field {
  readonly type: FieldType;
  /** For a list, set or map. */
  readonly element?: Field;
  /** For an object. */
  readonly fields?: ReadonlyMap<string, Field>;
  /** A nested block: a list or set of objects, or one object, that must be written without `=`. */
  readonly isBlock?: boolean;
  /** A list or set of at most one block. */
  readonly isSingle?: boolean;
  readonly isRequired?: boolean;
  /** Set by the provider alone. */
  readonly isReadOnly?: boolean;
  /** Optional, and chosen by the provider or the cloud when it is left out. */
  readonly isComputed?: boolean;
  readonly isSensitive?: boolean;
  readonly isDeprecated?: boolean;
  /** Only a release from after the 0.12 era has it, so 0.11 code cannot have set it. */
  readonly isLater?: boolean;
}

export type SchemaKind = "provider" | "resource" | "data";

/** The fields of an object, or of the objects in a list, set or map. */
export function fieldsOf(field: Field | undefined): ReadonlyMap<string, Field> | undefined {
  return (field?.element ?? field)?.fields;
}

/** Follows names through nested blocks and objects, with no indexes between them. */
export function fieldAt(schema: Field | undefined, path: readonly string[]): Field | undefined {
  return path.reduce((field, name) => fieldsOf(field)?.get(name), schema);
}

/** The field is sensitive, or something within it is. */
export function hasSecretField(field: Field | undefined): boolean {
  return (
    field !== undefined &&
    (field.isSensitive || [field.element, ...(field.fields?.values() ?? [])].some(hasSecretField))
  );
}
