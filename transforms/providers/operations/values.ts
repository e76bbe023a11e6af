/** Changes that no schema shows: defaults, the values that an argument takes, and the values that an attribute gives. */

import { expression } from "../draft/expression.ts";
import { type Constant, literal } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";
import { conversionOf } from "./arguments.ts";

export interface OldDefault {
  /** Why the old default is the less safe one. It becomes a note. */
  readonly risk?: string;
  readonly when?: (place: Place) => boolean;
  /** Only objects that are made later would differ. */
  readonly isOptional?: boolean;
}

/** A default changed, so the old one is written out wherever the argument is left out. */
export function keepDefault(at: string, old: Constant, { risk, when, isOptional }: OldDefault = {}): Rule {
  return {
    kind: "changed default",
    at,
    shows: "nothing",
    isOptional,
    write(place) {
      if (!place.lacks(place.name) || when?.(place) === false) return;
      place.body.set(place.name, literal(old));
      if (risk)
        place.note(undefined, {
          message: `${place.release} changed the default of ${place.name}, so the old one, ${JSON.stringify(old)}, is now written out. ${risk}`,
          remedy: "Remove it once the new default suits you.",
        });
    },
  };
}

/** An argument is now required. `value` is an expression for what leaving it out meant. */
export function nowRequired(at: string, value: string): Rule {
  return {
    kind: "now required",
    at,
    shows: "required",
    write(place) {
      if (place.lacks(place.name)) place.body.set(place.name, expression(value));
    },
  };
}

/** An argument takes other values. `as` gives the new one from the old `value`. If that comes to `null`, it goes. */
export function convert(at: string, as: string, read?: Rule["read"]): Rule {
  return {
    kind: "changed argument",
    at,
    shows: "nothing",
    read,
    write({ body, name }) {
      const item = body.argument(name);
      if (!item || item.value.constant === null) return;
      const value = conversionOf(item.value, as);
      if (value.constant === null) body.replace(item);
      else if (value !== item.value && (value.constant === undefined || value.constant !== item.value.constant))
        body.replace(item, { ...item, value });
    },
  };
}

/** An attribute gives another value under the same name. `read` gives the old one. */
export function changedValue(at: string, read: NonNullable<Rule["read"]>, spares?: Rule["spares"]): Rule {
  return { kind: "changed value", at, shows: "nothing", read, spares };
}

/** A change of behaviour that no rewrite undoes. Without `when`, it is reviewed wherever the path is set. */
export function changedBehaviour(at: string, message: string, remedy: string, when?: (place: Place) => boolean): Rule {
  return {
    kind: "changed behaviour",
    at,
    shows: "nothing",
    isReview: true,
    write(place) {
      if (when ? when(place) : pathOf(at).length === 0 || place.body.has(place.name))
        place.review(place.body.named(place.name)[0], { message, remedy });
    },
  };
}
