/** Reads JSON into the same nodes as HCL. The grammar cannot: it misreads `\"` inside `${ }`. */

import { buildExpression, register } from "./build.ts";
import { createNode, createObject, Entry, Template } from "./create-node.ts";
import type { EntryNode, Expression, Range, TemplateNode } from "./nodes.ts";
import { scanBareTemplate } from "./scan-string.ts";
import { LimitError, ParseError, type SourceFile } from "./source-file.ts";
import { TokenStream } from "./tokens.ts";
import { childrenOf, descendantsOf, literalText } from "./tree.ts";

/** Bounded, because a group that repeats without end overflows the stack on a long string. */
const STRING_PIECE = /(?:[^"\\\n]+|\\.){1,1000}/y;
const SCALAR = /-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;
const SPACE = /\s*/y;

interface PendingTemplate {
  readonly node: Template;
  readonly value: string;
}

export function readJson(file: SourceFile): readonly EntryNode[] {
  const reader = new JsonReader(file);
  const entries = reader.readFile();
  const pending = reader.templates.map((template) => {
    const start = file.text.length + 1;
    // A quote between JSON templates stops an unclosed interpolation from running into the next one.
    file.text += `"${template.value}`;
    file.jsonTemplates.push({ encoded: template.node, decoded: { start, end: file.text.length } });
    return template;
  });
  pending.forEach(({ node }, index) => {
    const { decoded } = file.jsonTemplates[index] as { decoded: Range };
    let stream: TokenStream;
    let scanned: TemplateNode;
    try {
      stream = scanJsonTemplate(file, decoded, node.isLegacy);
      if (stream.sawModern && stream.isLegacy) stream = scanJsonTemplate(file, decoded, false);
      scanned = buildExpression(file, stream.tokens) as TemplateNode;
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      throw new (error instanceof LimitError ? LimitError : ParseError)(node.start, error.message);
    }
    file.nodes.pop();
    node.parts = scanned.parts;
    for (const child of childrenOf(node)) child.parent = node;
    for (const descendant of descendantsOf(node)) descendant.isLegacy = stream.isLegacy;
  });
  return entries;
}

function scanJsonTemplate(file: SourceFile, jsonTemplate: Range, isLegacy: boolean): TokenStream {
  const stream = new TokenStream(file, jsonTemplate.start);
  stream.isLegacy = isLegacy;
  scanBareTemplate(stream, jsonTemplate.end);
  return stream;
}

class JsonReader {
  readonly templates: PendingTemplate[] = [];
  readonly #stream: TokenStream;

  constructor(file: SourceFile) {
    this.#stream = new TokenStream(file, 0);
  }

  readFile(): readonly EntryNode[] {
    this.#skipSpace();
    const entries = this.#sequence("}", () => this.#entry(this.#stream.file.role === "variables", true));
    this.#skipSpace();
    if (this.#stream.current !== undefined) this.#stream.expected("the end of the file");
    return entries;
  }

  #skipSpace(): void {
    this.#stream.position += this.#stream.match(SPACE)?.length ?? 0;
  }

  #sequence<Item>(closer: string, readItem: () => Item): Item[] {
    const stream: TokenStream = this.#stream;
    const items: Item[] = [];
    stream.enter();
    stream.position++;
    this.#skipSpace();
    while (stream.current !== closer) {
      stream.count();
      items.push(readItem());
      this.#skipSpace();
      if (stream.current === closer) break;
      if (stream.current !== ",") stream.expected(`\`,\` or \`${closer}\``);
      stream.position++;
      this.#skipSpace();
      if (stream.current === closer) stream.legacyOnly("a trailing comma in JSON");
    }
    stream.position++;
    stream.leave();
    return items;
  }

  #entry(isLiteral: boolean, isTopLevel = false): EntryNode {
    const stream: TokenStream = this.#stream;
    stream.count();
    const key = this.#string(isLiteral);
    this.#skipSpace();
    if (stream.current !== ":") stream.expected("`:`");
    const equalsAt = stream.position++;
    this.#skipSpace();
    const text = literalText(key) as string;
    const value = this.#value(isLiteral || text === "//" || (isTopLevel && text === "variable"));
    const name = !isLiteral && text.includes("${") ? undefined : text;
    return stream.file.add(new Entry(stream, key.start, key, name, [], equalsAt, value, undefined));
  }

  #value(isLiteral: boolean): Expression {
    const stream: TokenStream = this.#stream;
    const start = stream.position;
    if (stream.current === '"') return this.#string(isLiteral);
    if (stream.current === "{") {
      const entries = this.#sequence("}", () => this.#entry(isLiteral));
      return register(createObject(stream, start, stream.position, entries));
    }
    if (stream.current === "[") {
      const items = this.#sequence("]", () => this.#value(isLiteral));
      return register(createNode("list", stream, start, stream.position, { items }));
    }
    const text = stream.match(SCALAR) ?? stream.expected("a JSON value");
    stream.position += text.length;
    const end = stream.position;
    const value: unknown = /\d/.test(text) ? Number(text) : JSON.parse(text);
    if (typeof value === "number")
      return register(createNode("number", stream, start, end, { value, isFloat: /[.e]/i.test(text) }));
    if (typeof value === "boolean") return register(createNode("bool", stream, start, end, { value }));
    return register(createNode("null", stream, start, end, {}));
  }

  #string(isLiteral: boolean): TemplateNode {
    const stream: TokenStream = this.#stream;
    const start = stream.position;
    if (stream.current !== '"') stream.expected("a JSON string");
    stream.position++;
    for (let piece = stream.match(STRING_PIECE); piece; piece = stream.match(STRING_PIECE))
      stream.position += piece.length;
    if (stream.current !== '"') stream.fail("This string is never closed.", start);
    const end = ++stream.position;
    let value: string;
    try {
      value = JSON.parse(stream.text.slice(start, end));
    } catch {
      stream.fail("This is not a valid JSON string.", start);
    }
    stream.count();
    const node = stream.file.add(new Template(stream, start, end, value));
    if (!isLiteral && /\$[${]|%\{/.test(value)) this.templates.push({ node, value });
    return node;
  }
}
