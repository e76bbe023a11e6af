export function memoize<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => results.getOrInsertComputed(key, compute);
}

export function once<Result>(compute: () => Result): () => Result {
  const memoized = memoize<undefined, Result>(compute);
  return () => memoized(undefined);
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
  let depth = 0;

  const step = (key: Key): Result => {
    // Until it is done.
    results.set(key, onCycle);
    depth++;
    try {
      const result = compute(key);
      results.set(key, result);
      return result;
    } catch (error) {
      results.delete(key);
      throw error;
    } finally {
      depth--;
    }
  };

  const drive = (first: Key): Result => {
    const waiting: Key[] = [];
    for (let key = first; ; ) {
      try {
        const result = step(key);
        if (waiting.length === 0) return result;
        key = waiting.pop() as Key;
      } catch (error) {
        if (!(error instanceof Postponed && error.owner === results)) {
          for (const abandoned of waiting) results.delete(abandoned);
          throw error;
        }
        results.set(key, onCycle);
        waiting.push(key);
        key = error.key;
      }
    }
  };

  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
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
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as Result;
    const result = compute(key, ...rest);
    results.set(key, result);
    return result;
  };
}
