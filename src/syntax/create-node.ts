/** Makes nodes. An entry, a reference and a template work out their less used parts only when asked. */
import { compact } from "../support/collections.ts";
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

type OwnFields<Kind extends Node["kind"]> = Omit<NodeOfKind<Kind>, keyof Omit<ObjectNode, "entries">>;

export function createNode<Kind extends Node["kind"]>(
  kind: Kind,
  { file, isLegacy }: Origin,
  start: number,
  end: number,
  fields: OwnFields<Kind>,
): NodeOfKind<Kind> {
  return { kind, start, end, file, parent: undefined, isLegacy, ...fields } as unknown as NodeOfKind<Kind>;
}

export function createObject(
  { file, isLegacy }: Origin,
  start: number,
  end: number,
  entries: readonly EntryNode[],
): ObjectNode {
  return { kind: "object", start, end, file, parent: undefined, isLegacy, entries };
}

/** A bare key becomes a node only when it is asked for, which few are. */
export class Entry implements EntryNode {
  readonly kind = "entry";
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
      this.#key = createNode("word", this, start, start + name.length, { text: name });
      this.#key.parent = this;
    }
    return this.#key;
  }
}

export class Reference implements NodeOfKind<"reference"> {
  readonly kind = "reference";
  readonly start: number;
  readonly end: number;
  readonly file: SourceFile;
  parent: Node | undefined;
  isLegacy: boolean;
  readonly text: string;
  readonly root: string;
  readonly stepCount: number;
  #steps: readonly Name[] | undefined;

  constructor({ file, isLegacy }: Origin, start: number, end: number) {
    this.start = start;
    this.end = end;
    this.file = file;
    this.isLegacy = isLegacy;
    this.text = file.text.slice(start, end);
    const { text } = this;
    const firstDot = text.indexOf(".");
    let stepCount = 1;
    for (let dot = firstDot; dot !== -1; dot = text.indexOf(".", dot + 1)) stepCount++;
    this.root = firstDot === -1 ? text : text.slice(0, firstDot);
    this.stepCount = stepCount;
  }

  get steps(): readonly Name[] {
    this.#steps ??= splitSteps(this.text, this.start);
    return this.#steps;
  }
}

function splitSteps(name: string, start: number): Name[] {
  let next = start;
  return name.split(".").map((text) => {
    const step = { start: next, end: next + text.length, text };
    next = step.end + 1;
    return step;
  });
}

/** Most strings are plain text or `"${x}"`, whose one part is made only when it is asked for. */
export class Template implements TemplateNode {
  readonly kind = "template";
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
    this.#parts ??= this.#betweenQuotes();
    return this.#parts;
  }

  set parts(parts: readonly TemplatePart[]) {
    const only = parts.length === 1 ? parts[0] : undefined;
    const fillsQuotes = only?.kind !== "directive" && only?.start === this.start + 1 && only.end === this.end - 1;
    this.#parts = fillsQuotes ? undefined : compact(parts);
    this.literal = only?.kind === "text" ? only.value : parts.length === 0 ? "" : undefined;
    this.lone = only?.kind === "interpolation" ? only.expression : undefined;
  }

  #betweenQuotes(): TemplatePart[] {
    const [start, end] = [this.start + 1, this.end - 1];
    if (this.lone) return [{ kind: "interpolation", start, end, expression: this.lone }];
    return this.literal ? [{ kind: "text", start, end, value: this.literal }] : [];
  }
}
