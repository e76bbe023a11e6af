/** Values that a provider used to ignore, and now refuses. */

import { unwrap } from "../../../src/edit/index.ts";
import { expression } from "../draft/expression.ts";
import { mayBe, type Value, written } from "../draft/value.ts";
import { sourcesOf } from "../reads/observers.ts";
import type { Place, Rule } from "../rule.ts";

/** Changes the argument's value where `as` gives an expression for it. The result means the same on every major. */
export function adjust(kind: string, at: string, as: (value: Value, place: Place) => Value | undefined): Rule {
  return {
    kind,
    at,
    shows: "nothing",
    isHarmless: true,
    write(place) {
      const item = place.body.argument(place.name);
      const value = item && item.value.constant !== null && as(item.value, place);
      if (!item || !value || value === item.value) return;
      place.body.replace(item, ...(value.constant === null ? [] : [{ ...item, value }]));
    },
  };
}

/** `""` no longer stands for leaving the argument out. A caller's `""` that is not in sight is refused loudly. */
export function emptyToNull(at: string): Rule {
  return { ...adjust("empty to null", at, nullIfEmpty), sample: "" };
}

function nullIfEmpty(value: Value, place: Place): Value {
  const node = value.node && unwrap(value.node);
  if (!mayBe(value, "")) return value;
  if (node?.kind !== "conditional") return expression('value == "" ? null : value', { value });
  const [test, yes, no] = [node.condition, node.whenTrue, node.whenFalse].map(
    (part): Value => ({ ...written(part), sources: () => sourcesOf(part, place.analysis) }),
  ) as [Value, Value, Value];
  // With a branch that is `null`, the author has seen to it.
  if (yes.constant === null || no.constant === null) return value;
  return expression("test ? yes : no", { test, yes: nullIfEmpty(yes, place), no: nullIfEmpty(no, place) });
}

/** The argument was ignored when one of the others was set, and now conflicts with it. */
export function yieldsTo(at: string, ...others: string[]): Rule {
  return adjust("conflict", at, (value, { body }) => {
    const tests = body.original
      .filter(({ name }) => others.includes(name))
      .map((item) =>
        item.body
          ? expression(item.repeat ? "length(all) > 0" : "true", { all: item.repeat?.forEach })
          : whenSet(item.value),
      );
    const isSet = tests.reduce((left, right) => expression("left || right", { left, right }), expression("false"));
    return expression("isSet ? null : value", { isSet, value });
  });
}

export function mayBeUnset(value: Value): boolean {
  return mayBe(value, "") || mayBe(value, null);
}

/** Whether a string argument holds something. */
export function whenSet(value: Value): Value {
  return expression('value != null && value != ""', { value });
}

/** A bool that can be unset is kept as a string, which may no longer be "0" or "1". */
export function wordsOnly(at: string): Rule {
  const rule = adjust("changed argument", at, (value) => {
    if (!["0", "1", 0, 1].some((digit) => mayBe(value, digit))) return undefined;
    if (value.constant !== undefined) return expression(String(String(value.constant) === "1"));
    return expression('value == null ? null : lookup({ "0" = "false", "1" = "true" }, value, value)', { value });
  });
  return { ...rule, sample: "1" };
}
