import type { LetterPattern } from "../support/letters.ts";
import { watchMemory } from "../support/memory.ts";
import type { Origin } from "./create-node.ts";
import { MAX_NESTING, MAX_TOKENS } from "./limits.ts";
import type { Expression, Label, Range } from "./nodes.ts";
import { type Evidence, LimitError, ParseError, type SourceFile } from "./source-file.ts";

/** The one symbol that stands for every name, number and string in the masked text. */
export const OPERAND = "a";

/**
 * A piece of the masked text, and the original text that it stands for. Masking may add a token, which is then empty.
 * A string with interpolations is masked as a call: its pieces of text are the name, the commas and the `)`.
 */
export interface Token extends Range, Origin {
  readonly symbol: string;
  /** An operand's node or, where its range says all, only its kind: a scan for tokens alone needs no nodes. */
  readonly operand: Operand | undefined;
  /** The labels that follow a key. */
  labels: Label[] | undefined;
  /** Part of a string that has interpolations. */
  readonly isTemplatePiece: boolean;
}

const TAB = 0x09;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const SLASH = 0x2f;

export type Operand = Expression | "word" | "reference" | "plain string";

interface Mark {
  readonly position: number;
  readonly depth: number;
  readonly tokens: number;
  readonly tokenCount: number;
  readonly comments: number;
  readonly legacyOnly: Evidence | undefined;
}

/** A position in a file's text, the tokens so far, and what the text has shown of its dialect. */
export class TokenStream {
  readonly file: SourceFile;
  readonly text: string;
  readonly tokens: Token[] = [];
  position: number;
  /** Whether text is being read by 0.11's rules. */
  isLegacy: boolean;
  /** Whether the current argument has shown syntax that 0.11 lacks. */
  sawModern = false;
  /** The type of the top-level block that is being read. */
  blockType = "";
  /** Otherwise it keeps only the tokens that are written. */
  isForGrammar = true;
  #depth = 0;

  constructor(file: SourceFile, position: number) {
    this.file = file;
    this.text = file.text;
    this.position = position;
    this.isLegacy = file.reading === "0.11";
  }

  get current(): string | undefined {
    return this.text[this.position];
  }

  /** Emits the next `length` characters. */
  take(symbol: string, length: number = symbol.length, operand?: Operand): Token {
    this.position += length;
    return this.emit(symbol, this.position - length, operand, false);
  }

  /** Emits the text from `start` up to the position. */
  emit(symbol: string, start: number, operand: Operand | undefined, isTemplatePiece: boolean): Token {
    const { file, isLegacy, position: end } = this;
    if (end > start) this.count();
    const token = { symbol, start, end, operand, labels: undefined, isTemplatePiece, file, isLegacy };
    this.tokens.push(token);
    return token;
  }

  /** Counts a token against the file's limit. */
  count(): void {
    watchMemory();
    if (++this.file.tokenCount <= MAX_TOKENS) return;
    throw new LimitError(
      0,
      `This file has more than ${MAX_TOKENS / 1e6} million names, values, signs and comments, which is the limit.`,
    );
  }

  /** Emits a token that the grammar needs and the text lacks. */
  add(symbol: string): void {
    if (this.isForGrammar) this.emit(symbol, this.position, undefined, false);
  }

  match(stickyPattern: RegExp): string | undefined {
    const length = this.lengthOf(stickyPattern);
    return length === -1 ? undefined : this.text.slice(this.position, this.position + length);
  }

  matchLetters(stickyPattern: LetterPattern): string | undefined {
    return this.match(stickyPattern(this.file.isAscii));
  }

  /** Of the match here, or -1. */
  lengthOf(stickyPattern: RegExp): number {
    stickyPattern.lastIndex = this.position;
    return stickyPattern.test(this.text) ? stickyPattern.lastIndex - this.position : -1;
  }

  /** Skips spaces and comments, and tells whether it passed a line end. */
  skipTrivia(): boolean {
    const { text } = this;
    let passedLineEnd = false;
    for (; this.position < text.length; this.position++) {
      const code = text.charCodeAt(this.position);
      if (code === SPACE || code === TAB) continue;
      if (code === LINE_FEED) passedLineEnd = true;
      else if (code === RETURN) this.#noteStrayReturn();
      else if ((code === HASH || code === SLASH) && this.#skipComment()) this.position--;
      else break;
    }
    return passedLineEnd;
  }

  #noteStrayReturn(): void {
    if (this.text[this.position + 1] === "\n") return;
    this.legacyOnly("a carriage return with no line feed");
    this.count();
    this.file.strayReturns.add(this.position);
  }

  #skipComment(): boolean {
    const start = this.position;
    if (this.text.startsWith("/*", start)) {
      const close = this.text.indexOf("*/", start + 2);
      if (close === -1) this.fail("This comment is never closed.");
      this.position = close + 2;
    } else {
      const comment = this.match(LINE_COMMENT);
      if (comment === undefined) return false;
      // Every engine would pass over the rest of the file in silence.
      if (start + comment.length === this.text.length && /\r[^\s#/]/.test(comment) && !this.text.includes("\n"))
        this.fail("This comment hides the rest of the file.");
      this.position += comment.length;
    }
    this.count();
    const { comments } = this.file;
    // A JSON string that is scanned twice has its comments recorded once.
    if ((comments.at(-1)?.start ?? -1) < start) comments.push({ start, end: this.position });
    return true;
  }

  mark(): Mark {
    const { comments, legacyOnly, tokenCount } = this.file;
    const { position, tokens } = this;
    return { position, depth: this.#depth, tokens: tokens.length, tokenCount, comments: comments.length, legacyOnly };
  }

  /** Forgets all that was read since the mark, but for signs of the newer dialect. */
  rewind(mark: Mark): void {
    this.position = mark.position;
    this.#depth = mark.depth;
    this.tokens.length = mark.tokens;
    this.file.tokenCount = mark.tokenCount;
    this.file.comments.length = mark.comments;
    this.file.legacyOnly = mark.legacyOnly;
  }

  legacyOnly(form: string, offset: number = this.position): void {
    this.file.legacyOnly ??= { offset, form };
  }

  modernOnly(form: string): void {
    this.sawModern = true;
    this.file.modernOnly ??= { offset: this.position, form };
  }

  enter(): void {
    this.limit(++this.#depth, MAX_NESTING, "levels of nesting");
  }

  limit(count: number, most: number, what: string): void {
    if (count > most) throw new LimitError(this.position, `This has more than ${most} ${what}, which is the limit.`);
  }

  leave(): void {
    this.#depth--;
  }

  fail(message: string, offset: number = this.position): never {
    throw new ParseError(offset, message);
  }

  expected(what: string): never {
    const point = this.text.codePointAt(this.position);
    this.fail(`Expected ${what}, but found ${point === undefined ? "the end of the file" : describe(point)}.`);
  }
}

const LINE_COMMENT = /(?:#|\/\/)[^\n]*(?<!\r(?=\n))/y;

function describe(point: number): string {
  const character = String.fromCodePoint(point);
  const code = `U+${point.toString(16).toUpperCase().padStart(4, "0")}`;
  if (character === "\n" || character === "\r") return "the end of the line";
  if (/[!-~]/.test(character)) return `\`${character}\``;
  return /[\p{C}\p{Z}]/u.test(character) ? `the invisible character ${code}` : `\`${character}\` (${code})`;
}
