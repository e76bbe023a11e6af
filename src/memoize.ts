export function memoize<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

export function once<Result>(compute: () => Result): () => Result {
  const memoized = memoize<undefined, Result>(compute);
  return () => memoized(undefined);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const MAX_DEPTH = 150;

class Postponed<Key> {
  readonly owner: unknown;
  readonly key: Key;

  constructor(owner: unknown, key: Key) {
    this.owner = owner;
    this.key = key;
  }
}

/**
 * Memoizes a function that calls itself along chains of any length. A cycle gets `onCycle`. A chain too long for the
 * stack is abandoned, computed from its far end first, and then tried again.
 */
export function memoizeRecursion<Key, Result>(compute: (key: Key) => Result, onCycle: Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  const active = new Set<Key>();
  let depth = 0;

  const step = (key: Key): Result => {
    active.add(key);
    depth++;
    try {
      const result = compute(key);
      results.set(key, result);
      return result;
    } finally {
      depth--;
      active.delete(key);
    }
  };

  const drive = (first: Key): Result => {
    const waiting = [first];
    try {
      while (waiting.length > 0) {
        const key = waiting.at(-1) as Key;
        try {
          step(key);
          waiting.pop();
        } catch (error) {
          if (!(error instanceof Postponed && error.owner === results)) throw error;
          active.add(key);
          waiting.push(error.key);
        }
      }
    } finally {
      for (const key of waiting) active.delete(key);
    }
    return results.get(first) as Result;
  };

  return (key) => {
    if (results.has(key)) return results.get(key) as Result;
    if (active.has(key)) return onCycle;
    if (depth >= MAX_DEPTH) throw new Postponed(results, key);
    return depth === 0 ? drive(key) : step(key);
  };
}

/** For a function at the top of a file: the result goes when its key does. Further arguments must follow from the key. */
export function memoizeWeakly<Key extends object, Rest extends unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => {
    if (!results.has(key)) results.set(key, compute(key, ...rest));
    return results.get(key) as Result;
  };
}
