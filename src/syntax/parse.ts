import type { Dialect } from "../support/migration.ts";
import { buildEntry, buildExpression } from "./build.ts";
import { createObject } from "./create-node.ts";
import { readJson } from "./json.ts";
import { MAX_TOKENS } from "./limits.ts";
import type { EntryNode, ObjectNode, Range, TemplateNode } from "./nodes.ts";
import { scanBareTemplate } from "./scan-string.ts";
import { scanFile } from "./scan-structure.ts";
import { type FileRole, partition, SourceFile } from "./source-file.ts";
import { type Token, TokenStream } from "./tokens.ts";

/** Reads a file by one dialect's rules, and notes the forms that only one of them has. Throws a `ParseError`. */
export function parse(path: string, role: FileRole, reading: Dialect, text: string): SourceFile {
  const file = new SourceFile(path, role, reading, text);
  const entries = file.body.entries as EntryNode[];
  if (file.isJson) for (const entry of readJson(file)) entries.push(entry);
  else {
    if (text.length > MAX_TOKENS) refuseIfTooDense(role, reading, text);
    const stream = new TokenStream(file, 0);
    scanFile(stream, () => entries.push(buildEntry(file, stream.tokens.splice(0))));
  }
  for (const entry of entries) entry.parent = file.body;
  if (role === "variables") setTerragruntAside(file, entries);
  file.add(file.body);
  return file;
}

function setTerragruntAside(file: SourceFile, entries: EntryNode[]): void {
  if (file.path.endsWith(".terragrunt"))
    file.terragrunt = createObject(file.body, 0, file.text.length, entries.splice(0));
  else {
    const index = entries.findIndex(({ name, value }) => name === "terragrunt" && value.kind === "object");
    if (index === -1) return;
    file.terragrunt = entries.splice(index, 1)[0]?.value as ObjectNode;
  }
  const { start, end } = file.terragrunt.parent ?? file.terragrunt;
  for (const entry of file.terragrunt.entries) entry.parent = file.terragrunt;
  for (const node of file.nodes.splice(0)) if (node.start < start || node.start >= end) file.add(node);
}

/** Scanning alone is many times cheaper than building nodes, so a file past the limit is refused quickly. */
function refuseIfTooDense(role: FileRole, reading: Dialect, text: string): void {
  scanFile(new CountingStream(new SourceFile("", role, reading, text), 0), () => {});
}

/** Keeps only the last token, which is as far back as scanning looks. */
class CountingStream extends TokenStream {
  override emit(...token: Parameters<TokenStream["emit"]>): Token {
    this.tokens.pop();
    return super.emit(...token);
  }
}

/** Reads a template file. Throws a `ParseError`. */
export function parseTemplate(path: string, reading: Dialect, text: string): TemplateNode {
  const file = new SourceFile(path, "plain", reading, text);
  const stream = new TokenStream(file, 0);
  scanBareTemplate(stream, text.length);
  return buildExpression(file, stream.tokens) as TemplateNode;
}

/** Top-level entries with a blank line before and after them. A formatter lays each section out by itself. */
export interface Section {
  readonly tokens: readonly Token[];
  readonly comments: readonly Range[];
  /** Past its blank line. */
  readonly end: number;
}

const BLANK_LINE = /[ \t\r]*\n[ \t\r]*\n/y;

/** Hands over the tokens and comments of HCL, a section at a time, and builds no tree. Throws a `ParseError`. */
export function tokenize(role: FileRole, reading: Dialect, text: string, take: (section: Section) => void): SourceFile {
  const file = new SourceFile("", role, reading, text);
  const stream = new TokenStream(file, 0);
  stream.isForGrammar = false;
  const endSection = (end: number): void => {
    const comments = file.comments.splice(
      0,
      partition(file.comments, ({ start }) => start < end),
    );
    take({ tokens: stream.tokens.splice(0), comments, end });
  };
  scanFile(stream, () => {
    BLANK_LINE.lastIndex = (stream.tokens.at(-1) as Token).end;
    if (BLANK_LINE.test(text)) endSection(BLANK_LINE.lastIndex);
  });
  endSection(text.length);
  return file;
}
