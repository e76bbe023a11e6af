/** Results over the whole repository that last between an editor's runs, since few keystrokes change them. */

import { basename } from "node:path";
import type { Watcher } from "../support/migration.ts";
import { roleOf } from "./file-names.ts";
import type { Repository } from "./repository.ts";

/** Each pass of each open file may see another repository. */
const MAX_RESULTS = 32;

/**
 * Keeps the result for runs that share a watcher, until unsaved text differs in a way that `compute` could see. Of a
 * configuration file's text it may use only what `find` gives. Further arguments must follow from the
 * repository in the same way. The result must hold on to none of them.
 */
export function survey<Result, Rest extends unknown[]>(
  compute: (repository: Repository, ...rest: Rest) => Result,
  find: (text: string) => readonly unknown[] = () => [],
): (repository: Repository, ...rest: Rest) => Result {
  const byWatcher = new WeakMap<Watcher, Map<string, Result>>();
  return (repository, ...rest) => {
    const { root, disk, options } = repository;
    if (!options.watcher) return compute(repository, ...rest);
    const seen = disk
      .unsaved()
      .map(([path, text]) => [path, text && roleOf(basename(path)) === "configuration" ? find(text) : text]);
    const results = byWatcher.getOrInsert(options.watcher, new Map());
    if (results.size > MAX_RESULTS) results.clear();
    return results.getOrInsertComputed(JSON.stringify([root, options.exclude, seen]), () =>
      compute(repository, ...rest),
    );
  };
}
