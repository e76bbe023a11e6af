/**
 * Makes every node in one of three layouts. V8 reads a property quickly only where it has seen at most four, and most
 * code here reads nodes of all seventeen kinds.
 */
import type { EntryNode, Heredoc, Name, Node, NodeOfKind, ObjectNode, TemplatePart } from "./nodes.ts";
import type { SourceFile } from "./source-file.ts";

/** Where a node is read: its file, and whether 0.11's rules hold there. */
export interface Origin {
  readonly file: SourceFile;
  readonly isLegacy: boolean;
}

type CommonKind = "word" | "template" | "reference" | "object";
type RareKind = Exclude<Node["kind"], CommonKind | "entry">;
type OwnFields<Kind extends Node["kind"]> = Omit<NodeOfKind<Kind>, keyof Omit<ObjectNode, "entries">>;

export function createEntry(
  isLegacy: boolean,
  key: EntryNode["key"],
  name: EntryNode["name"],
  labels: EntryNode["labels"],
  equals: EntryNode["equals"],
  value: EntryNode["value"],
  comma: EntryNode["comma"],
): EntryNode {
  const { file, start } = key;
  const { end } = value;
  return {
    kind: "entry",
    id: -1,
    start,
    end,
    file,
    parent: undefined,
    isLegacy,
    key,
    name,
    labels,
    equals,
    value,
    comma,
  };
}

export function createWord(origin: Origin, start: number, text: string): NodeOfKind<"word"> {
  return createCommon("word", origin, start, start + text.length, text);
}

export function createReference(
  origin: Origin,
  start: number,
  end: number,
  steps: readonly Name[],
): NodeOfKind<"reference"> {
  return createCommon("reference", origin, start, end, undefined, steps);
}

export function createObject(origin: Origin, start: number, end: number, entries: readonly EntryNode[]): ObjectNode {
  return createCommon("object", origin, start, end, undefined, undefined, entries);
}

export function createTemplate(
  origin: Origin,
  start: number,
  end: number,
  parts: readonly TemplatePart[],
  heredoc?: Heredoc,
): NodeOfKind<"template"> {
  return createCommon("template", origin, start, end, undefined, undefined, undefined, parts, heredoc);
}

function createCommon<Kind extends CommonKind>(
  kind: Kind,
  { file, isLegacy }: Origin,
  start: number,
  end: number,
  text?: string,
  steps?: readonly Name[],
  entries?: readonly EntryNode[],
  parts?: readonly TemplatePart[],
  heredoc?: Heredoc,
): NodeOfKind<Kind> {
  const node = { kind, id: -1, start, end, file, parent: undefined, isLegacy, text, steps, entries, parts, heredoc };
  return node as Node as NodeOfKind<Kind>;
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
    kind, id: -1, start, end, file, parent: none, isLegacy,
    value: none, isFloat: none, items: none, name: none, args: none, isExpanded: none, target: none, key: none,
    operator: none, operand: none, left: none, right: none, condition: none, whenTrue: none, whenFalse: none,
    inner: none, names: none, collection: none,
  };
  return Object.assign(node, fields) as unknown as NodeOfKind<Kind>;
}

/** An array that grew by `push` keeps room for sixteen more items, which in a tree outweighs the nodes. */
export function trimmed<Item>(items: readonly Item[]): Item[] {
  return items.slice();
}
