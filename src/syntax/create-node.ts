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
const NO_ENTRIES: readonly EntryNode[] = [];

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
      const { start, name = "" } = this;
      this.#key = new PlainNode("word", wordIds(), this, start, start + name.length, name);
      this.#key.parent = this;
    }
    return this.#key;
  }
}

export function createReference(origin: Origin, start: number, end: number): NodeOfKind<"reference"> {
  const text = origin.file.text.slice(start, end);
  const node = new PlainNode("reference", referenceIds(), origin, start, end, text);
  const firstDot = text.indexOf(".");
  node.root = interned(origin.file.text, start, firstDot === -1 ? end : start + firstDot);
  for (let dot = firstDot; dot !== -1; dot = text.indexOf(".", dot + 1)) node.stepCount++;
  return node;
}

export function createObject(origin: Origin, start: number, end: number, entries: readonly EntryNode[]): ObjectNode {
  const node = new PlainNode("object", objectIds(), origin, start, end, "");
  node.entries = entries;
  return node;
}

/** A word, a reference or an object. */
class PlainNode<Kind extends PlainKind> {
  readonly kind: Kind;
  readonly id: number;
  readonly start: number;
  readonly end: number;
  readonly file: SourceFile;
  parent: Node | undefined;
  isLegacy: boolean;
  readonly text: string;
  root = "";
  stepCount = 1;
  entries: readonly EntryNode[] = NO_ENTRIES;
  #steps: readonly Name[] | undefined;

  constructor(kind: Kind, id: number, { file, isLegacy }: Origin, start: number, end: number, text: string) {
    this.kind = kind;
    this.id = id;
    this.start = start;
    this.end = end;
    this.file = file;
    this.isLegacy = isLegacy;
    this.text = text;
  }

  get steps(): readonly Name[] {
    this.#steps ??= splitSteps(this.text, this.start);
    return this.#steps;
  }
}

function splitSteps(name: string, start: number): Name[] {
  const steps: Name[] = [];
  for (let from = 0; from < name.length; ) {
    const dot = name.indexOf(".", from);
    const to = dot === -1 ? name.length : dot;
    steps.push({ start: start + from, end: start + to, text: interned(name, from, to) });
    from = to + 1;
  }
  return trimmed(steps);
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
