import { type Analysis, type Declaration, descendantsOf, type Module, memoize } from "../../../src/edit/index.ts";

/** What each block of a module needs first, as blocks are joined into one. */
export class Dependencies {
  readonly #direct: (declaration: Declaration) => readonly Declaration[];
  readonly #joined = new Map<Declaration, readonly Declaration[]>();

  constructor(module: Module, { references }: Analysis) {
    const providers = module.ofKind("provider");
    this.#direct = memoize((declaration) => [
      ...module
        .definitions(declaration.address)
        .flatMap(({ entry }) => descendantsOf(entry))
        .flatMap((node) => references.resolve(node)?.declaration ?? []),
      // Any of these may use any provider.
      ...(declaration.type !== "" || declaration.kind === "module" ? providers : []),
    ]);
  }

  /** One of the blocks that one of them needs, which would be a cycle if they were a single block. */
  neededAmong(blocks: readonly Declaration[]): Declaration | undefined {
    const needed = new Set(blocks.flatMap(this.#direct));
    for (const declaration of needed) {
      for (const next of [...this.#direct(declaration), ...(this.#joined.get(declaration) ?? [])]) needed.add(next);
    }
    return blocks.find((block) => needed.has(block));
  }

  join(blocks: readonly Declaration[]): void {
    for (const block of blocks) this.#joined.set(block, blocks);
  }
}
