/** Widens the values that a variable is given here to those that any caller may give it. */
import { ANY_CALLERS, holdsOnlyFlags, makeValue, SCALAR, SEQUENCE, Trait, Type, type Value } from "./value.ts";

const ANY_VALUE: Value = makeValue(Type.unknown, ANY_CALLERS | Trait.otherKeys);

/** A boolean that a caller wrote unquoted, or as 1 or 0. */
export function asAnyFlag({ types, traits, texts }: Value): Value {
  return makeValue(
    types,
    (traits | Trait.outside | Trait.unset | Trait.flag) & ~(Trait.callersText | Trait.empty),
    texts,
  );
}

/**
 * Where the default holds booleans, a caller's value is taken to hold them too. `leafTypes` are the types that a
 * scalar may have beside those in sight, because the variable's type does not convert it.
 */
export function forAnyCaller(value: Value, fallback: Value | undefined, leafTypes = 0): Value {
  const types = value.types & SCALAR ? value.types | leafTypes : value.types;
  if (!(types & (SEQUENCE | Type.map))) {
    const leaf = makeValue(types, value.traits | ANY_CALLERS, value.texts);
    return fallback && holdsOnlyFlags(fallback) ? asAnyFlag(leaf) : leaf;
  }
  const widened = (member: Value, own: Value | undefined): Value => forAnyCaller(member, own, leafTypes);
  const element = value.element ? widened(value.element, fallback?.element) : value.schema ? undefined : ANY_VALUE;
  const fields =
    value.fields && new Map([...value.fields].map(([key, field]) => [key, widened(field, fallback?.fields?.get(key))]));
  return makeValue(types, value.traits | ANY_CALLERS, value.texts, element, fields, value.schema);
}
