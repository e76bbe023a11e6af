/** Where a heredoc ends, and how much of each line it drops. The dialects differ on both. */
import { letterPattern } from "../support/letters.ts";
import type { Heredoc } from "./nodes.ts";
import type { TokenStream } from "./tokens.ts";

const OPENER = letterPattern(String.raw`<<-?[\p{L}\p{N}_][\p{L}\p{N}_-]*\r?\n`, "y");

export function findHeredoc(stream: TokenStream): Heredoc {
  const { text, isLegacy } = stream;
  const opener = stream.matchLetters(OPENER) ?? stream.fail("Expected a heredoc's marker and then a line break.");
  const isIndented = opener[2] === "-";
  const marker = opener.slice(isIndented ? 3 : 2).trimEnd();
  if (marker.includes("-")) stream.modernOnly("a dash in a heredoc's marker");
  if (/^\d/.test(marker)) stream.legacyOnly("a heredoc's marker that starts with a digit");

  const start = stream.position + opener.length;
  for (let lineStart = start; lineStart < text.length;) {
    const lineEnd = text.indexOf("\n", lineStart);
    const line = text.slice(lineStart, lineEnd === -1 ? undefined : lineEnd);
    const isModernEnd = line.trim() === marker;
    if (isLegacy ? endsLegacyHeredoc(line.replace(/\r$/, ""), marker, isIndented) : isModernEnd) {
      if (!isModernEnd) stream.legacyOnly("a heredoc that ends in mid-line", lineStart);
      return { marker, isIndented, body: { start, end: lineStart + line.lastIndexOf(marker) } };
    }
    lineStart += line.length + 1;
  }
  return stream.fail(`This heredoc never reaches a line with ${marker}.`);
}

/** 0.11 counts the `-` of `<<-` as part of the shortest line that can end the heredoc. */
function endsLegacyHeredoc(line: string, marker: string, isIndented: boolean): boolean {
  return line.endsWith(marker) && (!isIndented || line.length > marker.length);
}

/** The body's lines, without their ends. The last one is what precedes the closing marker. */
export function heredocLines(text: string, { body }: Heredoc): string[] {
  return text.slice(body.start, body.end).split(/\r?\n/);
}

/** 0.11 removes the closing marker's indent, and only if every line has it. */
export function legacyIndent(lines: readonly string[], heredoc: Heredoc): string | undefined {
  const indent = lines.at(-1) ?? "";
  return heredoc.isIndented && lines.every((line) => line.startsWith(indent)) ? indent : undefined;
}

/** Where `<<-` does not trim, 0.11 drops the character before the closing marker, whatever it is, and then any spaces. */
export function untrimmedTail(text: string): string {
  return trimSpacesEnd(text.slice(0, -1));
}

function trimSpacesEnd(text: string): string {
  return text.replace(/(?<![ \t])[ \t]+$/, "");
}

/** Later engines remove the smallest indent, and pass over blank lines. */
export function modernIndentWidth(lines: readonly string[], heredoc: Heredoc): number {
  if (!heredoc.isIndented) return 0;
  const widths = lines.filter((line) => line.trim() !== "").map((line) => line.length - line.trimStart().length);
  return widths.reduce((smallest, width) => Math.min(smallest, width), widths[0] ?? 0);
}

/** Gives the function that turns a run of the body into its share of the value. */
export function heredocText(
  text: string,
  heredoc: Heredoc,
  isLegacy: boolean,
): (run: string, start: number, end: number) => string {
  const lines = heredoc.isIndented ? heredocLines(text, heredoc) : [];
  const indent = isLegacy ? legacyIndent(lines, heredoc) : undefined;
  const width = isLegacy ? (indent?.length ?? 0) : modernIndentWidth(lines, heredoc);
  const dropsLastIndent = !isLegacy || (heredoc.isIndented && indent === undefined);
  return (run, start, end) => {
    let value = isLegacy ? run.replaceAll("\r\n", "\n") : run;
    if (end === heredoc.body.end && dropsLastIndent) value = isLegacy ? untrimmedTail(value) : trimSpacesEnd(value);
    if (width === 0) return value;
    const dedent = (line: string, index: number, all: string[]): string => {
      const isBlank = !isLegacy && line.trim() === "" && index < all.length - 1;
      return (index === 0 && start !== heredoc.body.start) || isBlank ? line : line.slice(width);
    };
    return value.split("\n").map(dedent).join("\n");
  };
}
