/** Orders a dependency graph bottom-up. Nothing here recurses, so chains may be of any length. */

export interface Order<Item> {
  /** Each item depends only on items of earlier waves, or on those in a cycle with it. */
  readonly waves: Item[][];
  readonly cycles: Item[][];
}

/** Keeps the given order within each wave and cycle. */
export function orderInWaves<Item>(
  items: readonly Item[],
  dependenciesOf: (item: Item) => readonly Item[],
): Order<Item> {
  const waveOf = new Map<Item, number>();
  const cycleOf = new Map<Item, Item[]>();
  for (const component of components(items, dependenciesOf)) {
    const below = component.flatMap(dependenciesOf).reduce((wave, item) => Math.max(wave, waveOf.get(item) ?? -1), -1);
    const cycle: Item[] = [];
    for (const item of component) {
      waveOf.set(item, below + 1);
      if (component.length > 1) cycleOf.set(item, cycle);
    }
  }
  const waves: Item[][] = [];
  for (const item of items) {
    const wave = waveOf.get(item) as number;
    waves[wave] ??= [];
    waves[wave].push(item);
    cycleOf.get(item)?.push(item);
  }
  return { waves, cycles: [...new Set(cycleOf.values())] };
}

/** Strongly connected components by Tarjan's method, each after all that it depends on. */
function components<Item>(items: readonly Item[], dependenciesOf: (item: Item) => readonly Item[]): Item[][] {
  const found: Item[][] = [];
  const pending: Item[] = [];
  /** The lowest place in `pending` that the item reaches, and infinity once it is in a component. */
  const lowest = new Map<Item, number>();
  const path: { item: Item; place: number; unvisited: Item[] }[] = [];
  const enter = (item: Item): void => {
    lowest.set(item, pending.length);
    path.push({ item, place: pending.length, unvisited: [...dependenciesOf(item)] });
    pending.push(item);
  };
  for (const start of items) {
    if (!lowest.has(start)) enter(start);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const next = step.unvisited.at(-1);
      const own = lowest.get(step.item) as number;
      if (next === undefined) {
        path.pop();
        if (own < step.place) continue;
        const component = pending.splice(step.place);
        for (const item of component) lowest.set(item, Number.POSITIVE_INFINITY);
        found.push(component);
      } else if (lowest.has(next)) {
        lowest.set(step.item, Math.min(own, lowest.get(next) as number));
        step.unvisited.pop();
      } else enter(next);
    }
  }
  return found;
}
