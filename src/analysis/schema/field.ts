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
  readonly isSensitive?: boolean;
  /** Only a release from after the 0.12 era has it, so 0.11 code cannot have set it. */
  readonly isLater?: boolean;
}

export type SchemaKind = "provider" | "resource" | "data";

/** The field is sensitive, or something within it is. */
export function hasSecretField(field: Field | undefined): boolean {
  return (
    field !== undefined &&
    (field.isSensitive || [field.element, ...(field.fields?.values() ?? [])].some(hasSecretField))
  );
}
