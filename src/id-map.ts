/** A node or a declaration. Those of one file have consecutive ids. */
export interface Numbered {
  readonly id: number;
}

const PAGE_SIZE = 256;

/** A table that needs no hashing, and in which neighbours share a page. */
export class IdMap<Item extends object> {
  readonly #pages: (Item | undefined)[][] = [];

  get({ id }: Numbered): Item | undefined {
    return this.#pages[Math.floor(id / PAGE_SIZE)]?.[id % PAGE_SIZE];
  }

  has(key: Numbered): boolean {
    return this.get(key) !== undefined;
  }

  set({ id }: Numbered, item: Item | undefined): void {
    const page = Math.floor(id / PAGE_SIZE);
    this.#pages[page] ??= new Array(PAGE_SIZE);
    this.#pages[page][id % PAGE_SIZE] = item;
  }

  delete(key: Numbered): void {
    this.set(key, undefined);
  }
}
