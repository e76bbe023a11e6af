/** Turns a draft into the fewest edits of native syntax. What no rule touched keeps its text. */

import {
  type Code,
  code,
  type Edit,
  type EntryNode,
  entryNamed,
  hasLineBreak,
  insert,
  joinCode,
  type ObjectNode,
  removeWithComments,
  replace,
  type Span,
  span,
  withComments,
} from "../../../src/edit/index.ts";
import type { Block, Body, Item } from "./body.ts";
import { jsonEditsOf } from "./print-json.ts";

export function editsOf(body: Body): Edit[] {
  if (!body.origin || !body.isChanged) return [];
  if (body.origin.file.isJson) return jsonEditsOf(body);
  const printer = new Printer(body.snapshot());
  printer.editBody(body, body.origin);
  return printer.edits;
}

/** The braces of a new block, and the edits within what it embeds. */
export function printBody(body: Body): { readonly text: Code; readonly edits: readonly Edit[] } {
  const printer = new Printer(body.snapshot());
  return { text: printer.braces(body), edits: printer.edits };
}

class Printer {
  readonly edits: Edit[] = [];
  /** The entries that some item still stands for, and so takes the comments of. */
  readonly #surviving: ReadonlySet<EntryNode | undefined>;

  constructor(items: readonly Item[]) {
    this.#surviving = new Set(items.map(({ origin }) => origin));
  }

  editBody(body: Body, node: ObjectNode): void {
    if (!body.isChanged) return;
    if (!hasLineBreak(node.file, node.start, node.end)) {
      this.edits.push(replace(node, this.#newBraces(body)));
      return;
    }
    const originals = new Map(body.original.map((item) => [item.origin, item]));
    let previous: Item | undefined;
    let added: Item[] = [];
    for (const item of body.items) {
      const original = originals.get(item.origin);
      if (!original) {
        added.push(item);
        continue;
      }
      originals.delete(item.origin);
      this.#insert(added, node, previous, item);
      this.#editItem(item, original);
      [previous, added] = [item, []];
    }
    this.#insert(added, node, previous, undefined);
    const removed = [...originals.keys()] as EntryNode[];
    this.edits.push(...removeWithComments(removed, (entry) => this.#extentOf(entry)));
  }

  /** A comment above a dropped entry may be the heading of the lines after it too. */
  #extentOf(entry: EntryNode): Span {
    const whole = withComments(entry);
    const endsParagraph = /^[ \t\r]*\n[ \t\r]*[\n}]/.test(entry.file.text.slice(whole.end, whole.end + 200));
    return this.#surviving.has(entry) || endsParagraph ? whole : { ...whole, start: entry.start };
  }

  #insert(items: readonly Item[], node: ObjectNode, previous: Item | undefined, next: Item | undefined): void {
    const [first, last] = [items[0], items.at(-1)];
    if (!first || !last) return;
    const { file } = node;
    const at = previous?.origin ? withComments(previous.origin).end : lineEndAfter(node);
    const hasGap = previous && /\n[ \t\r]*\n/.test(file.text.slice(at, next?.origin?.start));
    const above = previous && (first.body || previous.body) ? "\n" : "";
    const below = next && !hasGap && (last.body || next.body) ? "\n" : "";
    this.edits.push(insert(file, at, code`\n${above}${this.#lines(items)}${below}`));
  }

  #editItem(item: Item, original: Item): void {
    const entry = original.origin as EntryNode;
    if (item.body && item.body === original.body && item.repeat === (original as Block).repeat) {
      this.editBody(item.body, item.body.origin as ObjectNode);
      if (item.name !== original.name) this.#renameBlock(item, entry);
    } else if (item !== original) {
      const { text } = entry.file;
      const followsArgument =
        item.body && !original.body && /=.*\n[ \t]*$/.test(text.slice(Math.max(0, entry.start - 200), entry.start));
      if (followsArgument) this.edits.push(insert(entry.file, text.lastIndexOf("\n", entry.start) + 1, "\n"));
      this.edits.push(replace(entry, this.#item(item)));
    }
  }

  #renameBlock({ name, repeat }: Block, entry: EntryNode): void {
    const { file, key, labels, value } = entry;
    const [label = key] = labels;
    this.edits.push(replace(span(file, label.start, label.end), repeat ? `"${name}"` : name));
    const forEach = value.kind === "object" && !entryNamed(value, "iterator") && entryNamed(value, "for_each");
    if (repeat && forEach) this.edits.push(insert(file, withComments(forEach).end, `\niterator = ${repeat.iterator}`));
  }

  braces(body: Body): Code {
    const { origin } = body;
    if (!origin || origin.file.isJson) return this.#newBraces(body);
    this.editBody(body, origin);
    return code`${origin}`;
  }

  #newBraces({ items }: Body): Code {
    return items.length === 0 ? code`{}` : code`{\n${this.#lines(items)}\n}`;
  }

  #lines(items: readonly Item[]): Code {
    return joinCode(
      items.map((item, index) => {
        const previous = items[index - 1];
        const isApart = item.body || previous?.body || (previous && META.test(previous.name) && !META.test(item.name));
        return code`${previous ? (isApart ? "\n\n" : "\n") : ""}${this.#withComments(item)}`;
      }),
    );
  }

  #withComments(item: Item): Code {
    const { origin } = item;
    if (!origin || origin.file.isJson) return this.#item(item);
    const { file, start, end } = withComments(origin);
    return code`${file.text.slice(start, origin.start)}${this.#item(item)}${file.text.slice(origin.end, end)}`;
  }

  #item(item: Item): Code {
    if (!item.body) return code`${item.name} = ${item.value.code}`;
    const { name, body, repeat } = item;
    if (!repeat) return code`${name} ${this.braces(body)}`;
    const iterator = repeat.iterator === name ? "" : `\niterator = ${repeat.iterator}`;
    return code`dynamic "${name}" {\nfor_each = ${repeat.forEach.code}${iterator}\n\ncontent ${this.braces(body)}\n}`;
  }
}

const META = /^(?:count|for_each|provider)$/;

/** After the opening brace, and any comment beside it. */
function lineEndAfter({ file, start, entries }: ObjectNode): number {
  const comments = file.commentsIn({ start, end: entries[0]?.start ?? file.text.indexOf("\n", start) });
  return comments.findLast((comment) => !hasLineBreak(file, start, comment.start))?.end ?? start + 1;
}
