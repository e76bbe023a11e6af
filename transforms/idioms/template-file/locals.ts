/** The local values that stand in for templates which are read more than once, or not in a place that suits them. */
import {
  type Analysis,
  type Code,
  type Context,
  type Conversion,
  callAround,
  childrenOf,
  code,
  commentLines,
  constantText,
  declarationAround,
  descendantsOf,
  type Edit,
  type EntryNode,
  type Expression,
  type Fragment,
  hasNoMoreInstances,
  isCall,
  isIdentifier,
  isOnly,
  isReferenceTo,
  joinCode,
  type Node,
  onOneLine,
  operand,
  Precedence,
  type Read,
  removeEntry,
  replace,
  respell,
  rewrite,
  type Span,
  span,
  startsLine,
  successorOf,
  switchOf,
  Type,
  unwrap,
  withPick,
} from "../../../src/edit/index.ts";
import type { TemplateText } from "./template-text.ts";

export interface Local {
  /** The block that it replaces. */
  readonly entry: EntryNode;
  /** Its lines in a `locals` block. */
  readonly lines: Code;
  readonly isMultiline: boolean;
  readonly edits: readonly Edit[];
}

export function claimName(name: string, taken: Set<string>): string {
  const base = isIdentifier(name) ? name : `template_${name.replace(/[^\p{L}\p{N}_-]/gu, "_")}`;
  let free = taken.has(base) ? `${base}_rendered` : base;
  for (let number = 2; taken.has(free); number++) free = `${base}_rendered_${number}`;
  taken.add(free);
  return free;
}

export function asLocal(conversion: Conversion, text: TemplateText, name: string, context: Context): Local {
  const { declaration, repetition, content } = conversion;
  const { entry } = declaration;
  const local = `local.${name}`;
  const repeated =
    repetition && (asOptional(conversion, text, local, context.analysis) ?? asLoop(conversion, text, local, context));
  const isValueItself = content.kind === "plain" && text.code.pieces.length === 1;
  const value = repeated?.code ?? (isValueItself ? code`${onOneLine(content.value)}` : text.code);
  const comments = commentLines(entry, [...text.moved, ...(repetition ? [repetition.value] : [])]);
  const needsBrackets = !repeated && content.kind === "inline" && text.isMultiline && !text.isHeredoc;
  const single = (read: Read): Edit => respell(read.node, readOfSingle(read, local));
  return {
    entry,
    lines: code`${comments}${text.before ?? ""}${name} = ${needsBrackets ? code`(${value})` : value}`,
    isMultiline: text.isMultiline || comments !== "" || text.before !== undefined,
    edits: [...text.edits, ...(repeated?.edits ?? conversion.reads.map(single))],
  };
}

/** One block, in the place of the first. The comment above each template goes with it. */
export function localsBlock(locals: readonly Local[]): Edit[] {
  const comments = locals.map(({ entry }) => (locals.length > 1 ? commentAbove(entry) : undefined));
  const isTall = (index: number): boolean => locals[index]?.isMultiline || comments[index] !== undefined;
  const lines = locals.map(({ lines }, index) => {
    const gap = index === 0 ? "" : isTall(index) || isTall(index - 1) ? "\n\n" : "\n";
    const comment = comments[index];
    return code`${gap}${comment ? commentLines(comment) : ""}${lines}`;
  });
  return locals.flatMap(({ entry, edits }, index) => {
    const comment = comments[index];
    const whole = span(entry.file, comment?.start ?? entry.start, entry.end);
    if (index === 0) return [replace(whole, code`locals {\n${joinCode(lines)}\n}`), ...edits];
    const removal = removeEntry(comment ? { ...entry, start: comment.start } : entry, [whole]);
    return [removal, ...edits];
  });
}

const RULE = /[-=#*/_~]{4}/;

/** The comment lines right above the block, unless they are a heading, which is about all that follows. */
export function commentAbove({ file, start }: EntryNode): Span | undefined {
  let top = start;
  for (const comment of file.commentsBefore(start)) {
    if (!isRightAbove({ file, ...comment }, top)) break;
    if (RULE.test(file.slice(comment))) return undefined;
    top = comment.start;
  }
  return top < start ? span(file, top, start) : undefined;
}

export function isRightAbove(comment: Span, offset: number): boolean {
  return startsLine(comment) && /^[ \t\r]*\n?[ \t]*$/.test(comment.file.text.slice(comment.end, offset));
}

interface Repeated {
  readonly code: Code;
  /** Of its reads, and of what names the instance. */
  readonly edits: readonly Edit[];
}

/** A template that a condition turns on is its text or "", if all code reads it as one text. */
function asOptional(
  conversion: Conversion,
  text: TemplateText,
  local: string,
  analysis: Analysis,
): Repeated | undefined {
  const { repetition, reads, declaration } = conversion;
  const picks = reads.map((read) => withFallback(withPick(read)));
  const isOneText = picks.every(({ attribute, instance }) => attribute === "rendered" && instance !== "*");
  if (repetition?.name !== "count" || !isOneText || text.isHeredoc) return undefined;
  if (picks.some(({ node }) => node.file.commentsIn(node).length > 0 || isCaught(node))) return undefined;
  const { condition, isOnIfTrue = true } = switchOf(repetition) ?? {};
  const test = condition ? operand(condition, Precedence.or) : booleanName(repetition.value, analysis);
  if (!test || repetition.file.commentsIn(repetition.value).length > 0) return undefined;
  const [open, close] = spansLines(condition) || (text.isMultiline && !text.isCall) ? ["(", ")"] : ["", ""];
  const indexes = descendantsOf(declaration.entry).filter((node) => isReferenceTo(node, "count.index"));
  return {
    code: isOnIfTrue
      ? code`${open}${test} ? ${text.code} : ""${close}`
      : code`${open}${test} ? "" : ${text.code}${close}`,
    edits: [...indexes.map((node) => rewrite(node, "0")), ...picks.map(({ node }) => respell(node, local))],
  };
}

/** The code counts on the error that a missing instance gives. */
function isCaught(node: Node | undefined): boolean {
  return node !== undefined && (isCall(node.parent, "try", "can") || isCaught(node.parent));
}

function spansLines(node: Expression | undefined): boolean {
  return node?.file.slice(node).includes("\n") ?? false;
}

/** A variable that ends up a `bool`, by name: as a node it would bring its conversion to a count along. */
function booleanName(count: Expression, { after }: Analysis): string | undefined {
  const node = unwrap(count);
  const isVariable = node.kind === "reference" && node.root === "var" && node.stepCount === 2;
  const isKept = isVariable && successorOf(node.steps[1]?.text ?? "", true) === undefined;
  return isKept && isOnly(after.of(node), Type.bool) ? node.text : undefined;
}

/** The read, widened to `element(concat(…, list("")), 0)`. */
function withFallback(read: Read): Read {
  const { call: joined, position } = (read.instance === "*" && callAround(read.node)) || {};
  if (!isCall(joined, "concat", "coalescelist") || position !== 0 || joined.args.length !== 2) return read;
  const fallback = unwrap(joined.args[1] as Expression);
  const [text] = isCall(fallback, "list") || fallback.kind === "list" ? (childrenOf(fallback) as Expression[]) : [];
  const picker = callAround(joined)?.call;
  const isFirst = isCall(picker, "element") && picker.args[1] && constantText(picker.args[1]) === "0";
  return isFirst && text && constantText(text) === "" ? { ...read, node: picker, instance: undefined } : read;
}

function asLoop(conversion: Conversion, text: TemplateText, local: string, context: Context): Repeated {
  const { declaration, content } = conversion;
  const repetition = conversion.repetition as EntryNode;
  const nodes = descendantsOf(declaration.entry);
  const bound = new Set([
    ...nodes.flatMap((node) => (node.kind === "for" ? node.names : [])),
    ...(content.kind === "inline" ? (content.templates[0]?.bound ?? []) : []),
  ]);
  const unbound = (name: string): string => (bound.has(name) ? unbound(`${name}_`) : name);
  const references = nodes.filter((node) => node.kind === "reference");
  const [open, close] = text.isMultiline ? ["\n", "\n"] : ["", ""];
  const collection = unwrap(repetition.value);
  const reads = conversion.reads
    .map((read) => matchingInstance(read, conversion, context))
    .map((read) => respell(read.node, readOfRepeated(read, local)));
  if (repetition.name === "count") {
    const index = unbound("i");
    const indexes = references.filter((node) => isReferenceTo(node, "count.index"));
    return {
      code: code`[${open}for ${index} in range(${collection}) : ${text.code}${close}]`,
      edits: [...indexes.map((node) => rewrite(node, index)), ...reads],
    };
  }
  const each = references.flatMap(({ file, start, steps: [root, part] }): Edit[] =>
    root?.text === "each" && part ? [replace(span(file, start, part.end), unbound(part.text))] : [],
  );
  const key = unbound("key");
  return {
    code: code`{${open || " "}for ${key}, ${unbound("value")} in ${collection} : ${key} => ${text.code}${close || " "}}`,
    edits: [...each, ...reads],
  };
}

/** `element(…, count.index)` becomes an index where it cannot wrap around. */
function matchingInstance(read: Read, { declaration }: Conversion, { module, analysis }: Context): Read {
  const picked = withPick(read);
  const reader = declarationAround(read.node);
  const isMatch =
    typeof picked.instance === "object" &&
    isReferenceTo(unwrap(picked.instance), "count.index") &&
    reader !== undefined &&
    picked.node.file.commentsIn(picked.node).length === 0 &&
    hasNoMoreInstances({ module, declaration: reader }, { module, declaration }, analysis);
  return isMatch ? picked : read;
}

function readOfSingle(read: Read, local: string): Fragment {
  if (read.attribute === "count") return "1";
  return read.instance === "*" ? code`[${withAttribute(read, code`${local}`)}]` : withAttribute(read, code`${local}`);
}

function readOfRepeated(read: Read, local: string): Code {
  const { attribute, instance, node } = read;
  if (attribute === "count") return code`length(${local})`;
  if (instance !== "*") return withAttribute(read, code`${local}[${instance ?? 0}]`);
  const isCounted = callAround(node)?.call.name.text === "length";
  return attribute === "id" && !isCounted ? code`[for text in ${local} : sha256(text)]` : code`${local}`;
}

export function withAttribute({ attribute }: Read, rendered: Code): Code {
  return attribute === "id" ? code`sha256(${rendered})` : rendered;
}
