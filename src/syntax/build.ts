import { compact } from "../support/collections.ts";
import { createNode, createObject, Entry, Reference, Template } from "./create-node.ts";
import type { EntryNode, Expression, ForNode, Label, ListNode, Node, ObjectNode, TemplateNode } from "./nodes.ts";
import { ParseError, type SourceFile } from "./source-file.ts";
import { OPERAND, type Token } from "./tokens.ts";
import { childrenOf, literalText } from "./tree.ts";
import { parseMasked, type Shape, ShapeError } from "./tree-sitter.ts";

const NO_LABELS: readonly Label[] = [];
const BINARY_OPERATORS: ReadonlySet<string> = new Set("+ - * / % == != < > <= >= && ||".split(" "));

/** The `a =` that makes an expression a file for the grammar. */
const PREFIX = `${OPERAND} =`;
const PREFIX_TOKENS = 2;

/** Builds a top-level entry from all of its tokens. */
export function buildEntry(file: SourceFile, tokens: readonly Token[]): EntryNode {
  return new Builder(file, tokens).argumentOrBlock();
}

export function buildExpression(file: SourceFile, tokens: readonly Token[]): Expression {
  return new Builder(file, tokens).parseUpTo("");
}

/** Makes the node the parent of its children, and lists it in its file. */
export function register<Built extends Node>(node: Built): Built {
  for (const child of childrenOf(node)) child.parent = node;
  return node.file.add(node);
}

class Builder {
  readonly #file: SourceFile;
  readonly #tokens: readonly Token[];
  /** The next token to build. */
  #next = 0;
  /** From a shape's token numbers to those of the whole list. */
  #offset = 0;

  constructor(file: SourceFile, tokens: readonly Token[]) {
    this.#file = file;
    this.#tokens = tokens;
  }

  argumentOrBlock(): EntryNode {
    const first = this.#tokens[this.#next] as Token;
    let key: Expression | undefined;
    if (first.operand === "word") this.#next++;
    else key = this.parseUpTo("=");
    const equals = this.#tokens[this.#next++] as Token;
    const isBlock = !isWritten(equals) && this.#tokens[this.#next + 1]?.symbol !== "for";
    const value = isBlock ? this.#braces() : this.parseUpTo(",");
    return this.#entry(key, first, equals, value, this.#tokens[this.#next++]);
  }

  /** Each argument, item and interpolation is parsed by itself: far fewer are distinct than whole blocks are. */
  #braces(): ObjectNode {
    const open = this.#tokens[this.#next++] as Token;
    const entries: EntryNode[] = [];
    while (this.#tokens[this.#next]?.symbol !== "}") entries.push(this.argumentOrBlock());
    const { end } = this.#tokens[this.#next++] as Token;
    return register(createObject(open, open.start, end, compact(entries)));
  }

  #brackets(): ListNode {
    const open = this.#tokens[this.#next++] as Token;
    const items: Expression[] = [];
    while (this.#tokens[this.#next]?.symbol !== "]") {
      items.push(this.parseUpTo(","));
      if (this.#tokens[this.#next]?.symbol === ",") this.#next++;
    }
    const { end } = this.#tokens[this.#next++] as Token;
    return register(createNode("list", open, open.start, end, { items: compact(items) }));
  }

  /** Its mask is a call: the first piece of text, `(`, and each expression with the piece after it. */
  #template(): TemplateNode {
    const template = this.#tokens[this.#next]?.operand as Template;
    this.#next += 2;
    return fillTemplate(template, () => {
      const expression = this.parseUpTo(",");
      this.#next++;
      return expression;
    });
  }

  /** Parses the tokens before the next such symbol that is outside all brackets, or before the bracket around them. */
  parseUpTo(stop: string): Expression {
    const tokens = this.#tokens;
    const from = this.#next;
    const first = tokens[from] as Token;
    let to = from;
    let terms = 0;
    for (let depth = 0; to < tokens.length; to++) {
      const { symbol } = tokens[to] as Token;
      if (depth === 0 && (symbol === stop || symbol === "]" || symbol === ")")) break;
      if (depth === 0) terms++;
      if (symbol === "(" || symbol === "[" || symbol === "{") depth++;
      else if (symbol === ")" || symbol === "]" || symbol === "}") depth--;
    }
    if (to === from + 1) return this.#operand(tokens[this.#next++] as Token);
    if (terms === 1 && tokens[from + 1]?.symbol !== "for") {
      if (first.symbol === "{") return this.#braces();
      if (first.symbol === "[") return this.#brackets();
    }
    if (terms === 2 && first.isTemplatePiece) return this.#template();
    this.#next = to;
    let masked = PREFIX;
    for (let index = from; index < to; index++) masked += ` ${(tokens[index] as Token).symbol}`;
    this.#offset = from - PREFIX_TOKENS;
    try {
      return this.expression(parseMasked(masked).children[PREFIX_TOKENS] as Shape);
    } catch (error) {
      if (!(error instanceof ShapeError)) throw error;
      const at = Math.min(Math.max(error.token + this.#offset, from), this.#next - 1);
      throw new ParseError(tokens[at]?.start ?? 0, error.message);
    }
  }

  #token(index: number): Token {
    return this.#tokens[index + this.#offset] as Token;
  }

  #operand(token: Token): Expression {
    const file = this.#file;
    const { operand, start, end } = token;
    switch (operand) {
      case "reference":
        return file.add(new Reference(token, start, end));
      case "plain string":
        return file.add(new Template(token, start, end, file.text.slice(start + 1, end - 1)));
      default:
        return file.add(operand as Expression);
    }
  }

  #entry(
    key: Expression | undefined,
    first: Token,
    equals: Token,
    value: Expression,
    comma: Token | undefined,
  ): EntryNode {
    const file = this.#file;
    const quoted = literalText(key);
    const name = key ? quoted : file.text.slice(first.start, first.end);
    return file.add(
      new Entry(
        first,
        first.start,
        key,
        name,
        first.labels ?? NO_LABELS,
        isWritten(equals) ? equals.start : undefined,
        value,
        comma && isWritten(comma) ? { start: comma.start, end: comma.end } : undefined,
      ),
    );
  }

  expression(shape: Shape): Expression {
    const { children } = shape;
    const first = this.#token(shape.firstToken);
    if (children.length === 0) return this.#operand(first);
    const { start } = first;
    const { end } = this.#token(shape.lastToken);
    const file = this.#file;

    switch (shape.type) {
      case "function_call": {
        const args = this.#operands(children);
        if (first.operand) return fillTemplate(first.operand as Template, (index) => args[index] as Expression);
        const name = { start, end: first.end, text: file.text.slice(start, first.end) };
        const isExpanded = children.some((child) => child.type === "ellipsis");
        return register(createNode("call", first, start, end, { name, args, isExpanded }));
      }
      case "tuple":
        return register(createNode("list", first, start, end, { items: this.#operands(children) }));
      case "object":
        return register(createObject(first, start, end, this.#entries(children)));
      case "unary_operation": {
        const operand = this.#term(children.slice(1));
        return register(createNode("unary", first, start, end, { operator: first.symbol, operand }));
      }
      case "binary_operation": {
        const at = children.findIndex((child) => BINARY_OPERATORS.has(child.type));
        const operator = (children[at] as Shape).type;
        const left = this.#term(children.slice(0, at));
        const right = this.#term(children.slice(at + 1));
        return register(createNode("binary", first, start, end, { operator, left, right }));
      }
      case "conditional":
        return this.#conditional(shape);
      case "for_tuple_expr":
      case "for_object_expr":
        return register(createNode("for", first, start, end, this.#clauses(children)));
      default:
        return this.#term(children);
    }
  }

  #clauses(children: readonly Shape[]): Pick<ForNode, "names" | "collection" | "key" | "value" | "condition"> {
    const names = children
      .filter((child) => child.type === "identifier")
      .map((child) => this.#file.slice(this.#token(child.firstToken)));
    const after = (type: string): Expression | undefined => {
      const at = children.findIndex((child) => child.type === type);
      return at === -1 ? undefined : this.expression(children[at + 1] as Shape);
    };
    const [collection, head, mapped, condition] = ["in", ":", "=>", "if"].map(after);
    const [key, value] = mapped ? [head, mapped] : [undefined, head as Expression];
    return { names, collection: collection as Expression, key, value, condition };
  }

  /** The children that are expressions, without the punctuation between them. */
  #operands(children: readonly Shape[]): Expression[] {
    const operands: Expression[] = [];
    for (const child of children) {
      if (child.children.length > 0 || child.type === "variable_expr") operands.push(this.expression(child));
    }
    return compact(operands);
  }

  #entries(children: readonly Shape[]): EntryNode[] {
    const entries: EntryNode[] = [];
    for (const child of children) {
      if (child.type !== "object_elem") continue;
      const [key, equals, value] = child.children as [Shape, Shape, Shape];
      const [keyToken, equalsToken] = [this.#token(key.firstToken), this.#token(equals.firstToken)];
      entries.push(
        this.#entry(
          keyToken.operand === "word" ? undefined : this.expression(key),
          keyToken,
          equalsToken,
          this.expression(value),
          this.#token(child.lastToken + 1),
        ),
      );
    }
    return entries;
  }

  /** The grammar leaves parentheses, indexes and attributes as siblings of their operand. */
  #term(children: readonly Shape[]): Expression {
    const head = children[0] as Shape;
    const first = this.#token(head.firstToken);
    const { start } = first;
    const isWrapped = head.type === "(";
    let target = this.expression(isWrapped ? (children[1] as Shape) : head);
    if (isWrapped) {
      const { end } = this.#token((children[2] as Shape).lastToken);
      target = register(createNode("parentheses", first, start, end, { inner: target }));
    }
    for (const step of children.slice(isWrapped ? 3 : 1)) {
      const last = this.#token(step.lastToken);
      const { end } = last;
      if (step.type === "new_index") {
        const key = this.expression(step.children[1] as Shape);
        target = register(createNode("index", first, start, end, { target, key }));
      } else {
        const name = step.type === "get_attr" ? this.#file.slice(last) : "*";
        target = register(createNode("attribute", first, start, end, { target, name }));
      }
    }
    return target;
  }

  /** The grammar groups `a ? b : c ? d : e` to the left; every engine groups it to the right. */
  #conditional(shape: Shape): Expression {
    const chain: Shape[] = [];
    let head = shape;
    for (; head.type === "conditional"; head = head.children[0] as Shape)
      chain.unshift(head.children[2] as Shape, head.children[4] as Shape);
    const operands = [head, ...chain].map((operand) => this.expression(operand));
    let whenFalse = operands.pop() as Expression;
    while (operands.length > 0) {
      const [condition, whenTrue] = operands.splice(-2) as [Expression, Expression];
      const fields = { condition, whenTrue, whenFalse };
      whenFalse = register(createNode("conditional", condition, condition.start, whenFalse.end, fields));
    }
    return whenFalse;
  }
}

function fillTemplate(template: Template, expressionAt: (index: number) => Expression): TemplateNode {
  const { parts } = template;
  let next = 0;
  for (const part of parts) {
    if (part.kind === "text" || !part.expression) continue;
    part.expression = expressionAt(next++);
    part.expression.parent = template;
  }
  template.parts = parts;
  return template.file.add(template);
}

/** Masking did not add it. */
function isWritten({ start, end }: Token): boolean {
  return end > start;
}
