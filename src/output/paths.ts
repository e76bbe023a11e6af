import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Migration } from "../migration.ts";

/** A relative path as reports spell it: with forward slashes on every system, and "." for the folder itself. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/") || ".";
}

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The path itself, then each folder above it. */
export function* upwardsFrom(path: string): Generator<string> {
  yield path;
  if (dirname(path) !== path) yield* upwardsFrom(dirname(path));
}

export function isGitRoot(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}

/** Resolves symbolic links in as much of the path as exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/**
 * The folder that paths in patches and CI reports start from. Inside a repository, `git apply` and CI services
 * read them from its root, wherever they run. Outside one, they read them from the working folder.
 */
export function patchBase(migration: Pick<Migration, "root">, cwd: string): string {
  return isGitRoot(migration.root) || !isWithin(cwd, migration.root) ? migration.root : cwd;
}
