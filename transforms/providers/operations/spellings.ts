/** Arguments whose values are now spelled another way. */

import { code, joinCode, quote, span, unwrap } from "../../../src/edit/index.ts";
import { expression } from "../draft/expression.ts";
import { itemsOf, listOf, literal, type Value } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";

type Spellings = Readonly<Record<string, string>>;

/** The texts that the repository gives a value, or the elements of a list. */
export function textsInSight({ node, constant }: Value, { analysis }: Place): readonly string[] {
  if (constant !== undefined) return constant === null ? [] : [String(constant)];
  const possible = node && analysis.before.of(node);
  return (possible?.element ?? possible)?.texts ?? [];
}

/** An argument, or each element of a list, must now have the capitals of one of these words. */
export function exactCase(at: string, words: string): Rule {
  const byLowerCase = (): Spellings => Object.fromEntries(words.split(" ").map((word) => [word.toLowerCase(), word]));
  const isTitle = (word: string): boolean => /^(?:[A-Z][a-z]*|\*)$/.test(word);
  const word = words.split(" ").find((each) => /[a-z]/i.test(each)) ?? "";
  return respell("exact case", at, {
    sample: word === word.toLowerCase() ? word.toUpperCase() : word.toLowerCase(),
    successorOf: (text) => new Map(Object.entries(byLowerCase())).get(text.toLowerCase()),
    conversion() {
      if (words.split(" ").every(isTitle)) return "title(lower(value))";
      if (words === words.toLowerCase()) return "lower(value)";
      return words === words.toUpperCase() ? "upper(value)" : `lookup(${mapText(byLowerCase())}, lower(value), value)`;
    },
  });
}

/** Some of an argument's values have new names. */
export function renamedValues(at: string, spellings: Spellings): Rule {
  return respell("renamed values", at, {
    sample: Object.keys(spellings)[0],
    successorOf: (text) => (Object.hasOwn(spellings, text) ? spellings[text] : undefined),
    conversion: () => `lookup(${mapText(spellings)}, value, value)`,
  });
}

/** An argument has a new name, and so has each of its values. A value that is not listed has no successor. */
export function renameWithValues(at: string, name: string, spellings: Spellings, otherwise: string): Rule {
  return {
    kind: "rename",
    at,
    shows: "gone",
    to: [...pathOf(at).slice(0, -1), name].join("."),
    write(place) {
      const item = place.body.argument(place.name);
      if (!item) return;
      const { constant } = item.value;
      const lost = textsInSight(item.value, place).find((text) => !Object.hasOwn(spellings, text));
      if (constant === null || place.body.has(name)) place.body.replace(item);
      else if (lost !== undefined)
        place.review(item, {
          message: `In ${place.release}, ${place.name} has become ${name}, which has nothing like ${quote(lost)}.`,
          remedy: otherwise,
        });
      else {
        const value =
          constant === undefined
            ? expression(`${mapText(spellings)}[value]`, { value: item.value })
            : literal(spellings[String(constant)] as string);
        place.body.replace(item, { ...item, name, value });
      }
    },
  };
}

interface Respelling {
  readonly sample: string | undefined;
  successorOf(text: string): string | undefined;
  /** An expression of `value` that does the same when the plan is made. */
  conversion(): string;
}

/** A variable is converted only where the repository gives it an old spelling. The provider refuses any other's. */
function respell(kind: string, at: string, { sample, successorOf, conversion }: Respelling): Rule {
  const isOld = (text: string): boolean => (successorOf(text) ?? text) !== text;

  function respelled(value: Value, place: Place): Value {
    const items = itemsOf(value);
    if (items) {
      const successors = items.map((item) => respelled(item, place));
      return successors.every((each, index) => each === items[index]) ? value : withItems(value, items, successors);
    }
    if (!textsInSight(value, place).some(isOld)) return value;
    if (value.constant !== undefined) return literal(successorOf(String(value.constant)) as string);
    const isList = value.node && place.analysis.before.of(value.node).element;
    if (!isList) return expression(conversion(), { value });
    return expression(`[for value in list : ${conversion()}]`, { list: value });
  }

  return {
    kind,
    at,
    shows: "nothing",
    isHarmless: true,
    sample,
    write(place) {
      const old = place.body.value(place.name);
      const value = old && respelled(old, place);
      if (value && value !== old) place.body.set(place.name, value);
    },
  };
}

/** The list with its line breaks and comments as they are. */
function withItems(list: Value, items: readonly Value[], successors: readonly Value[]): Value {
  const node = list.node && unwrap(list.node);
  if (!node || node.file.isJson) return listOf(successors);
  const gapBefore = (index: number) =>
    span(node.file, items[index - 1]?.node?.end ?? node.start, items[index]?.node?.start ?? node.end);
  const pieces = successors.map((each, index) => code`${gapBefore(index)}${each.code}`);
  return { code: joinCode([...pieces, gapBefore(items.length)]), precedence: list.precedence };
}

function mapText(spellings: Spellings): string {
  const entries = Object.entries(spellings).map(([old, successor]) => `${quote(old)} = ${quote(successor)}`);
  return `{ ${entries.join(", ")} }`;
}
