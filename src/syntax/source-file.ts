import { isAscii } from "../support/letters.ts";
import type { Dialect } from "../support/migration.ts";
import { createObject } from "./create-node.ts";
import type { Node, ObjectNode, Range } from "./nodes.ts";

/**
 * A configuration file holds blocks. A variable file holds values, and in 0.11 its strings are not templates.
 * Settings, as in terragrunt.hcl, have both at the top. Plain text, such as a pipeline or a template, has no entries.
 */
export type FileRole = "configuration" | "variables" | "settings" | "plain";

/** A form that only one dialect accepts. */
export interface Evidence {
  readonly offset: number;
  readonly form: string;
}

/** A JSON string whose decoded text was appended to the file's text, so that its template has ranges of its own. */
export interface JsonTemplate {
  readonly encoded: Range;
  readonly decoded: Range;
}

export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The text is not something that either dialect reads. */
export class ParseError extends Error {
  readonly offset: number;

  constructor(offset: number, message: string) {
    super(message);
    this.offset = offset;
  }
}

/** The text is past a limit, whichever dialect reads it. */
export class LimitError extends ParseError {}

export class SourceFile {
  readonly path: string;
  readonly role: FileRole;
  /** How the file was read. Under 0.11, an argument in the newer syntax still has the newer meaning. */
  readonly reading: Dialect;
  readonly original: string;
  /** What ranges point into: the original, and after it the decoded templates of a JSON file. */
  text: string;
  /** The content decides, as it does for 0.11, and not the name. */
  readonly isJson: boolean;
  /** JSON never is, since its escapes can spell any character. */
  readonly isAscii: boolean;
  readonly body: ObjectNode;
  /** Children come before their parents. A bare key is its entry's `name`, and is not listed. */
  readonly nodes: Node[] = [];
  readonly comments: Range[] = [];
  /** Carriage returns between tokens that no line feed follows. Only 0.11 takes them for spaces. */
  readonly strayReturns = new Set<number>();
  readonly jsonTemplates: JsonTemplate[] = [];
  /** What Terragrunt 0.18 kept in a variable file. It is no variable, so `body` and `nodes` leave it out. */
  terragrunt: ObjectNode | undefined;
  /** It restates a value that its path holds in another form, so an edit to it would have no place. */
  isDerived = false;
  tokenCount = 0;
  legacyOnly: Evidence | undefined;
  modernOnly: Evidence | undefined;
  #lineStarts: number[] | undefined;
  #lastLine = 1;

  constructor(path: string, role: FileRole, reading: Dialect, text: string) {
    this.path = path;
    this.role = role;
    this.reading = reading;
    this.original = text;
    this.text = text;
    this.isJson = role !== "plain" && /^\s*\{/.test(text);
    this.isAscii = !this.isJson && isAscii(text);
    const isLegacy = reading === "0.11";
    this.body = createObject({ file: this, isLegacy }, 0, text.length, []);
  }

  /** Lists a finished node. */
  add<Added extends Node>(node: Added): Added {
    this.nodes.push(node);
    return node;
  }

  get lineEnd(): string {
    return this.original[this.original.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
  }

  slice(range: Range): string {
    return this.text.slice(range.start, range.end);
  }

  /** Counts from 1. An offset within a JSON template gives the start of its string. */
  position(offset: number): Position {
    const at = this.jsonTemplateAt(offset)?.encoded.start ?? offset;
    const line = this.lineAt(at);
    return { line, column: at - (this.#lineStarts?.[line - 1] ?? 0) + 1 };
  }

  /** Counts from 1, for an offset in the original. */
  lineAt(offset: number): number {
    this.#lineStarts ??= lineStarts(this.original);
    const starts = this.#lineStarts;
    // Most questions are about the line of the one before, or the next.
    let line = this.#lastLine;
    if (line < starts.length && (starts[line] as number) <= offset) line++;
    const isOnIt =
      (starts[line - 1] as number) <= offset && (line === starts.length || offset < (starts[line] as number));
    this.#lastLine = isOnIt ? line : countAtMost(starts, offset);
    return this.#lastLine;
  }

  /** The JSON template that holds this offset, if it lies past the original text. */
  jsonTemplateAt(offset: number): JsonTemplate | undefined {
    if (offset <= this.original.length) return undefined;
    return this.jsonTemplates[partition(this.jsonTemplates, ({ decoded }) => decoded.end < offset)];
  }

  /** The template in a JSON string. */
  jsonTemplateOf(string: Range): JsonTemplate | undefined {
    const jsonTemplate =
      this.jsonTemplates[partition(this.jsonTemplates, ({ encoded }) => encoded.start < string.start)];
    return jsonTemplate?.encoded === string ? jsonTemplate : undefined;
  }

  lineText(line: number): string {
    this.#lineStarts ??= lineStarts(this.original);
    return this.original.slice(this.#lineStarts[line - 1], this.#lineStarts[line]).trimEnd();
  }

  /** The comments that start before the offset, nearest first. */
  *commentsBefore(offset: number): Generator<Range> {
    const { comments } = this;
    for (let index = partition(comments, ({ start }) => start < offset) - 1; index >= 0; index--)
      yield comments[index] as Range;
  }

  /** The comments that start within the range. */
  commentsIn({ start, end }: Range): Range[] {
    const { comments } = this;
    const first = partition(comments, (comment) => comment.start < start);
    let last = first;
    while (last < comments.length && (comments[last] as Range).start < end) last++;
    return comments.slice(first, last);
  }
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

function countAtMost(ascending: readonly number[], limit: number): number {
  return partition(ascending, (value) => value <= limit);
}

/** The length of the prefix that passes the test, by binary search. */
export function partition<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
