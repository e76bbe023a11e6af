const SLOTS = 16_384;
const recent: string[] = new Array(SLOTS).fill("");

/**
 * A name in a text, as the same copy that a literal in the code has. V8 compares those by their address, and a slice of
 * a file only through a call into its runtime. For names that recur: a `Map` would cost that call to find one.
 */
export function interned(text: string, start = 0, end: number = text.length): string {
  let hash = 0;
  for (let index = start; index < end; index++) hash = (hash * 31 + text.charCodeAt(index)) & (SLOTS - 1);
  const known = recent[hash] as string;
  if (known.length === end - start && text.startsWith(known, start)) return known;
  recent[hash] = Object.keys({ __proto__: null, [text.slice(start, end)]: 0 })[0] as string;
  return recent[hash] as string;
}
