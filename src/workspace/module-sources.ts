/** From a module call's `source` to a folder on this disk. */

import { isAbsolute, join, resolve } from "node:path";
import { distinct } from "../support/collections.ts";
import { captures } from "../support/text.ts";
import type { Disk } from "./disk.ts";
import { textSearch } from "./file-cache.ts";

import type { Repository } from "./repository.ts";

const SOURCE_ARGUMENT = /\bsource"?\s*[=:]\s*"([^"\n]+)"/g;

const sourcesIn = textSearch((text) => captures(text, SOURCE_ARGUMENT));

/** 0.11 also took a bare path, such as `modules/network`, for a folder. */
export function localFolder(disk: Disk, from: string, source: string): string | undefined {
  if (!isAbsolute(source) && /[:?$]/.test(source)) return undefined;
  const folder = resolve(from, source.replaceAll("\\", "/"));
  return disk.isFolder(folder) ? disk.realPath(folder) : undefined;
}

interface InstalledModule {
  readonly Key?: string;
  readonly Source?: string;
  readonly Dir?: string;
  readonly Root?: string;
}

/** Where `init` in that root has put a remote module. */
export function installedFolder(disk: Disk, root: string, source: string): string | undefined {
  const manifest = join(root, ".terraform", "modules", "modules.json");
  if (!disk.isFile(manifest)) return undefined;
  let installed: InstalledModule[];
  try {
    installed = [...JSON.parse(disk.read(manifest)).Modules];
  } catch {
    return undefined;
  }
  // 0.11 puts the source as written after the name in the key, and may add a version to it.
  const match = installed.find(
    ({ Source, Key }) => Source === source || Source?.endsWith(`/${source}`) || Key?.includes(`;${source}`),
  );
  const folder = match?.Dir && resolve(root, match.Dir, match.Root ?? "");
  return folder && disk.isFolder(folder) ? disk.realPath(folder) : undefined;
}

/** It holds a copy of a remote module, under `.terraform`. */
export function isInstalledFolder(folder: string): boolean {
  return /[\\/]\.terraform[\\/]/.test(folder);
}

/** The folders that this one's text names as a source. */
export function possibleChildren(disk: Disk, folder: string): string[] {
  return distinct(sourcesIn(disk, folder)).flatMap((source) => localFolder(disk, folder, source) ?? []);
}

/** For each folder, the folders whose text names it as a source. */
export function possibleCallers({ disk, folders }: Repository): Map<string, Set<string>> {
  const callers = new Map<string, Set<string>>();
  for (const folder of folders) {
    for (const child of possibleChildren(disk, folder)) callers.getOrInsert(child, new Set()).add(folder);
  }
  return callers;
}
