/** Edits are data. They point into the original text, and compose because a replacement may embed other nodes. */
import { compact } from "../support/collections.ts";
import type { Node, Span } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { Precedence } from "./precedence.ts";

export type { Span };

/** Original text that arrives with its own edits applied. */
export interface Embed {
  readonly span: Span;
  /** It gets parentheses if it binds less tightly than this. */
  readonly precedence: number;
  /** It stands where a line break would end it. */
  readonly endsAtLine?: boolean;
  /** Nodes within it that read differently at its new place. */
  readonly substitutions?: ReadonlyMap<Node, Code>;
}

export interface Code {
  readonly pieces: readonly (string | Embed)[];
  /** How tightly the whole binds. Absent where it is one embedded node, or no operator at all. */
  readonly precedence?: number;
  /** The finished text is written as a JSON string. */
  readonly isJsonString?: boolean;
}

export type Fragment = string | number | Span | Embed | Code;

export type TextEdit =
  | { readonly kind: "replace"; readonly span: Span; readonly fragment: Fragment }
  | { readonly kind: "rewrite"; readonly span: Node; readonly fragment: Fragment; readonly isFinal?: boolean };

export type Edit =
  | TextEdit
  | {
      readonly kind: "create";
      readonly path: string;
      readonly text: string | Code;
      /** For the line breaks in code. */
      readonly lineEnd?: string;
      readonly isCopy?: boolean;
      readonly isExecutable?: boolean;
    }
  | { readonly kind: "rename"; readonly span: Span; readonly path: string };

function piecesOf(fragment: Fragment): Code["pieces"] {
  if (typeof fragment !== "object") return fragment === "" ? [] : [String(fragment)];
  if ("pieces" in fragment) return fragment.pieces;
  return ["span" in fragment ? fragment : { span: fragment, precedence: 0 }];
}

export function asCode(fragment: Fragment): Code {
  return typeof fragment === "object" && "pieces" in fragment ? fragment : { pieces: piecesOf(fragment) };
}

/** New text with original nodes in it: code`floor(${node})`. Write line breaks as `\n`; they are indented later. */
export function code(strings: TemplateStringsArray, ...fragments: Fragment[]): Code {
  return interleave(fragments, (index) => strings[index] as string);
}

export function joinCode(fragments: readonly Fragment[], separator = ""): Code {
  return interleave(fragments, (index) => (index > 0 && index < fragments.length ? separator : ""));
}

/** The text at an index stands before that fragment, and one more after the last. */
function interleave(fragments: readonly Fragment[], textAt: (index: number) => string): Code {
  const pieces: Code["pieces"][number][] = [];
  for (let index = 0; index <= fragments.length; index++) {
    const text = textAt(index);
    if (text !== "") pieces.push(text);
    if (index < fragments.length) for (const piece of piecesOf(fragments[index] ?? "")) pieces.push(piece);
  }
  return { pieces: compact(pieces) };
}

/** Says that the code is an operation, so that it gets parentheses where it needs them. */
export function binding(precedence: number, { pieces }: Code): Code {
  return { pieces, precedence };
}

/** Embeds a node as an operand that must bind at least this tightly. */
export function operand(node: Node, precedence: number = Precedence.primary): Embed {
  return { span: node, precedence };
}

/** Embeds a node as the value of an argument or of a map's entry. */
export function onOneLine(node: Node): Embed {
  return { span: node, precedence: 0, endsAtLine: true };
}

export function span(file: SourceFile, start: number, end: number): Span {
  return { file, start, end };
}

/** Replaces a node. Code that embeds the node itself wraps it; wraps nest in the order of the transforms. */
export function rewrite(node: Node, fragment: Fragment): Edit {
  return { kind: "rewrite", span: node, fragment };
}

/** Replaces a node, whatever an earlier transform has put in its place. Wraps around it stay. */
export function respell(node: Node, fragment: Fragment): Edit {
  return { kind: "rewrite", span: node, fragment, isFinal: true };
}

/** Replaces text that is not a whole expression: punctuation, a name, a run of lines. */
export function replace({ file, start, end }: Span, fragment: Fragment): Edit {
  return { kind: "replace", span: { file, start, end }, fragment };
}

export function insert(file: SourceFile, offset: number, fragment: Fragment): Edit {
  return replace({ file, start: offset, end: offset }, fragment);
}

export function remove(target: Span): Edit {
  return replace(target, "");
}

/** The engine formats code, and checks that it parses.  */
export function createFile(path: string, text: string | Code, lineEnd?: string): Edit {
  return { kind: "create", path, text, lineEnd };
}

/** Creates a file with text that stays byte for byte as it is. */
export function copyFile(path: string, text: string, isExecutable = false): Edit {
  return { kind: "create", path, text, isCopy: true, isExecutable };
}

export function renameFile(file: SourceFile, path: string): Edit {
  return { kind: "rename", span: file.body, path };
}

export function isTextEdit(edit: Edit): edit is TextEdit {
  return edit.kind === "replace" || edit.kind === "rewrite";
}

/** The files that the edit writes. */
export function pathsOf(edit: Edit): string[] {
  return edit.kind === "create" ? [edit.path] : [edit.span.file.path];
}
