/**
 * Makes every node in one of four layouts. V8 reads a property quickly only where it has seen at most four, and most
 * code here reads nodes of all seventeen kinds.
 */
import { trimmed } from "../collections.ts";
import { idSeries } from "../id-map.ts";
import { interned } from "./intern.ts";
import type {
  EntryNode,
  Expression,
  Heredoc,
  Label,
  Name,
  Node,
  NodeOfKind,
  ObjectNode,
  Range,
  TemplateNode,
  TemplatePart,
} from "./nodes.ts";
import type { SourceFile } from "./source-file.ts";

/** Where a node is read: its file, and whether 0.11's rules hold there. */
export interface Origin {
  readonly file: SourceFile;
  readonly isLegacy: boolean;
}

type PlainKind = "word" | "reference" | "object";
type RareKind = Exclude<Node["kind"], PlainKind | "template" | "entry">;
type OwnFields<Kind extends Node["kind"]> = Omit<NodeOfKind<Kind>, keyof Omit<ObjectNode, "entries">>;

const entryIds = idSeries();
const wordIds = idSeries();
const referenceIds = idSeries();
const objectIds = idSeries();
const templateIds = idSeries();
const rareIds = idSeries();

/** A bare key becomes a node only when it is asked for, which few are. */
export class Entry implements EntryNode {
  readonly kind = "entry";
  readonly id: number = entryIds();
  readonly start: number;
  readonly end: number;
  readonly file: SourceFile;
  parent: Node | undefined;
  isLegacy: boolean;
  readonly name: string | undefined;
  readonly labels: readonly Label[];
  readonly equalsAt: number | undefined;
  readonly value: Expression;
  readonly comma: Range | undefined;
  #key: Expression | undefined;

  /** `key` is absent where it is the bare `name`. */
  constructor(
    { file, isLegacy }: Origin,
    start: number,
    key: Expression | undefined,
    name: string | undefined,
    labels: readonly Label[],
    equalsAt: number | undefined,
    value: Expression,
    comma: Range | undefined,
  ) {
    this.start = start;
    this.end = value.end;
    this.file = file;
    this.isLegacy = isLegacy;
    this.name = name;
    this.labels = labels;
    this.equalsAt = equalsAt;
    this.value = value;
    this.comma = comma;
    this.#key = key;
    if (key) key.parent = this;
    value.parent = this;
  }

  get key(): Expression {
    if (!this.#key) {
      const { file, isLegacy, start, name = "" } = this;
      this.#key = createPlain("word", wordIds(), file, isLegacy, start, start + name.length, name);
      this.#key.parent = this;
    }
    return this.#key;
  }
}

export function createReference({ file, isLegacy }: Origin, start: number, end: number): NodeOfKind<"reference"> {
  const text = file.text.slice(start, end);
  const steps: Name[] = [];
  for (let from = start; from < end; ) {
    const dot = text.indexOf(".", from - start);
    const to = dot === -1 ? end : start + dot;
    steps.push({ start: from, end: to, text: interned(file.text, from, to) });
    from = to + 1;
  }
  return createPlain("reference", referenceIds(), file, isLegacy, start, end, text, steps[0]?.text, trimmed(steps));
}

export function createObject(
  { file, isLegacy }: Origin,
  start: number,
  end: number,
  entries: readonly EntryNode[],
): ObjectNode {
  return createPlain("object", objectIds(), file, isLegacy, start, end, undefined, undefined, undefined, entries);
}

function createPlain<Kind extends PlainKind>(
  kind: Kind,
  id: number,
  file: SourceFile,
  isLegacy: boolean,
  start: number,
  end: number,
  text?: string,
  root?: string,
  steps?: readonly Name[],
  entries?: readonly EntryNode[],
): NodeOfKind<Kind> {
  const node = { kind, id, start, end, file, parent: undefined, isLegacy, text, root, steps, entries };
  return node as Node as NodeOfKind<Kind>;
}

/** Half of all strings are plain text, whose one part is made only when it is asked for. */
export class Template implements TemplateNode {
  readonly kind = "template";
  readonly id: number = templateIds();
  readonly start: number;
  end: number;
  readonly file: SourceFile;
  parent: Node | undefined;
  isLegacy: boolean;
  readonly heredoc: Heredoc | undefined;
  literal: string | undefined;
  lone: Expression | undefined;
  #parts: readonly TemplatePart[] | undefined;

  /** Until `parts` is set, it is `literal` between two quotes. */
  constructor({ file, isLegacy }: Origin, start: number, end: number, literal: string, heredoc?: Heredoc) {
    this.start = start;
    this.end = end;
    this.file = file;
    this.isLegacy = isLegacy;
    this.heredoc = heredoc;
    this.literal = literal;
  }

  get parts(): readonly TemplatePart[] {
    this.#parts ??= this.literal
      ? [{ kind: "text", start: this.start + 1, end: this.end - 1, value: this.literal }]
      : [];
    return this.#parts;
  }

  set parts(parts: readonly TemplatePart[]) {
    const only = parts.length === 1 ? parts[0] : undefined;
    this.#parts = parts;
    this.literal = only?.kind === "text" ? only.value : parts.length === 0 ? "" : undefined;
    this.lone = only?.kind === "interpolation" ? only.expression : undefined;
  }
}

/** The other kinds, which are one node in fourteen. */
export function createNode<Kind extends RareKind>(
  kind: Kind,
  { file, isLegacy }: Origin,
  start: number,
  end: number,
  fields: OwnFields<Kind>,
): NodeOfKind<Kind> {
  const none = undefined;
  // biome-ignore format: a list of names
  const node = {
    kind, id: rareIds(), start, end, file, parent: none, isLegacy,
    value: none, isFloat: none, items: none, name: none, args: none, isExpanded: none, target: none, key: none,
    operator: none, operand: none, left: none, right: none, condition: none, whenTrue: none, whenFalse: none,
    inner: none, names: none, collection: none,
  };
  return Object.assign(node, fields) as unknown as NodeOfKind<Kind>;
}
