/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addToGroup(groups, keyOf(item), item);
  return groups;
}

export function addToGroup<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The array method costs several times as much in V8, which shows where it runs for every node or edit. */
export function flatMap<Item, Result>(
  items: readonly Item[],
  map: (item: Item, index: number) => readonly Result[],
): readonly Result[] {
  if (items.length === 1) return map(items[0] as Item, 0);
  const results: Result[] = [];
  for (let index = 0; index < items.length; index++) {
    const mapped = map(items[index] as Item, index);
    for (let inner = 0; inner < mapped.length; inner++) results.push(mapped[inner] as Result);
  }
  return results;
}

/** `items.at(-1)`, which Node 20 leaves to its slow runtime. For code that runs for every node, token or line. */
export function last<Item>(items: readonly Item[]): Item | undefined {
  return items.length > 0 ? items[items.length - 1] : undefined;
}

/** Without repeats, in order. A short list is searched, which costs less than making a `Set`. */
export function distinct<Item>(items: readonly Item[]): readonly Item[] {
  if (items.length < 2) return items;
  if (items.length > 12) return [...new Set(items)];
  const isFirst = (item: Item, index: number): boolean => items.indexOf(item) === index;
  return items.every(isFirst) ? items : items.filter(isFirst);
}

/** `push`, for lists that mostly hold one item: pushing to an empty array reserves room for seventeen. */
export function appended<Item>(items: Item[], item: Item): Item[] {
  if (items.length === 0) return [item];
  items.push(item);
  return items;
}

/** The first group of each match of a global pattern. `matchAll` would copy the pattern for every text. */
export function captures(text: string, pattern: RegExp): string[] {
  const found: string[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) found.push(match[1] as string);
  return found;
}

/** An array that grew by `push` keeps room for sixteen more items, which outweighs a short list that is kept. */
export function trimmed<Item>(items: readonly Item[]): Item[] {
  return items.slice();
}
