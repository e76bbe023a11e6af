import type { Node } from "./nodes.ts";

const PAGE_SIZE = 256;

/** A table by node. A file's nodes have consecutive ids, so it needs no hashing, and neighbours share a page. */
export class NodeMap<Item extends object> {
  readonly #pages: (Item | undefined)[][] = [];

  get({ id }: Node): Item | undefined {
    return this.#pages[Math.floor(id / PAGE_SIZE)]?.[id % PAGE_SIZE];
  }

  has(node: Node): boolean {
    return this.get(node) !== undefined;
  }

  set({ id }: Node, item: Item | undefined): void {
    const page = Math.floor(id / PAGE_SIZE);
    this.#pages[page] ??= new Array(PAGE_SIZE);
    this.#pages[page][id % PAGE_SIZE] = item;
  }

  delete(node: Node): void {
    this.set(node, undefined);
  }
}
