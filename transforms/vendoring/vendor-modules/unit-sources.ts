/** The remote sources of Terragrunt 0.18's units, as far as it has fetched them into .terragrunt-cache. */

import { basename, isAbsolute, join, relative } from "node:path";
import {
  backendOfRoot,
  type Expression,
  hashOf,
  isInside,
  literalText,
  type Unit,
  type Workspace,
} from "../../../src/edit/index.ts";
import type { Fetched } from "./copies.ts";

/** Terragrunt writes it last in a download. It holds a hash of the source's query, such as `ref=v1`. */
const VERSION_FILE = ".terragrunt-source-version";
/** An older file is left from a run on an earlier release. */
const LONGEST_DOWNLOAD_MS = 60_000;

export interface FetchedSource extends Fetched {
  readonly unit: Unit;
  readonly node: Expression;
}

/** Units with the same source share what any of them has fetched. */
export function fetchedSources(workspace: Workspace): FetchedSource[] {
  const units = workspace.units.all.filter(({ own, source, moduleFolder }) => {
    const isWrittenOut = source?.node.file === own.file && literalText(source.node) !== undefined;
    return own.isLegacy && moduleFolder === undefined && isWrittenOut;
  });
  return [...Map.groupBy(units, ({ source }) => source?.text).values()].flatMap((sharers) => {
    const fetched = sharers.map((unit) => fetchedBy(unit, workspace)).find(Boolean);
    return fetched ? sharers.map((unit) => ({ ...fetched, unit, node: unit.source?.node as Expression })) : [];
  });
}

function fetchedBy(unit: Unit, workspace: Workspace): Fetched | undefined {
  const { disk } = workspace.repository;
  const source = unit.source?.text ?? "";
  const [address = "", query] = source.split("?");
  const parameters = new URLSearchParams(query);
  parameters.sort();
  const version = hashOf("sha1", parameters.toString(), "base64url");
  const subfolder = /(?<![:/])\/\/(.*)/.exec(address)?.[1] ?? "";

  const under = (folder: string): string[] => disk.list(folder).folders.map((name) => join(folder, name));
  const [packageFolder, ...others] = under(join(unit.folder, ".terragrunt-cache"))
    .flatMap(under)
    .filter((folder) => disk.readIfPossible(join(folder, VERSION_FILE)) === version)
    .filter((folder) => disk.list(join(folder, subfolder)).configuration.length > 0);
  if (packageFolder === undefined || others.length > 0) return undefined;

  // The engine ran in this folder, so it also holds the unit's files and what runs wrote there, such as keys.
  const folder = join(packageFolder, subfolder).replace(/[\\/]$/, "");
  const timeOf = (path: string): number => disk.stat(path)?.mtimeMs ?? 0;
  const downloaded = timeOf(join(packageFolder, VERSION_FILE));
  const added = new Set(unit.addedFiles.map((path) => join(folder, basename(path))));
  const isOfPackage = (path: string): boolean =>
    timeOf(path) <= downloaded &&
    timeOf(path) > downloaded - LONGEST_DOWNLOAD_MS &&
    !added.has(path) &&
    !/\.tfstate\b/.test(basename(path)) &&
    !(isInside(path, folder) && disk.exists(join(unit.folder, relative(folder, path))));
  const installation = { folder, packageFolder, version: undefined };
  return { source, child: workspace.moduleAt(folder), installation, isOfPackage };
}

/** A local state with a relative path is in the cache, under a hash of the source. */
export function mayKeepStateInCache({ unit, child }: FetchedSource): boolean {
  const state = unit.remoteState;
  if (state) return state.backend === "local" && !isAbsolute(state.config.get("path")?.text ?? "");
  return (backendOfRoot(child)?.type ?? "local") === "local";
}
