/** Is a later engine's output the one that 0.11 gave? 0.11 has only strings, and spells a boolean "true" or "1". */
export function isSameValue(old: unknown, later: unknown): boolean {
  if (Array.isArray(old)) {
    return Array.isArray(later) && old.length === later.length && old.every((item, i) => isSameValue(item, later[i]));
  }
  if (isMap(old)) {
    const keys = Object.keys(old);
    // 0.11 records an empty list within a map as an empty map.
    if (keys.length === 0 && Array.isArray(later)) return later.length === 0;
    return (
      isMap(later) && keys.length === Object.keys(later).length && keys.every((k) => isSameValue(old[k], later[k]))
    );
  }
  if (typeof later === "boolean") return spell(old) === String(later) || spell(old) === String(Number(later));
  return typeof later !== "object" && spell(old) === spell(later);
}

function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function spell(value: unknown): string | undefined {
  if (Object.is(value, -0)) return "-0";
  return typeof value === "string" ? value : JSON.stringify(value);
}
