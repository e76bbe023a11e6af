import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import type { Migration } from "./migration.ts";

/** A relative path as reports spell it: with forward slashes on every system, and "." for the folder itself. */
export function relativePath(folder: string, path: string): string {
  return (isInside(path, folder) ? below(folder, path) : relative(folder, path).replaceAll(sep, "/")) || ".";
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
  return isGitRoot(migration.root) || !isInside(migration.root, cwd) ? migration.root : cwd;
}

/** True for the folder itself too. */
export function isInside(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  );
}

/** The rest of a path within the folder, with forward slashes. */
export function below(folder: string, path: string): string {
  const rest = path.slice(folder.endsWith(sep) ? folder.length : folder.length + 1);
  return sep === "/" ? rest : rest.replaceAll(sep, "/");
}
