/** A node or a declaration. */
export interface Numbered {
  readonly id: number;
}

const PAGE_SIZE = 256;
let pageCount = 0;

/** Gives ids that are unique in the process. Each series has pages of its own, so a table of one kind of key is dense. */
export function idSeries(): () => number {
  let next = 0;
  return () => {
    if (next % PAGE_SIZE === 0) next = pageCount++ * PAGE_SIZE;
    return next++;
  };
}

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
