/** Types that others have replaced. */

import type { Place, Rule } from "../rule.ts";

export interface Replacement {
  /** How a resource keeps its object: the provider moves it, or it is imported by this expression of `self`. */
  readonly keptBy?: Parameters<Place["retype"]>[1];
  /** Adapts the body to the new type. Later rules name the new type. */
  readonly write?: Rule["write"];
}

export function replaceType(at: string, type: string, { keptBy, write }: Replacement = {}): Rule {
  return {
    kind: "replace type",
    at,
    shows: "gone",
    to: type,
    write(place) {
      write?.(place);
      place.retype(type, keptBy);
    },
  };
}
