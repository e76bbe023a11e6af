/** Joins the grammar's shape of the masked text with the tokens of the original, which gives the typed nodes. */
import type { EntryNode, Expression, Label, Node, TemplateNode } from "./nodes.ts";
import { ParseError, type SourceFile } from "./source-file.ts";
import { OPERAND, type Token } from "./tokens.ts";
import { childrenOf, literalText } from "./tree.ts";
import { parseMasked, type Shape, ShapeError } from "./tree-sitter.ts";

const NO_LABELS: readonly Label[] = [];
const BINARY_OPERATORS: ReadonlySet<string> = new Set("+ - * / % == != < > <= >= && ||".split(" "));

/** Builds a top-level entry from all of its tokens. */
export function buildEntry(file: SourceFile, tokens: readonly Token[]): EntryNode {
  const equals = topLevelEquals(tokens);
  const hasComma = tokens.at(-1)?.symbol === ",";
  const key = buildExpression(file, tokens.slice(0, equals));
  const value = buildExpression(file, tokens.slice(equals + 1, hasComma ? -1 : undefined));
  return new Builder(file, tokens).entry(
    key,
    tokens[0] as Token,
    tokens[equals] as Token,
    value,
    hasComma ? tokens.at(-1) : undefined,
  );
}

function topLevelEquals(tokens: readonly Token[]): number {
  return tokens.findIndex((token) => token.symbol === "=");
}

export function buildExpression(file: SourceFile, tokens: readonly Token[]): Expression {
  const builder = new Builder(file, tokens, PREFIX_TOKENS);
  if (tokens.length === 1) return builder.operand(tokens[0] as Token);
  try {
    const attribute = parseMasked(`${OPERAND} = ${tokens.map((token) => token.symbol).join(" ")}`);
    return builder.expression(attribute.children[2] as Shape);
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error;
    throw new ParseError(
      (tokens[Math.max(error.token - PREFIX_TOKENS, 0)] ?? tokens.at(-1))?.start ?? 0,
      error.message,
    );
  }
}

/** The `a =` that makes an expression a file for the grammar. */
const PREFIX_TOKENS = 2;

/** Makes the node the parent of its children, and lists it in its file. */
export function register<Built extends Node>(node: Built): Built {
  for (const child of childrenOf(node)) child.parent = node;
  node.file.nodes.push(node);
  return node;
}

class Builder {
  readonly #file: SourceFile;
  readonly #tokens: readonly Token[];
  readonly #skipped: number;

  constructor(file: SourceFile, tokens: readonly Token[], skipped = 0) {
    this.#file = file;
    this.#tokens = tokens;
    this.#skipped = skipped;
  }

  #token(index: number): Token {
    return this.#tokens[index - this.#skipped] as Token;
  }

  operand(token: Token): Expression {
    const node = token.node as Expression;
    this.#file.nodes.push(node);
    return node;
  }

  entry(key: Expression, first: Token, equals: Token, value: Expression, comma: Token | undefined): EntryNode {
    return register({
      kind: "entry",
      start: key.start,
      end: value.end,
      file: this.#file,
      parent: undefined,
      isLegacy: first.isLegacy,
      key,
      name: key.kind === "word" ? key.text : literalText(key),
      labels: first.labels ?? NO_LABELS,
      equals: equals.end > equals.start ? equals : undefined,
      value,
      comma: comma && comma.end > comma.start ? comma : undefined,
    });
  }

  expression(shape: Shape): Expression {
    const { children } = shape;
    const first = this.#token(shape.firstToken);
    if (children.length === 0) return this.operand(first);
    const { start, isLegacy } = first;
    const { end } = this.#token(shape.lastToken);
    const file = this.#file;
    const parent = undefined;

    switch (shape.type) {
      case "function_call": {
        const args = this.#operands(children.slice(2));
        if (first.node?.kind === "template") return fillTemplate(first.node, args);
        const name = { start, end: first.end, text: file.slice(first) };
        const isExpanded = children.some((child) => child.type === "ellipsis");
        return register({ kind: "call", start, end, file, parent, isLegacy, name, args, isExpanded });
      }
      case "tuple":
        return register({ kind: "list", start, end, file, parent, isLegacy, items: this.#operands(children) });
      case "object":
        return register({ kind: "object", start, end, file, parent, isLegacy, entries: this.#entries(children) });
      case "unary_operation": {
        const operand = this.#term(children.slice(1));
        return register({ kind: "unary", start, end, file, parent, isLegacy, operator: first.symbol, operand });
      }
      case "binary_operation": {
        const at = children.findIndex((child) => BINARY_OPERATORS.has(child.type));
        const operator = (children[at] as Shape).type;
        const left = this.#term(children.slice(0, at));
        const right = this.#term(children.slice(at + 1));
        return register({ kind: "binary", start, end, file, parent, isLegacy, operator, left, right });
      }
      case "conditional":
        return this.#conditional(shape);
      case "for_tuple_expr":
      case "for_object_expr": {
        const names = children
          .filter((child) => child.type === "identifier")
          .map((child) => file.slice(this.#token(child.firstToken)));
        const after = (type: string): Expression | undefined => {
          const at = children.findIndex((child) => child.type === type);
          return at === -1 ? undefined : this.expression(children[at + 1] as Shape);
        };
        const [collection, head, mapped, condition] = ["in", ":", "=>", "if"].map(after);
        const [key, value] = mapped ? [head, mapped] : [undefined, head as Expression];
        return register({
          kind: "for",
          start,
          end,
          file,
          parent,
          isLegacy,
          names,
          collection: collection as Expression,
          key,
          value,
          condition,
        });
      }
      default:
        return this.#term(children);
    }
  }

  /** The children that are expressions, without the punctuation between them. */
  #operands(children: readonly Shape[]): Expression[] {
    const operands: Expression[] = [];
    for (const child of children) {
      if (child.children.length > 0 || child.type === "variable_expr") operands.push(this.expression(child));
    }
    return operands;
  }

  #entries(children: readonly Shape[]): EntryNode[] {
    const entries: EntryNode[] = [];
    for (const child of children) {
      if (child.type !== "object_elem") continue;
      const [key, equals, value] = child.children as [Shape, Shape, Shape];
      const [keyToken, equalsToken] = [this.#token(key.firstToken), this.#token(equals.firstToken)];
      entries.push(
        this.entry(
          this.expression(key),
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
    const { start, isLegacy } = this.#token(head.firstToken);
    const file = this.#file;
    const parent = undefined;
    const isWrapped = head.type === "(";
    let target = this.expression(isWrapped ? (children[1] as Shape) : head);
    if (isWrapped) {
      const { end } = this.#token((children[2] as Shape).lastToken);
      target = register({ kind: "parentheses", start, end, file, parent, isLegacy, inner: target });
    }
    for (const step of children.slice(isWrapped ? 3 : 1)) {
      const last = this.#token(step.lastToken);
      const { end } = last;
      if (step.type === "new_index") {
        const key = this.expression(step.children[1] as Shape);
        target = register({ kind: "index", start, end, file, parent, isLegacy, target, key });
      } else {
        const name = step.type === "get_attr" ? file.slice(last) : "*";
        target = register({ kind: "attribute", start, end, file, parent, isLegacy, target, name });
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
      const { start, file, isLegacy } = condition;
      whenFalse = register({
        kind: "conditional",
        start,
        end: whenFalse.end,
        file,
        parent: undefined,
        isLegacy,
        condition,
        whenTrue,
        whenFalse,
      });
    }
    return whenFalse;
  }
}

function fillTemplate(template: TemplateNode, expressions: readonly Expression[]): TemplateNode {
  let next = 0;
  for (const part of template.parts) {
    if (part.kind !== "text" && part.expression) part.expression = expressions[next++];
  }
  return register(template);
}
