/** From a module call's `source` to a folder on this disk. */

import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { distinct } from "../support/collections.ts";
import { captures } from "../support/text.ts";
import type { Disk } from "./disk.ts";
import { textSearch } from "./file-cache.ts";
import type { Repository } from "./repository.ts";
import { survey } from "./survey.ts";
import { admits, compareVersions, parseConstraint, parseVersion, type Version } from "./version-constraint.ts";

const SOURCE_ARGUMENT = /\bsource"?\s*[=:]\s*"([^"\n]+)"/g;

export const sourcesNamed = (text: string): string[] => captures(text, SOURCE_ARGUMENT);
const sourcesIn = textSearch(sourcesNamed);

/** 0.11 also took a bare path, such as `modules/network`, for a folder. */
export function localFolder(disk: Disk, from: string, source: string): string | undefined {
  if (!isAbsolute(source) && /[:?$]/.test(source)) return undefined;
  const folder = resolve(from, source.replaceAll("\\", "/"));
  return disk.isFolder(folder) ? disk.realPath(folder) : undefined;
}

interface ManifestEntry {
  readonly Key?: string;
  readonly Source?: string;
  readonly Version?: string;
  readonly Dir?: string;
  readonly Root?: string;
}

export interface Installation {
  readonly folder: string;
  /** All that was fetched with it: its repository or archive. */
  readonly packageFolder: string;
  /** The release that a registry chose. */
  readonly version: string | undefined;
}

/** Where `init` has put a module that this folder calls. Of a registry's releases, the newest that the constraint admits. */
export function installationOf(disk: Disk, from: string, source: string, constraint = ""): Installation | undefined {
  const [root = from] = from.split(/[\\/]\.terraform[\\/]/);
  const store = join(root, ".terraform", "modules");
  const manifest = join(store, "modules.json");
  if (!disk.isFile(manifest)) return undefined;
  let entries: ManifestEntry[];
  try {
    entries = [...JSON.parse(disk.read(manifest)).Modules];
  } catch {
    return undefined;
  }
  const clauses = parseConstraint(constraint) ?? [];
  const releaseOf = ({ Version }: ManifestEntry): Version => parseVersion(/\d[\d.]*/.exec(Version ?? "")?.[0] ?? "0");
  // Later engines put the registry's host first. 0.11 ends the key with the source as it is written.
  const [match] = entries
    .filter(({ Source, Key }) => Source === source || Source?.endsWith(`/${source}`) || Key?.endsWith(`;${source}`))
    .filter((entry) => !entry.Version || admits(clauses, releaseOf(entry)))
    .sort((a, b) => compareVersions(releaseOf(b), releaseOf(a)));
  const folder = match?.Dir && resolve(root, match.Dir, match.Root ?? "");
  if (!folder || !disk.isFolder(folder)) return undefined;
  const [top = ""] = relative(store, folder).split(sep);
  const packageFolder = disk.realPath(top === ".." ? folder : join(store, top));
  return { folder: disk.realPath(folder), packageFolder, version: match.Version || undefined };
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
export const possibleCallers: (repository: Repository) => ReadonlyMap<string, ReadonlySet<string>> = survey(
  ({ disk, folders }) => {
    const callers = new Map<string, Set<string>>();
    for (const folder of folders) {
      for (const child of possibleChildren(disk, folder)) callers.getOrInsert(child, new Set()).add(folder);
    }
    return callers;
  },
  sourcesNamed,
);

/** A remote source for a message, without the password or key that its URL may carry. */
export function describeSource(source: string, version?: string): string {
  const address = source
    .replace(/(:\/\/)[^/@]*@/, "$1")
    .replace(/\?.*/, (query) => /[?&](?:ref|rev)=[^&]*/.exec(query)?.[0].replace("&", "?") ?? "");
  return version ? `${address} (${version})` : address;
}
