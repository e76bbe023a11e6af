/** Parses a file under each dialect that could apply, and says which of them accept it. */

import type { Dialect } from "../support/migration.ts";
import { parse } from "../syntax/parse.ts";
import { type FileRole, LimitError, ParseError, SourceFile } from "../syntax/source-file.ts";
import { type Disk, UnreadableError } from "./disk.ts";
import { cacheByFile } from "./file-cache.ts";
import type { ReadFailure } from "./module.ts";

/** Whose syntax a file has: only one dialect's, some of each, or just what they share. */
export type Syntax = "legacy" | "modern" | "mixed" | "shared";

export class Readings {
  readonly path: string;
  readonly text: string;
  readonly syntax: Syntax;
  readonly #role: FileRole;
  readonly #parsed = new Map<Dialect, SourceFile | ParseError>();

  /** Throws a `ParseError` if neither dialect reads the text. */
  constructor(path: string, role: FileRole, text: string) {
    this.path = path;
    this.text = text;
    this.#role = role;
    const legacy = this.#parse("0.11");
    if (legacy instanceof SourceFile && !legacy.modernOnly) {
      this.syntax = legacy.legacyOnly ? "legacy" : "shared";
      return;
    }
    const modern = this.#parse("0.12");
    if (legacy instanceof ParseError && modern instanceof ParseError)
      throw modern.offset > legacy.offset ? modern : legacy;
    this.syntax = modern instanceof SourceFile && !modern.legacyOnly ? "modern" : "mixed";
  }

  /** The file as that dialect reads it, or as the other does if that one cannot. */
  as(dialect: Dialect): SourceFile {
    const file = this.#parse(dialect);
    return file instanceof SourceFile ? file : this.as(dialect === "0.11" ? "0.12" : "0.11");
  }

  #parse(dialect: Dialect): SourceFile | ParseError {
    let result = this.#parsed.get(dialect);
    if (!result) {
      try {
        result = parse(this.path, this.#role, dialect, this.text);
      } catch (error) {
        if (!(error instanceof ParseError) || error instanceof LimitError) throw error;
        result = error;
      }
      this.#parsed.set(dialect, result);
    }
    return result;
  }
}

const ONLY_RETURNS =
  "The lines of this file end in a carriage return alone, which ends no comment or heredoc. Save it with LF or CRLF.";

const READERS = {
  configuration: cacheByFile((text, path) => new Readings(path, "configuration", text)),
  variables: cacheByFile((text, path) => new Readings(path, "variables", text)),
};

export function readFile(disk: Disk, path: string, role: keyof typeof READERS): Readings | ReadFailure {
  let text = "";
  try {
    text = disk.read(path);
    return READERS[role](text, path);
  } catch (thrown) {
    // Within every limit, deep nesting and long chains together can still exhaust the stack.
    const error = thrown instanceof RangeError ? new LimitError(0, "This file is too intricate to read.") : thrown;
    if (!(error instanceof ParseError || error instanceof UnreadableError)) throw error;
    if (error instanceof UnreadableError) text = error.text;
    const offset = error instanceof ParseError ? error.offset : text.length;
    const hasOnlyReturns = error instanceof ParseError && text.includes("\r") && !text.includes("\n");
    const message = hasOnlyReturns ? `${error.message} ${ONLY_RETURNS}` : error.message;
    return { file: new SourceFile(path, "plain", "0.11", text), offset, message };
  }
}
