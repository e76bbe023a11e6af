import type { SourceFile } from "./source-file.ts";

/** Offsets in UTF-16 units into a file's original text. The end is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A range of one file. Every node is one. */
export interface Span extends Range {
  readonly file: SourceFile;
}

export interface Name extends Range {
  readonly text: string;
}

interface NodeBase extends Range {
  readonly file: SourceFile;
  parent: Node | undefined;
  /** Whether the node has 0.11's meaning. It can differ within a half-converted file. */
  isLegacy: boolean;
}

export interface NumberNode extends NodeBase {
  readonly kind: "number";
  readonly value: number;
  /** Written with a point or an exponent. */
  readonly isFloat: boolean;
}

export interface BoolNode extends NodeBase {
  readonly kind: "bool";
  readonly value: boolean;
}

export interface NullNode extends NodeBase {
  readonly kind: "null";
}

/** A run of literal text in a template. */
export interface TextPart extends Range {
  readonly kind: "text";
  /** With escapes resolved, as the file's dialect reads them. */
  readonly value: string;
}

/** `${…}`, or a `%{…}` directive. The range includes the delimiters. */
export interface MarkedPart extends Range {
  readonly kind: "interpolation" | "directive";
  /** Absent only from `%{ else }` and the `%{ end… }` directives. */
  expression: Expression | undefined;
}

export type TemplatePart = TextPart | MarkedPart;

export interface Heredoc {
  readonly marker: string;
  /** Opened with `<<-`. */
  readonly isIndented: boolean;
  /** From the line after the opener up to the closing marker itself. */
  readonly body: Range;
}

/** Any string: quoted or a heredoc, with or without interpolations. */
export interface TemplateNode extends NodeBase {
  readonly kind: "template";
  readonly parts: readonly TemplatePart[];
  readonly heredoc: Heredoc | undefined;
  /** Its value, if it has no interpolation. */
  readonly literal: string | undefined;
  /** The `x` of `"${x}"`. */
  readonly lone: Expression | undefined;
}

/** A dotted name, such as `var.size` or `aws_instance.web.*.id`. A step may be `*` or digits. */
export interface ReferenceNode extends NodeBase {
  readonly kind: "reference";
  readonly text: string;
  /** The text of its first step. */
  readonly root: string;
  readonly stepCount: number;
  /** Made when first read. For most references the three above say enough. */
  readonly steps: readonly Name[];
}

/** `.name`, `.*` or `[*]` after anything but a dotted name. Either splat has the name `*`. */
export interface AttributeNode extends NodeBase {
  readonly kind: "attribute";
  readonly target: Expression;
  readonly name: string;
}

export interface IndexNode extends NodeBase {
  readonly kind: "index";
  readonly target: Expression;
  readonly key: Expression;
}

export interface CallNode extends NodeBase {
  readonly kind: "call";
  readonly name: Name;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly isExpanded: boolean;
}

export interface UnaryNode extends NodeBase {
  readonly kind: "unary";
  readonly operator: string;
  readonly operand: Expression;
}

export interface BinaryNode extends NodeBase {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export interface ConditionalNode extends NodeBase {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface ParenthesesNode extends NodeBase {
  readonly kind: "parentheses";
  readonly inner: Expression;
}

export interface ListNode extends NodeBase {
  readonly kind: "list";
  readonly items: readonly Expression[];
}

/** Whatever stands in braces, and a whole file. The syntax alone cannot tell a block's body from a map. */
export interface ObjectNode extends NodeBase {
  readonly kind: "object";
  readonly entries: readonly EntryNode[];
}

export interface ForNode extends NodeBase {
  readonly kind: "for";
  readonly names: readonly string[];
  readonly collection: Expression;
  /** Present where the result is an object. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly condition: Expression | undefined;
}

/** A bare key or label. 0.11 lets it hold dots. */
export interface WordNode extends NodeBase {
  readonly kind: "word";
  readonly text: string;
}

/** `key = value` or `key "label" { … }`: an argument, a block, or an entry of a map. */
export interface EntryNode extends NodeBase {
  readonly kind: "entry";
  readonly key: Expression;
  /** The key's text, unless it is computed. */
  readonly name: string | undefined;
  readonly labels: readonly Label[];
  /** The offset of the `=` or `:`. A block has none. */
  readonly equalsAt: number | undefined;
  readonly value: Expression;
  /** The comma after the value. */
  readonly comma: Range | undefined;
}

export interface Label extends Name {
  readonly isQuoted: boolean;
}

export type Expression =
  | NumberNode
  | BoolNode
  | NullNode
  | TemplateNode
  | ReferenceNode
  | AttributeNode
  | IndexNode
  | CallNode
  | UnaryNode
  | BinaryNode
  | ConditionalNode
  | ParenthesesNode
  | ListNode
  | ObjectNode
  | ForNode
  | WordNode;

export type Node = Expression | EntryNode;

export type NodeOfKind<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;
