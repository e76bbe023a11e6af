export function addToGroup<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** Without repeats, in order. */
export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** For an array of which a run keeps thousands: one that has grown by `push` holds room for 16 more items. */
export function compact<Item>(items: readonly Item[]): Item[] {
  return items.slice();
}
