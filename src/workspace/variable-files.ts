/** Which module a variable file feeds. Nothing in the file says so. */

import { dirname } from "node:path";
import { addToGroup, distinct } from "../support/collections.ts";
import { isAscii, letterPattern } from "../support/letters.ts";
import { memoize } from "../support/memoize.ts";
import { isInside } from "../support/paths.ts";
import { sourcesNamed } from "./module-sources.ts";
import { ancestorsOf, type Repository } from "./repository.ts";
import { declaredNames, variablesDeclaredIn } from "./scripts.ts";
import { survey } from "./survey.ts";
import type { Units } from "./terragrunt/units.ts";

const ASSIGNED_NAME = letterPattern(String.raw`^\uFEFF?\{?([ \t]*)"?([\p{L}\p{N}_-]+)"?\s*[=:{]`, "gm");

/** Variable files in folders that hold no module, and the folders of the modules that they feed. */
export interface FedModules {
  readonly byModule: ReadonlyMap<string, readonly string[]>;
  readonly byFile: ReadonlyMap<string, string[]>;
}

export const modulesFedIn: (repository: Repository, units: Units, isCalled: (folder: string) => boolean) => FedModules =
  survey(
    (repository, { foldersByVariableFile }: Units, isCalled: (folder: string) => boolean) => {
      const { byModule, byFile } = new DistantVariableFiles(repository, foldersByVariableFile, isCalled);
      return { byModule, byFile };
    },
    (text) => [declaredNames(text), sourcesNamed(text)],
  );

class DistantVariableFiles {
  readonly byModule = new Map<string, string[]>();
  readonly byFile = new Map<string, string[]>();
  readonly #repository: Repository;

  /** `known` are the files whose modules need no guess. */
  constructor(repository: Repository, known: ReadonlyMap<string, string[]>, isCalled: (folder: string) => boolean) {
    this.#repository = repository;
    const { disk, folders } = repository;
    const modules = new Set(folders.filter((folder) => disk.list(folder).configuration.length > 0));
    for (const folder of folders) {
      for (const path of modules.has(folder) ? [] : repository.variableFilesIn(folder))
        if (!known.has(disk.realPath(path))) this.byFile.set(path, this.#modulesFedBy(path, modules, isCalled));
    }
    for (const [path, fed] of known) this.byFile.set(path, fed);
    for (const [path, fed] of this.byFile) for (const module of fed) addToGroup(this.byModule, module, path);
  }

  /** The module above the file, if it knows the names; else the nearest root modules that know the most of them. */
  #modulesFedBy(path: string, modules: ReadonlySet<string>, isCalled: (folder: string) => boolean): string[] {
    const names = assignedNames(this.#repository.disk.readIfPossible(path) ?? "");
    const score = memoize((folder: string) => {
      const declared = this.#declaredIn(folder);
      return names.filter((name) => declared.has(name)).length;
    });
    for (const ancestor of ancestorsOf(dirname(path))) {
      if (!isInside(ancestor, this.#repository.root)) break;
      if (modules.has(ancestor) && score(ancestor) > 0) return [ancestor];
      const candidates = this.#mayKnowMost(names, ancestor).filter((folder) => score(folder) * 2 > names.length);
      const roots = candidates.filter((folder) => !isCalled(folder));
      const best = roots.reduce((most, folder) => Math.max(most, score(folder)), 0);
      if (roots.length > 0) return roots.filter((folder) => score(folder) === best);
    }
    return [];
  }

  /** A module that knows more than half of the names knows one of the rarer half. */
  #mayKnowMost(names: readonly string[], ancestor: string): string[] {
    const declarers = names.map((name) => this.#declarersUnder(ancestor).get(name) ?? []);
    const rarer = declarers.sort((a, b) => a.length - b.length).slice(0, Math.ceil(names.length / 2));
    return [...new Set(rarer.flat())].sort();
  }

  readonly #declarersUnder: (ancestor: string) => ReadonlyMap<string, readonly string[]> = memoize((ancestor) => {
    const declarers = new Map<string, string[]>();
    for (const folder of this.#repository.foldersUnder(ancestor))
      for (const name of this.#declaredIn(folder)) addToGroup(declarers, name, folder);
    return declarers;
  });

  readonly #declaredIn: (folder: string) => ReadonlySet<string> = memoize(
    (folder) => new Set(variablesDeclaredIn(this.#repository.disk, folder)),
  );
}

/** Those that are indented no deeper than the first. A text search, so that nothing is parsed for it. */
function assignedNames(text: string): readonly string[] {
  const matches = [...text.matchAll(ASSIGNED_NAME(isAscii(text)))];
  const widthOf = (match: RegExpExecArray | undefined): number => match?.[1]?.length ?? 0;
  return distinct(matches.filter((match) => widthOf(match) <= widthOf(matches[0])).map((match) => match[2] as string));
}
