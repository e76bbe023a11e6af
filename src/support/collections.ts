export function addToGroup<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  groups.getOrInsertComputed(key, () => []).push(item);
}

/** Without repeats, in order. */
export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}
