import { memoize } from "./memoize.ts";
import { captures } from "./text.ts";

/** Gives the pattern for a text, given whether that is all ASCII. */
export type LetterPattern = (isAscii: boolean) => RegExp;

const IN_ASCII: Readonly<Record<string, string>> = { L: "A-Za-z", N: "0-9", M: "" };

/**
 * A pattern with Unicode's letters, numbers and marks in its brackets: `\p{L}`, `\p{N}` and `\p{M}`. Each such pattern
 * takes milliseconds to compile, so ASCII text gets a form without them.
 */
export function letterPattern(source: string, flags = ""): LetterPattern {
  return memoize((isAscii) =>
    isAscii
      ? new RegExp(
          source.replace(/\\p\{([LNM])\}/g, (_, name: string) => IN_ASCII[name] as string),
          flags,
        )
      : new RegExp(source, `${flags}u`),
  );
}

export function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

/** The first group of each match of a global pattern. */
export function namesIn(text: string, pattern: LetterPattern): string[] {
  return captures(text, pattern(isAscii(text)));
}
