/** Arguments and blocks that got another name or place, or went away. */

import { Body, type Item, type Repeat } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { type Constant, literal, mayBe, truthOf, type Value } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";

export interface Conversion {
  /** The new value, from the old `value`. If that comes to `null`, the argument goes. */
  readonly as?: string;
  /** What a read becomes, if not the successor as it is. `false` leaves reads alone, for an attribute that stays readable. */
  readonly read?: Rule["read"] | false;
}

/** The item under a new name in the same block. */
export function rename(at: string, name: string, conversion: Conversion = {}): Rule {
  const { as, read = as === undefined && `self.${name}` } = conversion;
  return {
    kind: "rename",
    at,
    shows: "gone",
    to: [...pathOf(at).slice(0, -1), name].join("."),
    read: read || undefined,
    write(place) {
      for (const item of place.body.named(place.name)) {
        const successor = converted(item, name, as);
        if (!successor) place.body.replace(item);
        else if (!item.body && place.body.has(name)) mergeTwins(place, item, successor, place.body);
        else place.body.replace(item, successor);
      }
    },
  };
}

export interface Move extends Conversion {
  /** A test of the old `value`. A block that is added for it is there only when this holds: `value != ""`. */
  readonly when?: string;
}

/** The item at another path, which counts from the top of the type. Blocks on the way are added. */
export function move(at: string, to: string, { as, read, when }: Move = {}): Rule {
  const [from, target] = [pathOf(at).slice(0, -1), to.split(".")];
  const isBelow = from.every((name, index) => name === target[index]);
  const steps = isBelow ? target.slice(from.length) : target;
  const name = steps.at(-1) as string;
  return {
    kind: "move",
    at,
    shows: "gone",
    to,
    read: (read ?? (isBelow && as === undefined && `self.${steps.join("[0].")}`)) || undefined,
    write(place) {
      for (const item of place.body.named(place.name)) {
        const successor = converted(item, name, as);
        const condition = item.body ? undefined : conditionFor(item.value, when);
        const start = isBelow ? place.body : place.top;
        const [first = "", ...rest] = steps.slice(0, -1);
        if (!successor || (condition && truthOf(condition) === false)) place.body.replace(item);
        else if (!isBelow && isRepeated(place.top, from))
          place.review(item, {
            message: `In ${place.release}, ${place.name} has become ${to}, outside this dynamic block.`,
            remedy: `Set ${to} to the value that the block gives it, and remove it here.`,
          });
        else {
          if (first) provideBlock(start, first, condition ?? literal(true));
          for (const body of start.open(first ? [first, ...rest] : [])) {
            if (!item.body && body.has(name)) mergeTwins(place, item, successor, body);
            else body.add(successor);
          }
          place.body.replace(item);
        }
      }
    },
  };
}

/** Sees to it that the block is there whenever the condition holds, besides whenever it already was. */
function provideBlock(body: Body, name: string, condition: Value): void {
  const [block] = body.blocks(name);
  const before = block?.repeat?.when;
  if (!block) body.add({ name, body: new Body(), repeat: onlyWhen(condition, name) });
  else if (before)
    body.replace(block, { ...block, repeat: onlyWhen(expression("before || condition", { before, condition }), name) });
}

/** A block that only holds `null` would still be there. */
function conditionFor(value: Value, when = "true"): Value {
  return expression(`isGiven && ${when}`, {
    value,
    isGiven: expression(mayBe(value, null) ? "value != null" : "true", { value }),
  });
}

/** How a block repeats that is there only when the condition holds. */
export function onlyWhen(condition: Value, iterator: string): Repeat | undefined {
  return truthOf(condition)
    ? undefined
    : { forEach: expression("value ? [1] : []", { value: condition }), iterator, when: condition };
}

function isRepeated(body: Body, [name, ...rest]: readonly string[]): boolean {
  return name !== undefined && body.blocks(name).some((block) => block.repeat || isRepeated(block.body, rest));
}

function converted(item: Item, name: string, as: string | undefined): Item | undefined {
  if (item.body) return { ...item, name };
  if (item.value.constant === null) return undefined;
  const value = as ? conversionOf(item.value, as) : item.value;
  return value.constant === null ? undefined : { ...item, name, value };
}

/** `null` leaves an argument out, and goes on doing so. */
export function conversionOf(value: Value, as: string): Value {
  const result = expression(as, { value });
  return mayBe(value, null) && result !== value
    ? expression("value == null ? null : result", { value, result })
    : result;
}

/** A module that sets both the old and the new argument lets its callers choose one, and leaves the other `null`. */
function mergeTwins(place: Place, item: Item, successor: Item, body: Body): void {
  const present = body.value(successor.name);
  if (present && !successor.body && present.constant === undefined)
    body.set(
      successor.name,
      expression("present != null ? present : value", {
        present: { ...present, sources: undefined },
        value: successor.value,
      }),
    );
  place.body.replace(item);
}

export interface Drop {
  /** The values at which it did nothing. With any other it stays, and `otherwise` is the remedy of a review. */
  readonly ifOneOf?: readonly Constant[];
  readonly otherwise?: string;
  /** What a read becomes, such as `false`. */
  readonly read?: Rule["read"];
}

/** An item that has no successor and needs none. */
export function drop(at: string, { ifOneOf, otherwise, read }: Drop = {}): Rule {
  const isIdle = (item: Item): boolean =>
    !ifOneOf ||
    (!item.body && [null, ...ifOneOf].some((each) => each === truthOf(item.value) || each === item.value.constant));
  return {
    kind: "drop",
    sample: ifOneOf?.[0],
    at,
    shows: "gone",
    read,
    write(place) {
      for (const item of place.body.named(place.name)) {
        if (isIdle(item)) place.body.replace(item);
        else
          place.review(item, {
            message: `${place.release} no longer takes ${place.name}, and here it may be in use.`,
            remedy: otherwise ?? "Remove it once nothing depends on it.",
            cause: otherwise && `${place.module.folder}\0${place.declaration.address}\0${otherwise}`,
          });
      }
    },
  };
}

/** What went with no faithful successor: a type, an argument or an attribute. The schema's review gets this remedy. */
export function gone(at: string, remedy: string): Rule {
  return { kind: "gone", at, shows: "gone", isReview: true, remedy };
}

/** A rule that needs code. */
export function custom(at: string, rule: Omit<Rule, "at" | "kind" | "shows"> & Partial<Pick<Rule, "shows">>): Rule {
  return { kind: "custom", at, shows: "gone", ...rule };
}
