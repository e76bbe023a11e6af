/** The values of a draft's arguments: the user's own expressions, and what rules build around them. */

import {
  type Code,
  code,
  type Expression,
  escapeQuoted,
  type Fragment,
  isIdentifier,
  isInsideInterpolation,
  joinCode,
  Precedence,
  precedenceOf,
  quote,
  span,
  type TemplateNode,
  unwrap,
} from "../../../src/edit/index.ts";

export type Constant = string | number | boolean | null;

export interface Value {
  /** In native syntax, whatever file it came from. */
  readonly code: Code;
  readonly precedence: number;
  /** The user's expression, where the value is just that. */
  readonly node?: Expression;
  readonly constant?: Constant;
  /** For a list that a rule has written out. */
  readonly items?: readonly Value[];
  /** What the repository shows that it may be. Only the user's own arguments have this. */
  readonly sources?: () => readonly Expression[];
}

/** Some value in sight is this one: a default, a caller's argument, or a branch of a conditional. */
export function mayBe(value: Value, constant: Constant): boolean {
  if (value.constant !== undefined) return value.constant === constant;
  return value.sources?.().some((node) => written(node).constant === constant) ?? false;
}

export function literal(constant: Constant): Value {
  const text = typeof constant === "string" ? quote(constant) : String(constant);
  return { code: code`${text}`, precedence: Precedence.primary, constant };
}

export function written(node: Expression): Value {
  const inner = unwrap(node);
  const isJson = node.file.isJson && !isInsideInterpolation(node);
  const constant = inner.kind === "null" ? null : inner.kind === "template" ? inner.literal : scalarOf(inner);
  if (!isJson) return { code: code`${node}`, precedence: precedenceOf(node), node, constant };
  return {
    code: fromJson(node),
    precedence: precedenceOf(node.kind === "template" ? (node.lone ?? node) : node),
    node,
    constant,
  };
}

function scalarOf(node: Expression): Constant | undefined {
  return node.kind === "number" || node.kind === "bool" ? node.value : undefined;
}

/** The items of a list that is written out. */
export function itemsOf({ node, items }: Value): Value[] | undefined {
  const inner = node && unwrap(node);
  return inner?.kind === "list" ? inner.items.map(written) : items && [...items];
}

/** The entries of a map that is written out with plain keys. */
export function entriesOf({ node }: Value): Map<string, Value> | undefined {
  const inner = node && unwrap(node);
  if (inner?.kind !== "object" || inner.entries.some(({ name }) => name === undefined)) return undefined;
  return new Map(inner.entries.map(({ name = "", value }) => [name, written(value)]));
}

export function listOf(items: readonly Value[]): Value {
  const inner = joinCode(
    items.map((item) => bound(item, 0)),
    ", ",
  );
  return { code: code`[${inner}]`, precedence: Precedence.primary, items };
}

/** A constant as a provider reads it where it wants a bool. */
export function truthOf({ constant }: Value): boolean | undefined {
  const text = String(constant);
  return text === "true" || text === "1" ? true : text === "false" || text === "0" ? false : undefined;
}

export function mentions({ code: { pieces } }: Value, pattern: RegExp): boolean {
  return pieces.some((piece) => pattern.test(typeof piece === "string" ? piece : piece.span.file.slice(piece.span)));
}

/** Its code, in parentheses if it binds less tightly than this. */
export function bound(value: Value, precedence: number): Code {
  // The engine knows best how an embedded node binds, since another edit may rewrite it.
  const [only, second] = value.code.pieces;
  // A heredoc's closing marker must end its line.
  if (value.node?.kind === "template" && value.node.heredoc)
    return precedence > 0 ? code`(${value.code}\n)` : code`${value.code}\n`;
  if (typeof only === "object" && !second && "kind" in only.span) return code`${{ ...only, precedence }}`;
  return value.precedence < precedence ? code`(${value.code})` : value.code;
}

function fromJson(node: Expression): Code {
  if (node.kind === "list") return listOf(node.items.map(written)).code;
  if (node.kind === "template") return node.lone ? code`${node.lone}` : code`"${joinCode(quotedParts(node))}"`;
  if (node.kind !== "object") return code`${node}`;
  const entries = node.entries.map(
    ({ name = "", key, value }) => code`${isIdentifier(name) ? name : fromJson(key)} = ${fromJson(value)}`,
  );
  return code`{ ${joinCode(entries, ", ")} }`;
}

function quotedParts({ file, parts, literal }: TemplateNode): Fragment[] {
  if (literal !== undefined) return [escapeQuoted(literal)];
  return parts.map((part, index) =>
    part.kind === "text" ? escapeQuoted(part.value, index < parts.length - 1) : span(file, part.start, part.end),
  );
}
