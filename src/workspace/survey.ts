/** Results over the whole repository that last between an editor's runs, since few keystrokes change them. */

import { basename } from "node:path";
import type { Watcher } from "../support/migration.ts";
import { roleOf } from "./file-names.ts";
import type { Repository } from "./repository.ts";

/** Each pass of each open file may see another repository. */
const MAX_RESULTS = 32;

/**
 * Keeps the result for runs that share a watcher, until unsaved text differs in a way that `compute` could see. Of a
 * configuration file's text it may use only what `find` gives. The result must not hold on to the repository.
 */
export function survey<Result>(
  compute: (repository: Repository) => Result,
  find: (text: string) => readonly string[] = () => [],
): (repository: Repository) => Result {
  const byWatcher = new WeakMap<Watcher, Map<string, Result>>();
  return (repository) => {
    const { root, disk, options } = repository;
    if (!options.watcher) return compute(repository);
    const seen = disk
      .unsaved()
      .map(([path, text]) => [path, text && roleOf(basename(path)) === "configuration" ? find(text) : text]);
    const results = byWatcher.getOrInsert(options.watcher, new Map());
    if (results.size > MAX_RESULTS) results.clear();
    return results.getOrInsertComputed(JSON.stringify([root, options.exclude, seen]), () => compute(repository));
  };
}
