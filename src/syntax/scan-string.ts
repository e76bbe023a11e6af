/** Masks quoted strings and heredocs, and reads their text as the dialect does. */
import { Template } from "./create-node.ts";
import { findHeredoc, heredocText } from "./heredoc.ts";
import type { Heredoc, Label, MarkedPart, TemplatePart } from "./nodes.ts";
import { type Place, scanExpression } from "./scan-expression.ts";
import { OPERAND, type TokenStream } from "./tokens.ts";

/** Most strings are ASCII with no escape and no marker, and read alike in both dialects. */
const PLAIN_STRING = /"[^"\\$%\r\n\x80-\uffff]*"/y;
const PLAIN_RUN = /[^"\\$%{}\r\n]+/y;
const SIMPLE_ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", '"': '"', "\\": "\\" };
const CONTROL_ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", v: "\v" };
const BYTE_ESCAPES = /(?:\\x[\da-fA-F]{2}|\\[0-3][0-7]{2})+/y;
const UNICODE_ESCAPE = /\\u[\da-fA-F]{4}|\\U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y;
const DIRECTIVE = /%\{~?\s*(?:if\b|for\s+[^\s,}]+(?:\s*,\s*[^\s}]+)?\s+in\b|(?:else|endif|endfor)(?=\s*~?\}))/y;
/** 0.11 would take its quote for the end of the string around it. */
const DIRECTIVE_WITH_STRING = /%\{~?\s*(?:if|for)\s[^"\\}\n]{0,200}[ =,([]"/y;
const MARKED_END = /\s*~?\}/y;
const INSIDE_INTERPOLATION: Place = { isLiteral: false, inValue: true, inInterpolation: true };

/** Collects one string's parts, and emits the tokens that mask it. */
class TemplateScan {
  readonly stream: TokenStream;
  readonly #parts: TemplatePart[] = [];
  readonly #node: Template;
  #pieceStart: number;
  #hasExpression = false;

  constructor(stream: TokenStream, heredoc?: Heredoc) {
    const { position: start } = stream;
    this.stream = stream;
    this.#pieceStart = start;
    this.#node = new Template(stream, start, start, "", heredoc);
  }

  addText(start: number, value: string): void {
    if (this.stream.position > start) this.#parts.push({ kind: "text", start, end: this.stream.position, value });
  }

  /** Scans from `${` or `%{` to the closing brace. */
  scanMarked(): void {
    const { stream } = this;
    const start = stream.position;
    const isDirective = stream.current === "%";
    const opener = isDirective ? (stream.match(DIRECTIVE) ?? stream.fail("Expected `if` or `for` after `%{`.")) : "${";
    stream.position += opener.length;
    if (stream.current === "~") {
      stream.modernOnly("a strip marker");
      stream.position++;
    }
    const hasExpression = !isDirective || !/(?:else|endif|endfor)$/.test(opener);
    if (hasExpression) {
      this.#emitPiece(this.#hasExpression ? "," : OPERAND);
      if (!this.#hasExpression) stream.add("(");
      this.#hasExpression = true;
      stream.enter();
      scanExpression(stream, INSIDE_INTERPOLATION, "bracket");
      stream.leave();
      this.#pieceStart = stream.position;
    }
    const closer =
      stream.current === "}"
        ? "}"
        : (stream.match(MARKED_END) ?? stream.expected("the `}` that ends the interpolation"));
    if (closer.includes("~")) stream.modernOnly("a strip marker");
    stream.position += closer.length;
    const part: MarkedPart = {
      kind: isDirective ? "directive" : "interpolation",
      start,
      end: stream.position,
      expression: undefined,
    };
    // The builder fills in each expression; until then the template stands in for it.
    if (hasExpression) part.expression = this.#node;
    this.#parts.push(part);
  }

  finish(): void {
    this.#node.end = this.stream.position;
    this.#node.parts = this.#parts;
    this.#emitPiece(this.#hasExpression ? ")" : OPERAND, this.#hasExpression);
  }

  #emitPiece(symbol: string, isTemplatePiece = true): void {
    this.stream.emit(symbol, this.#pieceStart, symbol === OPERAND ? this.#node : undefined, isTemplatePiece);
  }
}

export function scanString(stream: TokenStream, place: Place): void {
  const opening = stream.position;
  const length = stream.lengthOf(PLAIN_STRING);
  if (length > 0) {
    stream.take(OPERAND, length, "plain string");
    return;
  }
  const scan = new TemplateScan(stream);
  // 0.11 finds the end of an outer string by counting braces from any `${`, escaped or not.
  const rawBraces = { depth: 0 };
  stream.position++;
  for (;;) {
    const start = stream.position;
    scan.addText(start, readQuotedText(stream, place, rawBraces, opening));
    if (stream.current === '"') break;
    scan.scanMarked();
  }
  stream.position++;
  scan.finish();
}

export function scanLabel(stream: TokenStream): Label {
  const start = stream.position;
  const length = stream.lengthOf(PLAIN_STRING);
  let text: string;
  if (length > 0) {
    stream.position += length;
    text = stream.text.slice(start + 1, stream.position - 1);
  } else {
    stream.position++;
    text = readQuotedText(stream, { isLiteral: true, inValue: false, inInterpolation: false }, { depth: 0 }, start);
    if (stream.current !== '"') stream.fail("A label cannot hold an interpolation.");
    stream.position++;
  }
  return { start, end: stream.position, text, isQuoted: true };
}

/** Reads up to the closing quote or the next interpolation. */
function readQuotedText(stream: TokenStream, place: Place, rawBraces: { depth: number }, opening: number): string {
  const { text, isLegacy } = stream;
  let value = "";
  for (;;) {
    const run = stream.match(PLAIN_RUN) ?? "";
    value += run;
    stream.position += run.length;
    const character = stream.current;
    const isRaw = rawBraces.depth > 0;
    if (character === '"' && !isRaw) return value;
    if (character === undefined || (character === "\n" && !isRaw && !(isLegacy && place.inInterpolation))) {
      stream.fail("This string is never closed.", opening);
    }
    if (character === "$" || character === "%") {
      if (isLegacy && character === "%" && stream.match(DIRECTIVE_WITH_STRING))
        stream.fail("Only later engines have directives.");
      const marker = readMarker(stream, place.isLiteral);
      if (marker === undefined) return value;
      value += marker;
      if (isLegacy && character === "$" && stream.current === "{" && !isRaw && !place.inInterpolation) {
        rawBraces.depth = 1;
        value += text[stream.position++];
      }
    } else if (character === "\\" && !isRaw) value += readEscape(stream);
    else {
      if (isRaw && character === "{") rawBraces.depth++;
      else if (isRaw && character === "}") rawBraces.depth--;
      else if (character !== "{" && character !== "}" && character !== "\\") {
        stream.legacyOnly("a bare quote or line break in a string");
      }
      const length = character === "\\" && /["\\]/.test(text[stream.position + 1] ?? "") ? 2 : 1;
      if (!text.startsWith("\r\n", stream.position)) value += text.slice(stream.position, stream.position + length);
      stream.position += length;
    }
  }
}

/** Reads a `$` or `%` as text. Gives nothing where it opens an interpolation or a directive. */
function readMarker(stream: TokenStream, isLiteral: boolean): string | undefined {
  const { text, position } = stream;
  const marker = text[position] as string;
  const next = text[position + 1];
  if (!stream.isLegacy) {
    if (next === "{") return undefined;
    const isEscape = next === marker && text[position + 2] === "{";
    stream.position += isEscape ? 3 : 1;
    return isEscape ? `${marker}{` : marker;
  }
  if (next === "{" && text[position - 1] !== marker) {
    if (marker === "%" && !stream.match(DIRECTIVE)) stream.legacyOnly("`%{` as text");
    if (marker === "$" && isLiteral) stream.legacyOnly("`${` as text");
  }
  if (marker === "$" && !isLiteral) {
    if (next === "{") return undefined;
    if (next === "$") stream.position++;
  }
  stream.position++;
  return marker;
}

function readEscape(stream: TokenStream): string {
  const letter = stream.text[stream.position + 1] ?? "";
  const simple = SIMPLE_ESCAPES[letter];
  const control = stream.isLegacy ? CONTROL_ESCAPES[letter] : undefined;
  const short = simple ?? control;
  if (control) stream.legacyOnly(`the escape \`\\${letter}\``);
  if (short) {
    stream.position += 2;
    return short;
  }
  const unicode = stream.match(UNICODE_ESCAPE);
  const written = unicode ?? (stream.isLegacy ? stream.match(BYTE_ESCAPES) : undefined);
  if (written === undefined) stream.fail(`\`\\${letter}\` is not an escape. Write a backslash as \`\\\\\`.`);
  if (!unicode) stream.legacyOnly("a byte escape");
  const value = unicode ? String.fromCodePoint(Number.parseInt(unicode.slice(2), 16)) : decodeBytes(stream, written);
  if (stream.isLegacy && value.includes("$"))
    stream.fail("0.11 may read an escaped `$` as an interpolation. Write `$` itself.");
  stream.position += written.length;
  return value;
}

function decodeBytes(stream: TokenStream, escapes: string): string {
  const codes = escapes.split("\\").slice(1);
  const bytes = codes.map((code) => (code[0] === "x" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8)));
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes));
  } catch {
    return stream.fail("These bytes are not UTF-8, which later engines require of every string.");
  }
}

export function scanHeredoc(stream: TokenStream, place: Place): void {
  const heredoc = findHeredoc(stream);
  const scan = new TemplateScan(stream, heredoc);
  const strayReturn = stream.text.slice(heredoc.body.start, heredoc.body.end).search(/\r(?!\n)/);
  if (strayReturn !== -1) stream.legacyOnly("a carriage return with no line feed", heredoc.body.start + strayReturn);
  stream.position = heredoc.body.start;
  scanUnquoted(scan, heredoc.body.end, place.isLiteral, heredocText(stream.text, heredoc, stream.isLegacy));
  stream.position = heredoc.body.end + heredoc.marker.length;
  scan.finish();
}

/** Scans a template that has no quotes or backslash escapes: a JSON string's content, or a whole template file. */
export function scanBareTemplate(stream: TokenStream, end: number): void {
  const scan = new TemplateScan(stream);
  scanUnquoted(scan, end, false, (value) => value);
  scan.finish();
}

const UNQUOTED_RUN = /[^$%\n]*\n?/y;

function scanUnquoted(
  scan: TemplateScan,
  end: number,
  isLiteral: boolean,
  finishText: (value: string, start: number, end: number) => string,
): void {
  const { stream } = scan;
  while (stream.position < end) {
    const start = stream.position;
    let value = "";
    while (stream.position < end) {
      const isMarker = stream.current === "$" || stream.current === "%";
      const piece = isMarker
        ? readMarker(stream, isLiteral)
        : stream.match(UNQUOTED_RUN)?.slice(0, end - stream.position);
      if (piece === undefined) break;
      if (!isMarker) stream.position += piece.length;
      value += piece;
    }
    scan.addText(start, finishText(value, start, stream.position));
    if (stream.position < end) scan.scanMarked();
    if (stream.position > end) stream.fail("An interpolation in this text is never closed.", start);
  }
}
