/** What an expression can evaluate to: a summary of all its possible values. */
import { addToGroup, distinct } from "../../support/collections.ts";
import { memoizeWeakly } from "../../support/memoize.ts";
import type { Field, FieldType } from "../schema/field.ts";

/** Types in the newer language. A value has a set of them, as bits. */
export const Type = { string: 1, number: 2, bool: 4, list: 8, set: 16, map: 32, unknown: 64 } as const;
export const SCALAR: number = Type.string | Type.number | Type.bool;
export const SEQUENCE: number = Type.list | Type.set;

/** Things that are true of at least one of the possible values. */
export const Trait = {
  /** It is not among the texts, because only an apply can tell. */
  computed: 1,
  /** It is not among the texts, because it is a variable that nothing here sets, or that any caller may. */
  unset: 2,
  /** A boolean that 0.11 spelled "1" or "0". */
  flag: 4,
  /** An empty string, list or map. */
  empty: 8,
  /** A map with keys beyond its fields. */
  otherKeys: 16,
  /** It has more bytes than characters, as later engines count them. */
  wide: 32,
  sensitive: 64,
  /** It is made from a variable, to which callers out of sight may give other values. */
  outside: 128,
  /** A list or map whose declared type converts every element, and so the default of a `lookup` too. */
  uniform: 256,
  /** Any text that was written out of sight, as it was written. An unquoted `true` there was "1", and is now the word. */
  callersText: 512,
  /** It is a flag, or is made from something that holds one. */
  mayHoldFlags: 1024,
} as const;

/** What anything made from a value takes over. */
const INHERITED: number = Trait.wide | Trait.sensitive | Trait.outside | Trait.mayHoldFlags;
/** The traits of what a caller out of sight gives. */
export const ANY_CALLERS: number = Trait.outside | Trait.unset | Trait.callersText | Trait.empty;
const MAX_TEXTS = 24;
const MAX_MERGE_DEPTH = 8;
const WIDE = /[^\0-\x7f]|\r\n/;
const NO_TEXTS: readonly string[] = [];

export interface Value {
  readonly types: number;
  readonly traits: number;
  /** The scalars that it is known to take, as 0.11 spelled them. */
  readonly texts: readonly string[];
  /** All of a list's elements, or all of a map's values. */
  readonly element: Value | undefined;
  readonly fields: ReadonlyMap<string, Value> | undefined;
  /** Where the value is a resource or one of its nested blocks. */
  readonly schema: Field | undefined;
}

/** Spreading a value would give a copy of another layout, which slows all code that reads values. */
export function makeValue(
  types: number,
  traits: number,
  texts: readonly string[] = NO_TEXTS,
  element?: Value,
  fields?: Value["fields"],
  schema?: Field,
): Value {
  return { types, traits, texts, element, fields, schema };
}

export const NOTHING: Value = makeValue(0, 0);
export const UNKNOWN: Value = makeValue(Type.unknown, Trait.computed | Trait.empty | Trait.otherKeys);
export const ANY_STRING: Value = makeValue(Type.string, Trait.computed | Trait.empty);

export function has(value: Value, traits: number): boolean {
  return (value.traits & traits) !== 0;
}

/** It has a type, and none but these. */
export function isOnly(value: Value, types: number): boolean {
  return value.types !== 0 && (value.types & ~types) === 0;
}

/** The texts are all that the code here can give it. */
export function isKnownInSight(value: Value): boolean {
  return value.texts.length > 0 && !has(value, Trait.computed | Trait.unset);
}

/** The texts are all that any caller can give it. */
export function isFullyKnown(value: Value): boolean {
  return isKnownInSight(value) && !has(value, Trait.outside);
}

/** It is a boolean that 0.11 spelled "1" or "0", and works as a condition whatever its type is now. */
export function holdsOnlyFlags(value: Value): boolean {
  return (
    (value.traits & (Trait.flag | Trait.computed | Trait.callersText)) === Trait.flag &&
    isOnly(value, Type.string | Type.bool) &&
    value.texts.every((text) => text === "1" || text === "0")
  );
}

/** Either value. Where the default is a boolean, so is what a caller gives in its place. */
export function withDefault(given: Value, fallback: Value | undefined, depth = 0): Value {
  const both = union([fallback, given], depth);
  if (!fallback || !holdsOnlyFlags(fallback) || !has(given, Trait.callersText)) return both;
  const types = both.types & Type.unknown ? (both.types & ~Type.unknown) | Type.string : both.types;
  const flag = altered(both, types, both.traits & ~Trait.callersText);
  return holdsOnlyFlags(flag) ? flag : both;
}

/** What a map may hold under a key that is not among its fields. */
function otherMember(map: Value): Value | undefined {
  const { element, fields, types } = map;
  const isOpen = has(map, Trait.otherKeys) || !fields || types !== Type.map;
  if (!element || !has(map, Trait.callersText)) return isOpen ? element : undefined;
  // Nothing says that a key which only a caller gives holds what the others do.
  return isOpen ? withTraits(element, Trait.callersText) : callersOwn(element);
}

function callersOwn({ types, element }: Value): Value {
  return makeValue(types, ANY_CALLERS, NO_TEXTS, element && callersOwn(element));
}

export function inheritedTraits(values: readonly Value[]): number {
  return values.reduce((traits, value) => traits | (value.traits & INHERITED), 0);
}

export function scalar(types: number, texts: readonly string[], traits = 0): Value {
  let all = traits;
  for (const text of texts) all |= text === "" ? Trait.empty : WIDE.test(text) ? Trait.wide : 0;
  return withFewTexts(types, all, texts);
}

function withFewTexts(types: number, traits: number, texts: readonly string[]): Value {
  const kept = texts.length > 1 ? distinct(texts) : texts;
  if (kept.length <= MAX_TEXTS) return makeValue(types, traits, kept);
  return makeValue(types, traits | Trait.computed, unusualFirst(kept).slice(0, MAX_TEXTS));
}

/** Where not all texts can be kept, those that read differently in the two dialects matter most. */
function unusualFirst(texts: readonly string[]): string[] {
  const isUnusual = (text: string): number => Number(/^(?:-\d|0.|[TF]\w{0,4}$|$)/.test(text));
  return texts.toSorted((a, b) => isUnusual(b) - isUnusual(a));
}

export function listOf(element: Value | undefined, traits: number = Trait.empty): Value {
  return makeValue(
    Type.list,
    traits | ((element?.traits ?? 0) & INHERITED),
    NO_TEXTS,
    element?.types ? element : undefined,
  );
}

export function mapOf(
  element: Value | undefined,
  fields: Value["fields"] = undefined,
  traits: number = Trait.otherKeys,
): Value {
  return makeValue(
    Type.map,
    traits | ((element?.traits ?? 0) & INHERITED),
    NO_TEXTS,
    element?.types ? element : undefined,
    fields,
  );
}

export function altered({ texts, element, fields, schema }: Value, types: number, traits: number): Value {
  return { types, traits, texts, element, fields, schema };
}

export function withTypes(value: Value, types: number): Value {
  return value.types === types ? value : altered(value, types, value.traits);
}

export function withTraits(value: Value, traits: number): Value {
  return (value.traits & traits) === traits ? value : altered(value, value.types, value.traits | traits);
}

/** The same shape, with any text in its scalars and any key in its maps. */
export function withOtherTexts({ types, traits, texts, element, schema }: Value): Value {
  return makeValue(types, traits | UNKNOWN.traits, texts, element && withOtherTexts(element), undefined, schema);
}

export function union(all: readonly (Value | undefined)[], depth = 0): Value {
  if (all.length === 1) return all[0] ?? NOTHING;
  const values = distinct(all).filter((value): value is Value => value !== undefined && value !== NOTHING);
  if (values.length <= 1) return values[0] ?? NOTHING;
  if (depth > MAX_MERGE_DEPTH) return UNKNOWN;
  let types = 0;
  let traits = 0;
  for (const value of values) {
    types |= value.types;
    traits |= value.traits;
  }
  const merged = withFewTexts(
    types,
    traits,
    values.flatMap(({ texts }) => texts),
  );
  return isOnly(merged, SCALAR) ? merged : unionOfCollections(values, merged, depth);
}

function unionOfCollections(values: readonly Value[], { types, traits, texts }: Value, depth: number): Value {
  const element = union(
    values.map((value) => value.element),
    depth + 1,
  );
  return {
    types,
    traits,
    texts,
    element: element.types ? element : undefined,
    fields: values.some(({ fields }) => fields?.size) ? unionOfFields(values, depth + 1) : undefined,
    schema: values.every((value) => value.schema === values[0]?.schema) ? values[0]?.schema : undefined,
  };
}

function unionOfFields(maps: readonly Value[], depth: number): Map<string, Value> {
  const byKey = new Map<string, Value[]>();
  for (const { fields } of maps) for (const [key, field] of fields ?? []) addToGroup(byKey, key, field);
  // A map whose keys are not known may hold any of the known keys too.
  const open = maps
    .filter((map) => has(map, Trait.otherKeys | Trait.callersText) && map.types & Type.map)
    .map(otherMember);
  const fields = new Map<string, Value>();
  for (const [key, group] of byKey) fields.set(key, withDefault(union(open, depth), union(group, depth), depth));
  return fields;
}

/** The result of an operation on every combination of the operands' texts. `compute` gives nothing where 0.11 failed. */
export function combine(
  types: number,
  operands: readonly Value[],
  compute: (texts: string[]) => string | undefined,
): Value {
  let traits = operands.reduce((all, { traits }) => all | (traits & (Trait.computed | Trait.unset | INHERITED)), 0);
  let rows: string[][] = [[]];
  for (const { texts } of operands) {
    const heads = rows;
    rows = [];
    for (const head of heads) for (const text of texts) rows.push([...head, text]);
    if (rows.length > MAX_TEXTS * 4) {
      rows.length = MAX_TEXTS * 4;
      traits |= Trait.computed;
    }
  }
  const texts = rows.map(compute).filter((text) => text !== undefined);
  const usable = texts.filter((text) => text.length <= 500);
  return scalar(
    types,
    usable,
    usable.length < texts.length || (texts.length === 0 && !(traits & Trait.unset)) ? traits | Trait.computed : traits,
  );
}

/** An element of a list, or a map's value for a key that may not be known. */
export function member(container: Value, key?: string): Value {
  if (container.schema?.fields && key !== undefined) {
    const field = container.schema.fields.get(key);
    return field ? attributeValue(field, key) : unknownAttribute(key);
  }
  const found = key === undefined ? container.element : (container.fields?.get(key) ?? otherMember(container));
  if (container.types & Type.unknown || container.schema?.fields)
    return withTraits(union([found, UNKNOWN]), container.traits & (Trait.callersText | Trait.mayHoldFlags));
  return found ?? makeValue(container.element?.types ?? 0, Trait.unset | Trait.empty);
}

/** By convention these are strings in every provider, and never empty. */
const IDENTIFYING = /^(?:id|arn|name|self_link)$/;

export function unknownAttribute(name: string): Value {
  return IDENTIFYING.test(name) ? makeValue(Type.string, Trait.computed) : UNKNOWN;
}

const TYPE_BITS: Readonly<Record<FieldType, number>> = { ...Type, object: Type.map, any: Type.unknown };

function attributeValue(field: Field, name: string): Value {
  return field.type === "string" && IDENTIFYING.test(name) && !field.isSensitive
    ? unknownAttribute(name)
    : valueOfField(field);
}

/** Any value of the field's type. */
export const valueOfField: (field: Field) => Value = memoizeWeakly((field: Field) => {
  const sensitive = field.isSensitive ? Trait.sensitive : 0;
  const traits = (field.type === "bool" ? 0 : Trait.computed | Trait.empty | Trait.otherKeys) | sensitive;
  const element = field.element && withTraits(valueOfField(field.element), sensitive);
  const texts = field.type === "bool" ? ["true", "false"] : NO_TEXTS;
  return makeValue(TYPE_BITS[field.type], traits, texts, element, undefined, field);
});

/** The types of all the scalars in it, at any depth. */
export function leafTypes(value: Value | undefined): number {
  if (!value) return 0;
  const inner = value.schema?.fields ? [...value.schema.fields.values()].map(valueOfField) : [value.element];
  return inner.reduce((types, each) => types | leafTypes(each), value.types & (SCALAR | Type.unknown));
}

/** The value after an engine has converted it to a declared type. */
export function convert(value: Value, type: Field): Value {
  if (type.type === "any")
    return value.types ? altered(value, value.types, value.traits & ~Trait.uniform) : withTypes(value, Type.unknown);
  if (type.type === "object") return makeValue(Type.map, value.traits, value.texts, value.element, value.fields, type);
  if (!type.element) return withTypes(value, TYPE_BITS[type.type]);
  const { element } = type;
  const fields = value.fields && new Map([...value.fields].map(([key, field]) => [key, convert(field, element)]));
  const elements = value.element ?? makeValue(0, Trait.unset | Trait.empty | Trait.otherKeys);
  return makeValue(
    TYPE_BITS[type.type],
    (value.traits & ~Trait.uniform) | (element.type === "any" ? 0 : Trait.uniform),
    NO_TEXTS,
    convert(elements, element),
    fields,
  );
}

/** The member for each value that the key can take. */
export function memberAt(container: Value, key: Value): Value {
  const isKeyed = !(container.types & SEQUENCE) && isKnownInSight(key);
  const found = isKeyed ? union(key.texts.map((text) => member(container, text))) : member(container);
  return withTraits(found, (isKeyed ? key.traits & Trait.outside : 0) | (container.traits & Trait.mayHoldFlags));
}
