/** Masks an expression as a flat run of operands and operators. Their grouping is the grammar's job. */
import { letterPattern } from "../support/letters.ts";
import { createNode } from "./create-node.ts";
import { LEGACY_FUNCTIONS, MODERN_REFERENCE } from "./legacy-names.ts";
import { MAX_NESTING, MAX_TREE_DEPTH } from "./limits.ts";

import { scanHeredoc, scanString } from "./scan-string.ts";
import { scanBraces, scanList } from "./scan-structure.ts";
import { OPERAND, type TokenStream } from "./tokens.ts";

export interface Place {
  /** 0.11 does not read strings here as templates. */
  readonly isLiteral: boolean;
  /** To the right of an `=`, where the newer dialect allows no blocks. */
  readonly inValue: boolean;
  readonly inInterpolation: boolean;
}

/** What ends the expression: a line end, a list's comma, or only a closing bracket. */
type Boundary = "line" | "item" | "bracket";

const OPERATOR = /[=!<>]=|&&|\|\||[-+*/%<>?]/y;
const NUMBER = /0[xX][\da-fA-F]+|(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?/y;
const SIGNED_NUMBER = new RegExp(`-?(?:${NUMBER.source})`, "y");
const NAME = letterPattern(
  String.raw`[\p{L}_][\p{L}\p{N}\p{M}_-]*(?:::[\p{L}\p{N}_-]+)*(?:\.(?:[\p{L}\p{N}\p{M}_-]+|\*))*`,
  "y",
);
const ATTRIBUTE = letterPattern(String.raw`[\p{L}_][\p{L}\p{N}\p{M}_-]*|\d+`, "y");
const FULL_SPLAT = /\[\s*\*\s*\]/y;
const CALL_OPENER = /[ \t]*\(/y;
const LEGACY_CALL_OPENER = /\s*\(/y;

/** Stops at the first token that is not part of the expression, and tells whether a line ended before it. */
export function scanExpression(stream: TokenStream, place: Place, boundary: Boundary): boolean {
  let openConditionals = 0;
  let operators = 0;
  for (;;) {
    stream.skipTrivia();
    scanOperand(stream, place);
    const endsLine = scanPostfixes(stream, place, boundary);
    if (endsLine && boundary === "line") return true;
    const next = stream.current;
    const isClosed = next === "}" || next === "," || next === ")" || next === "]";
    const operator = isClosed ? undefined : next === ":" && openConditionals > 0 ? next : stream.match(OPERATOR);
    if (operator === undefined) {
      if (openConditionals > 0) stream.expected("the `:` of a conditional");
      return endsLine;
    }
    if (!place.inInterpolation) stream.modernOnly("an operator outside a string");
    if (operator === "?") openConditionals++;
    if (operator === ":") openConditionals--;
    else stream.limit(++operators, MAX_TREE_DEPTH, "operators in a row");
    stream.take(operator);
  }
}

function scanOperand(stream: TokenStream, place: Place): void {
  const character = stream.current;
  if (character === '"') scanString(stream, place);
  else if (character === "<") scanHeredoc(stream, place);
  else if (character === "[" || character === "{") {
    if (place.inInterpolation) stream.modernOnly("a list or map inside an interpolation");
    (character === "[" ? scanList : scanBraces)(stream, place);
  } else {
    const name = stream.matchLetters(NAME);
    const number = name === undefined ? stream.match(place.inInterpolation ? NUMBER : SIGNED_NUMBER) : undefined;
    if (name !== undefined) scanName(stream, place, name);
    else if (number !== undefined) scanNumber(stream, place, number);
    else scanPrefixed(stream, place);
  }
}

/** An operand in parentheses, or after a unary operator. */
function scanPrefixed(stream: TokenStream, place: Place): void {
  const character = stream.current;
  if (character !== "(" && character !== "!" && character !== "-") stream.expected("a value");
  if (!place.inInterpolation) stream.modernOnly("an expression outside a string");
  stream.enter();
  stream.take(character);
  if (character === "(") scanUpTo(stream, place, ")");
  else {
    stream.skipTrivia();
    scanOperand(stream, place);
  }
  stream.leave();
}

function scanUpTo(stream: TokenStream, place: Place, closer: string): void {
  scanExpression(stream, place, "bracket");
  if (stream.current !== closer) stream.expected(`\`${closer}\``);
  stream.take(closer);
}

function scanPostfixes(stream: TokenStream, place: Place, boundary: Boundary): boolean {
  for (let steps = 1; ; steps++) {
    const endsLine = stream.skipTrivia();
    if (endsLine && boundary === "line") return true;
    const character = stream.current;
    if (character !== "[" && character !== ".") return endsLine;
    const previous = stream.tokens.at(-1);
    // 0.11 needs no comma after an inner list, so this bracket opens the next item.
    if (boundary === "item" && previous?.symbol === "]" && stream.isLegacy && !stream.sawModern) return endsLine;
    if (stream.text.startsWith("...", stream.position)) return endsLine;

    const splat = stream.match(FULL_SPLAT);
    if (splat || character === "." || previous?.operand !== "reference") stream.modernOnly("a chained index");
    if (splat) stream.take("[*]", splat.length);
    else if (character === "[") {
      stream.enter();
      stream.take("[");
      scanUpTo(stream, place, "]");
      stream.leave();
    } else if (stream.text[stream.position + 1] === "*") stream.take(".*");
    else {
      stream.take(".");
      stream.take(OPERAND, (stream.matchLetters(ATTRIBUTE) ?? stream.expected("an attribute's name")).length);
    }
    stream.limit(steps, MAX_NESTING, "indexes in a row");
  }
}

function scanName(stream: TokenStream, place: Place, text: string): void {
  const { file, position: start, isLegacy } = stream;
  const end = start + text.length;
  if (text === "true" || text === "false") {
    stream.take(OPERAND, text.length, createNode("bool", stream, start, end, { value: text === "true" }));
    return;
  }
  if (!place.inInterpolation) stream.modernOnly("a name outside a string");
  const opener = isLegacy && place.inInterpolation ? LEGACY_CALL_OPENER : CALL_OPENER;
  opener.lastIndex = end;
  if (opener.test(stream.text)) {
    scanCall(stream, place, text);
    return;
  }

  if (text === "null") {
    stream.modernOnly("`null`");
    stream.take(OPERAND, text.length, createNode("null", stream, start, end, {}));
    return;
  }
  // Only a template file has names of one step in 0.11.
  if (MODERN_REFERENCE.test(text) || (!text.includes(".") && file.role === "configuration"))
    stream.modernOnly(`\`${text}\``);
  if (/\.\d+[^\d.]/.test(text)) stream.legacyOnly("a name that starts with a digit");
  stream.take(OPERAND, text.length, "reference");
}

function scanCall(stream: TokenStream, place: Place, name: string): void {
  if (!LEGACY_FUNCTIONS.has(name)) stream.modernOnly(`\`${name}()\``);
  stream.enter();
  stream.take(OPERAND, name.length);
  stream.skipTrivia();
  stream.take("(");
  stream.skipTrivia();
  while (stream.current !== ")") {
    scanExpression(stream, place, "bracket");
    if (stream.current === ",") stream.take(",");
    else if (stream.text.startsWith("...", stream.position)) {
      stream.modernOnly("`...`");
      stream.take("...");
    } else if (stream.current !== ")") stream.expected("`,` or `)`");
    stream.skipTrivia();
  }
  stream.take(")");
  stream.leave();
}

function scanNumber(stream: TokenStream, place: Place, text: string): void {
  const { position: start, isLegacy } = stream;
  const digits = text.replace("-", "");
  const isHex = /^0x/i.test(digits);
  const isOctal = isLegacy && !place.inInterpolation && /^0\d+$/.test(digits);
  if (isHex || /^\.|\.(?!\d)/.test(digits)) stream.legacyOnly(`the number \`${text}\``);
  if (isOctal && /[89]/.test(digits)) stream.modernOnly(`the number \`${text}\``);
  const magnitude = isOctal ? Number.parseInt(digits, 8) : Number(digits);
  const value = digits === text ? magnitude : -magnitude;
  const isFloat = !isHex && /[.e]/i.test(digits);
  const end = start + text.length;
  stream.take(OPERAND, text.length, createNode("number", stream, start, end, { value, isFloat }));
}
