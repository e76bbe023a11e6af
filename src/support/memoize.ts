export function memoize<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => results.getOrInsertComputed(key, compute);
}

const MAX_RECENT = 2000;

/** For facts about every node, which are quick to work out again and are mostly asked for in bursts. */
export function memoizeRecent<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  let results = new Map<Key, Result>();
  return (key) => {
    // A map that is cleared instead holds on to its memory until the next full collection.
    if (results.size >= MAX_RECENT) results = new Map();
    return results.getOrInsertComputed(key, compute);
  };
}

export function once<Result>(compute: () => Result): () => Result {
  let known: { readonly result: Result } | undefined;
  return () => {
    known ??= { result: compute() };
    return known.result;
  };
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

const PENDING = Symbol("pending");

/**
 * Given the answer that a cycle was handed and the result that came of it, gives the answer to try next, or nothing
 * once the two agree.
 */
type Refine<Result> = (guess: Result, result: Result, round: number) => Result | undefined;

/**
 * Memoizes a function that calls itself along chains of any length. A cycle gets `onCycle`, which `refine` may improve
 * on. A chain too long for the stack is abandoned, computed from its far end first, and then tried again.
 */
export function memoizeRecursion<Key, Result>(
  compute: (key: Key) => Result,
  onCycle: Result,
  refine?: Refine<Result>,
): (key: Key) => Result {
  const results = new Map<Key, Result | typeof PENDING>();
  const guesses = new Map<Key, Result>();
  /** The keys whose results may rest on a guess. */
  const provisional: Key[] = [];
  let depth = 0;

  const step = (key: Key): Result => {
    results.set(key, PENDING);
    depth++;
    try {
      const result = compute(key);
      results.set(key, result);
      if (guesses.size > 0) provisional.push(key);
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
    for (let key = first; ;) {
      try {
        const result = step(key);
        if (waiting.length === 0) return result;
        key = waiting.pop() as Key;
      } catch (error) {
        if (!(error instanceof Postponed && error.owner === results)) {
          for (const abandoned of [...waiting, ...provisional.splice(0)]) results.delete(abandoned);
          guesses.clear();
          throw error;
        }
        results.set(key, PENDING);
        waiting.push(key);
        key = error.key;
      }
    }
  };

  const settle = (first: Key): Result => {
    for (let round = 0; ; round++) {
      const result = drive(first);
      if (guesses.size === 0) return result;
      const better = [...guesses].flatMap(([key, guess]) => {
        const next = results.has(key) ? refine?.(guess, results.get(key) as Result, round) : undefined;
        return next === undefined ? [] : [{ key, next }];
      });
      const doubted = provisional.splice(0);
      if (better.length === 0) {
        guesses.clear();
        return result;
      }
      for (const { key, next } of better) guesses.set(key, next);
      for (const key of doubted) results.delete(key);
    }
  };

  return (key) => {
    const known = results.get(key);
    if (known === PENDING) return refine ? guesses.getOrInsert(key, onCycle) : onCycle;
    if (known !== undefined || results.has(key)) return known as Result;
    if (depth >= MAX_DEPTH) throw new Postponed(results, key);
    return depth === 0 ? settle(key) : step(key);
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
