/**
 * A block's content in a form that rules change freely, one after another, with no parse between them. It is the same
 * for native syntax and JSON, and a `dynamic` block is a block like any other. print.ts turns the result into edits.
 */

import {
  blocksNamed,
  bodiesOf,
  type EntryNode,
  type Expression,
  entryNamed,
  type ObjectNode,
  once,
  staticText,
} from "../../../src/edit/index.ts";
import { type Value, written } from "./value.ts";

export interface Argument {
  readonly name: string;
  readonly value: Value;
  readonly body?: undefined;
  /** The entry that it takes the place and the comments of. */
  readonly origin?: EntryNode;
}

export interface Block {
  readonly name: string;
  readonly body: Body;
  /** Present in a `dynamic` block, whose `content` is the body. */
  readonly repeat?: Repeat;
  readonly origin?: EntryNode;
}

export interface Repeat {
  readonly forEach: Value;
  readonly iterator: string;
  /** For a block that a rule has added, and that is there once if this holds. */
  readonly when?: Value;
}

export type Item = Argument | Block;

export interface Reader {
  /** Whether a JSON key at this path is a block, which its syntax does not say. */
  isBlock(path: readonly string[]): boolean;
  sourcesOf(node: Expression): readonly Expression[];
}

export class Body {
  /** Counts the changes to all bodies, so that a caller can tell whether a rule has made one. */
  static revision = 0;
  readonly origin: ObjectNode | undefined;
  /** The items as they were read. An item is never changed, but replaced. */
  readonly original: readonly Item[];
  #items: readonly Item[];

  constructor(items: readonly Item[] = [], origin?: ObjectNode) {
    this.origin = origin;
    this.original = origin ? items : [];
    this.#items = items;
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  /** Every item at any depth. */
  snapshot(): Item[] {
    return this.#items.flatMap((item) => [item, ...(item.body?.snapshot() ?? [])]);
  }

  get isChanged(): boolean {
    return this.#items !== this.original || this.#items.some(({ body }) => body?.isChanged);
  }

  named(name: string): Item[] {
    return this.#items.filter((item) => item.name === name);
  }

  /** An argument that is `null` counts as absent. */
  has(name: string): boolean {
    return this.named(name).some((item) => item.body || item.value.constant !== null);
  }

  argument(name: string): Argument | undefined {
    return this.named(name).find((item) => !item.body);
  }

  value(name: string): Value | undefined {
    return this.argument(name)?.value;
  }

  blocks(name: string): Block[] {
    return this.named(name).filter((item) => item.body !== undefined);
  }

  /** The bodies at the end of a path of block names. */
  bodiesAt([name, ...rest]: readonly string[]): Body[] {
    return name === undefined ? [this] : this.blocks(name).flatMap(({ body }) => body.bodiesAt(rest));
  }

  /** Puts any number of items in the place of one. */
  replace(item: Item, ...successors: Item[]): void {
    const index = this.#items.indexOf(item);
    if (index !== -1 && !(successors.length === 1 && successors[0] === item)) this.#splice(index, 1, successors);
  }

  #splice(index: number, count: number, items: readonly Item[]): void {
    this.#items = this.#items.toSpliced(index, count, ...items);
    Body.revision++;
  }

  /** The same, and the first of them takes over its comments. */
  succeed(item: Item, [first, ...rest]: readonly Item[]): void {
    this.replace(item, ...(first ? [{ ...first, origin: item.origin }, ...rest] : []));
  }

  /** Removes the items of that name, and gives them. */
  take(name: string): Item[] {
    const items = this.named(name);
    for (const item of items) this.replace(item);
    return items;
  }

  /** An argument goes after the first run of arguments, and a block last, but before `lifecycle` and its like. */
  add(item: Item): void {
    const isOwn = ({ name }: Item): boolean => !TRAILING.has(name);
    const firstBlock = this.#items.findIndex(({ body }) => body);
    const limit = item.body || firstBlock === -1 ? this.#items : this.#items.slice(0, firstBlock);
    const isPlain = (each: Item): boolean => isOwn(each) && (item.body !== undefined || each.name !== "tags");
    this.#splice(limit.findLastIndex(isPlain) + 1, 0, [item]);
  }

  set(name: string, value: Value): void {
    const present = this.argument(name);
    if (present) this.replace(present, { ...present, value });
    else this.add({ name, value });
  }

  /** The bodies at the end of the path, with a block added wherever there is none. */
  open([name, ...rest]: readonly string[]): Body[] {
    if (name === undefined) return [this];
    if (this.blocks(name).length === 0) this.add({ name, body: new Body() });
    return this.blocks(name).flatMap(({ body }) => body.open(rest));
  }
}

const TRAILING: ReadonlySet<string> = new Set(["lifecycle", "depends_on", "provisioner", "connection", "timeouts"]);

/** A new body. A `Body` becomes a block, and what is absent or `null` is left out. */
export function bodyOf(content: Readonly<Record<string, Value | Body | undefined>>): Body {
  return new Body(
    Object.entries(content).flatMap(([name, value]): Item[] => {
      if (value instanceof Body) return [{ name, body: value }];
      return value && value.constant !== null ? [{ name, value }] : [];
    }),
  );
}

export function readBody(node: ObjectNode, reader: Reader, path: readonly string[] = []): Body {
  const items = node.entries.flatMap((origin): Item[] => {
    const name = origin.name ?? "";
    if (name === "dynamic" && (node.file.isJson || origin.labels.length > 0)) return readDynamic(origin, reader, path);
    const isBlock = node.file.isJson ? reader.isBlock([...path, name]) : origin.equalsAt === undefined;
    const bodies = isBlock ? bodiesOf(origin.value) : [];
    if (bodies.length > 0)
      return bodies.map((body) => ({ name, body: readBody(body, reader, [...path, name]), origin }));
    const sources = once(() => reader.sourcesOf(origin.value));
    return [{ name, value: { ...written(origin.value), sources }, origin }];
  });
  return new Body(items, node);
}

function readDynamic(origin: EntryNode, reader: Reader, path: readonly string[]): Block[] {
  const holder = { ...(origin.parent as ObjectNode), entries: [origin] };
  return blocksNamed(holder, "dynamic", 1).flatMap(({ labels, body }) => {
    const name = labels[0]?.text ?? "";
    const [forEach, iterator, content] = ["for_each", "iterator", "content"].map((key) => entryNamed(body, key)?.value);
    const [inner] = content ? bodiesOf(content) : [];
    if (!forEach || !inner) return [];
    const repeat = { forEach: written(forEach), iterator: (iterator && staticText(iterator)) ?? name };
    return [{ name, body: readBody(inner, reader, [...path, name]), repeat, origin }];
  });
}

/** For a second place. It leaves the comments with the first. */
export function copyOf(item: Item): Item {
  return item.body
    ? { ...item, origin: undefined, body: new Body(item.body.items.map(copyOf)) }
    : { ...item, origin: undefined };
}
