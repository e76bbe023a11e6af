/** Compares the keys of states, either of which may have parts that are not known. */
import { isAscii, letterPattern } from "../../support/letters.ts";
import { memoize } from "../../support/memoize.ts";
import { partition } from "../../syntax/source-file.ts";
import { WILDCARD } from "./backends.ts";

const LETTER_OR_DIGIT = letterPattern(String.raw`[\p{L}\p{N}]`);

/** It says more than every state's name does. */
export function isTelling(key: string): boolean {
  return LETTER_OR_DIGIT(isAscii(key)).test(key.replace(/\b(?:terraform|default|tfstate|states?)\b|env:/g, ""));
}

/** A side that does not give the setting contradicts nothing. */
export function mayAgree(patterns: readonly string[], values: readonly string[]): boolean {
  return !patterns[0] || !values[0] || patterns.some((pattern) => values.some((value) => agree(pattern, value)));
}

export function agree(a: string, b: string): boolean {
  return matchesPattern(a, b) || matchesPattern(b, a);
}

function matchesPattern(pattern: string, text: string): boolean {
  const open = pattern.indexOf(WILDCARD);
  if (open === -1) return text === pattern;
  const first = pattern.slice(0, open);
  if (!text.startsWith(first)) return false;
  const last = pattern.slice(pattern.lastIndexOf(WILDCARD) + 1);
  if (!text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pattern.split(WILDCARD).slice(1, -1))
    at = text.includes(piece, at) ? text.indexOf(piece, at) + piece.length : Number.POSITIVE_INFINITY;
  return at <= text.length - last.length;
}

type Keyed<Item> = readonly [key: string, item: Item];

/** Finds what agrees with a key, without a look at all the rest. */
export class KeyIndex<Item> {
  readonly #byStart: PrefixIndex<Keyed<Item>>;
  readonly #byEnd: PrefixIndex<Keyed<Item>>;

  constructor(entries: readonly Keyed<Item>[]) {
    this.#byStart = new PrefixIndex(entries, ([key]) => knownStart(key));
    this.#byEnd = new PrefixIndex(entries, ([key]) => knownStart(reversed(key)));
  }

  /** Of two keys that agree, one's known start begins the other's. The same holds from their ends. */
  readonly find: (key: string) => readonly Item[] = memoize((key) => {
    const [start, end] = [this.#byStart.around(knownStart(key)), this.#byEnd.around(knownStart(reversed(key)))];
    const candidates = (start.count < end.count ? start : end).list();
    return candidates.filter(([own]) => agree(key, own)).map(([, item]) => item);
  });
}

function knownStart(key: string): string {
  return key.split(WILDCARD, 1)[0] as string;
}

function reversed(text: string): string {
  return text.split("").reverse().join("");
}

class PrefixIndex<Item> {
  readonly #sorted: readonly Keyed<Item>[];
  readonly #byText: ReadonlyMap<string, readonly Item[]>;
  readonly #lengths: readonly number[];

  constructor(items: readonly Item[], textOf: (item: Item) => string) {
    this.#sorted = items.map((item) => [textOf(item), item] as const).sort(([a], [b]) => Number(a > b) - Number(a < b));
    this.#byText = Map.groupBy(items, textOf);
    this.#lengths = [...new Set(this.#sorted.map(([text]) => text.length))];
  }

  /** The items whose text begins with this one, or is the beginning of it. Counting them is quick. */
  around(text: string): { readonly count: number; list(): Item[] } {
    const from = partition(this.#sorted, ([own]) => own < text);
    const to = partition(this.#sorted, ([own]) => own < text || own.startsWith(text));
    const shorter = this.#lengths
      .filter((length) => length < text.length)
      .map((length) => this.#byText.get(text.slice(0, length)) ?? []);
    return {
      count: shorter.reduce((count, items) => count + items.length, to - from),
      list: () => [...this.#sorted.slice(from, to).map(([, item]) => item), ...shorter.flat()],
    };
  }
}
