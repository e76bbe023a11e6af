/** Results that last between runs, so that an editor pays only for the file that changed. */
import type { Disk } from "./disk.ts";

const MAX_FILES = 10_000;

/** Keeps one result for each path, for as long as its text stays the same. */
export function cacheByFile<Result>(
  compute: (text: string, path: string) => Result,
): (text: string, path: string) => Result {
  const cache = new Map<string, { readonly text: string; readonly result: Result }>();
  return (text, path) => {
    const known = cache.get(path);
    if (known?.text === text) return known.result;
    const result = compute(text, path);
    if (cache.size >= MAX_FILES) cache.clear();
    cache.set(path, { text, result });
    return result;
  };
}

/** A search in the text of a folder's configuration files, so that nothing is parsed for it. */
export function textSearch<Found>(
  find: (text: string) => readonly Found[],
): (disk: Disk, folder: string) => readonly Found[] {
  const findIn = cacheByFile(find);
  return (disk, folder) =>
    disk.list(folder).configuration.flatMap((path) => findIn(disk.readIfPossible(path) ?? "", path));
}
