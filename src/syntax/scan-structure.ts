/**
 * Masks a file: finds where each key and value starts and ends under either dialect's token rules, and emits tokens
 * that the stock grammar reads correctly. A block is masked as `key = { … }`, so every body is an object.
 */

import { letterPattern } from "../support/letters.ts";
import { MAX_NESTING } from "./limits.ts";
import type { Label } from "./nodes.ts";
import { type Place, scanExpression } from "./scan-expression.ts";
import { scanLabel, scanString } from "./scan-string.ts";
import { LimitError, ParseError } from "./source-file.ts";
import { OPERAND, type Token, type TokenStream } from "./tokens.ts";

const WORD = letterPattern(String.raw`[\p{L}_][\p{L}\p{N}\p{M}_.-]*`, "y");
const USUAL_KEY = /[A-Za-z_][\w-]*(?= *(?:=[^=]|["{]))/y;
const FOR_CLAUSE = letterPattern(String.raw`for\s+[\p{L}_][\p{L}\p{N}_-]*(?:\s*,|\s+in\b)`, "y");
const NEXT_ARGUMENT = /[\w-]+[ \t]*=(?!=)/y;
const CONFLICT_MARKER = /<{7}|={7}|>{7}/y;
const AFTER_KEY = letterPattern(String.raw`\s*(?:=(?!=)|[:{"#]|/[/*]|[\p{L}_])`, "y");

/** Scans the file's entries, and calls back after each. */
export function scanFile(stream: TokenStream, onEntry: () => void): void {
  if (stream.current === "\uFEFF") stream.position++;
  stream.skipTrivia();
  const { role, path } = stream.file;
  const isVariables = role === "variables";
  while (stream.current !== undefined) {
    stream.blockType = stream.match(BLOCK_TYPE)?.replace('"', "") ?? "";
    const isTerragrunt = isVariables && (stream.blockType === "terragrunt" || path.endsWith(".terragrunt"));
    const isLiteral = !isTerragrunt && (isVariables || stream.blockType === "variable");
    const { start, hasEquals } = scanEntry(stream, { isLiteral, inValue: false, inInterpolation: false }, true);
    if (hasEquals !== isVariables && role !== "settings")
      stream.legacyOnly(hasEquals ? "a block written with `=`" : "a map written as a block", start);
    onEntry();
  }
}

const BLOCK_TYPE = /"?\w+/y;

/** Scans from `{` to `}`. */
export function scanBraces(stream: TokenStream, place: Place): void {
  const start = stream.position;
  stream.enter();
  stream.take("{");
  const opensLine = stream.skipTrivia();
  if (startsFor(stream)) scanFor(stream, place);
  else {
    for (let count = 0; stream.current !== "}"; count++) {
      if (stream.current === undefined) stream.fail("This `{` is never closed.", start);
      const { hasEquals, endsLine } = scanEntry(stream, place, false);
      const isOneLiner = count === 0 && hasEquals && !opensLine && !endsLine;
      if (!place.inValue && !isOneLiner && !(opensLine && endsLine)) {
        stream.legacyOnly("a block whose braces share lines with its arguments", start);
      }
    }
  }
  if (stream.current !== "}") stream.expected("`}`");
  stream.take("}");
  stream.leave();
}

/** Scans from `[` to `]`. */
export function scanList(stream: TokenStream, place: Place): void {
  const start = stream.position;
  stream.enter();
  stream.take("[");
  stream.skipTrivia();
  if (startsFor(stream)) scanFor(stream, place);
  else {
    while (stream.current !== "]") {
      if (stream.current === undefined) stream.fail("This `[` is never closed.", start);
      if (stream.current === ",") {
        stream.legacyOnly("a spare comma");
        stream.position++;
      } else {
        scanExpression(stream, place, "item");
        if (stream.current === ",") stream.take(",");
        else if (stream.current !== "]" && stream.current !== undefined) {
          if (stream.tokens.at(-1)?.symbol !== "]") stream.expected("`,` or `]`");
          stream.legacyOnly("a missing comma");
          stream.add(",");
        }
      }
      stream.skipTrivia();
    }
  }
  if (stream.current !== "]") stream.expected("`]`");
  stream.take("]");
  stream.leave();
}

function startsFor(stream: TokenStream): boolean {
  return stream.current === "f" && stream.matchLetters(FOR_CLAUSE) !== undefined;
}

function scanFor(stream: TokenStream, place: Place): void {
  const takeIf = (symbol: string): boolean => {
    if (!stream.text.startsWith(symbol, stream.position)) return false;
    stream.take(symbol);
    stream.skipTrivia();
    return true;
  };
  stream.modernOnly("a `for` expression");
  takeIf("for");
  do {
    stream.take(OPERAND, (stream.matchLetters(WORD) ?? stream.expected("a name")).length);
    stream.skipTrivia();
  } while (takeIf(","));
  if (!takeIf("in")) stream.expected("`in`");
  scanExpression(stream, place, "bracket");
  if (!takeIf(":")) stream.expected("`:`");
  scanExpression(stream, place, "bracket");
  if (takeIf("=>")) scanExpression(stream, place, "bracket");
  takeIf("...");
  if (takeIf("if")) scanExpression(stream, place, "bracket");
}

interface ScannedEntry {
  readonly start: number;
  readonly hasEquals: boolean;
  readonly endsLine: boolean;
}

/** Reads an argument by 0.11's rules, and again by the newer ones if it shows newer syntax or only they can read it. */
function scanEntry(stream: TokenStream, place: Place, isTopLevel: boolean): ScannedEntry {
  const { sawModern, isLegacy } = stream;
  if (!isLegacy || sawModern) return scanEntryOnce(stream, place, isTopLevel);
  const mark = stream.mark();
  let failure: ParseError | undefined;
  try {
    const entry = scanEntryOnce(stream, place, isTopLevel);
    if (!stream.sawModern) return entry;
  } catch (error) {
    if (!(error instanceof ParseError) || error instanceof LimitError) throw error;
    failure = error;
  }
  stream.rewind(mark);
  stream.isLegacy = false;
  try {
    if (failure) stream.modernOnly("text that 0.11 cannot read");
    return scanEntryOnce(stream, place, isTopLevel);
  } catch (error) {
    throw failure && error instanceof ParseError && error.offset <= failure.offset ? failure : error;
  } finally {
    stream.isLegacy = true;
    stream.sawModern = false;
  }
}

function scanEntryOnce(stream: TokenStream, place: Place, isTopLevel: boolean): ScannedEntry {
  const start = stream.position;
  const key = scanKey(stream, place);
  let brokeLine = stream.skipTrivia();
  let sign = stream.current;
  for (; sign !== "=" && sign !== "{" && sign !== ":"; sign = stream.current) {
    if (sign !== '"' && !stream.matchLetters(WORD)) failHeader(stream, key);
    const label = scanAnyLabel(stream);
    key.labels = key.labels?.concat(label) ?? [label];
    stream.limit(key.labels.length, MAX_NESTING, "labels");
    brokeLine = stream.skipTrivia() || brokeLine;
  }

  const hasEquals = sign !== "{";
  if (hasEquals) {
    if (key.labels) failHeader(stream, key);
    if (sign === ":") {
      if (!place.inValue) stream.expected("`=`");
      stream.modernOnly("`:` in a map");
    }
    const equals = stream.take("=", 1);
    if (stream.skipTrivia()) {
      if (stream.match(NEXT_ARGUMENT)) stream.fail("Expected a value, but found the end of the line.", equals.end);
      brokeLine = true;
    }
  } else {
    if (place.inValue) stream.legacyOnly("a block inside a value", start);
    stream.add("=");
  }
  if (brokeLine) stream.legacyOnly("a value or brace that starts on the next line", start);

  let endsLine: boolean;
  if (hasEquals) {
    const isLiteral = place.isLiteral || (stream.blockType === "output" && !place.inValue && isDescription(key));
    endsLine = scanExpression(stream, { isLiteral, inValue: true, inInterpolation: place.inInterpolation }, "line");
  } else {
    scanBraces(stream, place);
    endsLine = stream.skipTrivia();
  }

  const next: string | undefined = stream.text[stream.position];
  if (next === ",") {
    if (endsLine || !place.inValue) stream.legacyOnly("a comma after an argument");
    stream.take(",");
    endsLine = stream.skipTrivia();
  } else {
    if (!endsLine && next !== "}" && next !== undefined) stream.legacyOnly("two arguments on a line");
    if (!isTopLevel) stream.add(",");
  }
  return { start, hasEquals, endsLine };
}

/** Line breaks mean nothing to 0.11, so a header that lacks its `=` or `{` runs on. The fault is where its line ends. */
function failHeader(stream: TokenStream, key: Token): never {
  const words = [key, ...(key.labels ?? [])];
  const last = words.find(({ end }, index) =>
    stream.text.slice(end, words[index + 1]?.start ?? stream.position).includes("\n"),
  );
  if (last) stream.fail("Expected `=` or `{`, but found the end of the line.", last.end);
  if (stream.current === "=") stream.fail("A block with labels takes no `=`.");
  stream.expected("`=` or `{`");
}

function isDescription(key: Token): boolean {
  return /^"?description"?$/.test(key.file.slice(key));
}

function scanKey(stream: TokenStream, place: Place): Token {
  const { isLegacy, tokens } = stream;
  const length = stream.lengthOf(USUAL_KEY);
  if (length > 0) return stream.take(OPERAND, length, "word");
  const first = tokens.length;
  const text = stream.matchLetters(WORD);
  if (text !== undefined && (!place.inValue || isWholeKey(stream, text))) {
    // A module call's `providers` has such keys in either dialect.
    if (text.includes(".") && (isLegacy || !place.inValue)) stream.legacyOnly("a bare key with a dot");
    return stream.take(OPERAND, text.length, "word");
  }
  if (stream.match(CONFLICT_MARKER)) stream.fail("This line is left from an unfinished merge.");
  if (stream.current === '"') {
    if (!place.inValue) stream.legacyOnly("a quoted argument name");
    scanString(stream, place);
  } else if (place.inValue && stream.current !== ",") {
    stream.modernOnly("a computed key");
    scanExpression(stream, place, "bracket");
  } else stream.expected("an argument or a block");
  return (tokens[first] ?? tokens.at(-1)) as Token;
}

function isWholeKey(stream: TokenStream, word: string): boolean {
  const pattern = AFTER_KEY(stream.file.isAscii);
  pattern.lastIndex = stream.position + word.length;
  return pattern.test(stream.text);
}

function scanAnyLabel(stream: TokenStream): Label {
  if (stream.current === '"') return scanLabel(stream);
  const start = stream.position;
  const text = stream.matchLetters(WORD) as string;
  stream.position += text.length;
  return { start, end: stream.position, text, isQuoted: false };
}
