/** Small helpers for text that people read. */

import { styleText } from "node:util";

const STYLES = ["bold", "dim", "red", "green", "yellow", "cyan"] as const;

export type Colors = Readonly<Record<(typeof STYLES)[number], (text: string) => string>>;

/** Only a terminal gets colour, whatever `FORCE_COLOR` says: it would corrupt a patch. */
export function colorsFor(stream: { readonly isTTY?: boolean }): Colors {
  const isOn = stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const painter = (style: (typeof STYLES)[number]): Colors["bold"] =>
    isOn ? (text) => styleText(style, text, { validateStream: false }) : String;
  return Object.fromEntries(STYLES.map((style) => [style, painter(style)])) as Colors;
}

/** Spells out what a terminal would obey: control characters other than tab, and changes of writing direction. */
export function printable(text: string): string {
  return text.replace(/[^\t -~\xa0-\uffff]|[\u202A-\u202E\u2066-\u2069]/g, (character) => {
    const code = character.charCodeAt(0);
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, "0")}`;
  });
}

/** Like `printable`, for a message that may span lines. */
export function printableLines(text: string, indent = ""): string {
  return text.split(/\r?\n/).map(printable).join(`\n${indent}`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The rows as lines, with two spaces between the columns. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The first group of each match of a global pattern. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] as string);
}
