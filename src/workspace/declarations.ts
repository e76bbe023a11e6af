import { memoizeWeakly } from "../support/memoize.ts";
import type { EntryNode, Name, Node, ObjectNode, Range } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { bodiesOf, entriesNamed } from "../syntax/tree.ts";

export type DeclarationKind =
  "variable" | "local" | "output" | "module" | "resource" | "data" | "provider" | "terraform";

/** A top-level block, or one local value. */
export interface Declaration {
  readonly kind: DeclarationKind;
  /** A resource's or data source's type; otherwise empty. */
  readonly type: string;
  readonly name: string;
  /** As a reference spells it: `var.x`, `aws_vpc.x`, `data.aws_ami.x`. An output is `output.x`. */
  readonly address: string;
  /** Where the name is written, with any quotes. */
  readonly label: Name | undefined;
  readonly entry: EntryNode;
  /** Absent from a local. */
  readonly body: ObjectNode | undefined;
  readonly file: SourceFile;
}

/** A block with its labels, however they were written: in its header, or as nested keys in JSON. */
export interface LabelledBlock {
  readonly labels: readonly Name[];
  readonly entry: EntryNode;
  readonly body: ObjectNode;
}

export const LABEL_COUNTS: ReadonlyMap<string, number> = new Map(
  Object.entries({ variable: 1, output: 1, module: 1, resource: 2, data: 2, provider: 1, terraform: 0, locals: 0 }),
);

/** Names that a module call now takes for itself. */
export const RESERVED_VARIABLES: ReadonlySet<string> = new Set(
  "count version source provider providers lifecycle depends_on for_each locals".split(" "),
);

const ADDRESS_PREFIXES: Partial<Record<DeclarationKind, string>> = { variable: "var.", resource: "" };

function labelledBlocks(entry: EntryNode, labelCount: number, outer?: readonly Name[]): LabelledBlock[] {
  const labels = outer ? [...outer, ...entry.labels] : entry.labels;
  const bodies = bodiesOf(entry.value);
  if (labels.length >= labelCount) return bodies.map((body) => ({ labels, entry, body }));
  return bodies
    .flatMap((body) => body.entries.filter(({ name }) => name !== undefined && name !== "//"))
    .flatMap((child) => labelledBlocks(child, labelCount, [...labels, keyOf(child)]));
}

/** The nested blocks of one type, such as a resource's provisioners. */
export function blocksNamed(body: ObjectNode | undefined, name: string, labelCount = 0): readonly LabelledBlock[] {
  return entriesNamed(body, name).flatMap((entry) => labelledBlocks(entry, labelCount));
}

export function declarationsIn(file: SourceFile): readonly Declaration[] {
  return indexOf(file).all;
}

/** Escapes that can spell a letter or a digit. */
const SPELLING_ESCAPE = /\\[uUx0-3]/;

/** A quick test that passes every text which has this key or label, so that the others need no parse. */
export function mayHoldKey(name: string): (text: string) => boolean {
  if (!/^[\w-]+$/.test(name)) return () => true;
  const word = new RegExp(`(?<![\\w.-])${name}(?![\\w-])`);
  return (text) => (text.includes(name) && word.test(text)) || SPELLING_ESCAPE.test(text);
}

/** The same for the declaration of an address. */
export function mayDeclare(address: string): (text: string) => boolean {
  return mayHoldKey(address.replace(/^(?:data\.)?[^.]*\./, ""));
}

/** The declaration whose body this is, or which this local is. */
export function declarationAt(node: Node): Declaration | undefined {
  return indexOf(node.file).byNode.get(node);
}

/** The block's type and labels, for a finding that is about the block as a whole. */
export function headerOf({ file, entry, label }: Declaration): Range & { readonly file: SourceFile } {
  return { file, start: entry.start, end: label?.end ?? entry.key.end };
}

export function declarationAround(node: Node): Declaration | undefined {
  const index = indexOf(node.file).byNode;
  for (let current: Node | undefined = node; current; current = current.parent) {
    const { kind } = current;
    if (kind !== "object" && kind !== "entry") continue;
    // A block's header, which is the entry or its key, is outside its body.
    const declaration =
      index.get(current) ??
      (kind === "entry" && (current === node || current === node.parent) ? index.get(current.value) : undefined);
    if (declaration) return declaration;
  }
  return undefined;
}

interface Index {
  readonly all: readonly Declaration[];
  readonly byNode: ReadonlyMap<Node, Declaration>;
}

const indexOf: (file: SourceFile) => Index = memoizeWeakly((file: SourceFile) => {
  const all = file.role === "configuration" ? file.body.entries.flatMap(declare) : [];
  const byNode = new Map<Node, Declaration>();
  for (const declaration of all) byNode.set(declaration.body ?? declaration.entry, declaration);
  return { all, byNode };
});

function declare(top: EntryNode): Declaration[] {
  const { file } = top;
  const labelCount = LABEL_COUNTS.get(top.name ?? "");
  // `terraform backend "s3" { }` holds the backend's settings, and none of its own.
  if (labelCount === undefined || (labelCount === 0 && top.labels.length > 0)) return [];
  const blocks = labelledBlocks(top, labelCount);
  if (top.name === "locals") {
    return blocks
      .flatMap(({ body }) => body.entries)
      .map((entry) => {
        const label = keyOf(entry);
        return {
          kind: "local",
          type: "",
          name: label.text,
          address: `local.${label.text}`,
          label,
          entry,
          body: undefined,
          file,
        };
      });
  }
  const kind = top.name as DeclarationKind;
  return blocks.map(({ labels, entry, body }) => {
    const label = labels[labelCount - 1];
    const type = labelCount === 2 ? (labels[0] as Name).text : "";
    const name = label?.text ?? "";
    const address = `${ADDRESS_PREFIXES[kind] ?? `${kind}.`}${type && `${type}.`}${name}`;
    return { kind, type, name, address, label, entry, body, file };
  });
}

function keyOf({ key, name }: EntryNode): Name {
  return { start: key.start, end: key.end, text: name ?? "" };
}
