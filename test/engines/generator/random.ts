import { createHash } from "node:crypto";

/** The same seed gives the same choices on every machine. */
export class Random {
  readonly seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.seed = seed;
  }

  chance(probability: number): boolean {
    return this.#next() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.#next() * items.length)] as Item;
  }

  #next(): number {
    return (
      createHash("sha256")
        .update(`${this.seed}:${this.#draws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }
}
