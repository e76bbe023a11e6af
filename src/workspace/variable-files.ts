/** Which module a variable file feeds. Nothing in the file says so. */
import { dirname, join } from "node:path";
import { roleOf } from "./file-names.ts";
import { isInside } from "./ignore-rules.ts";
import { ancestorsOf, type Repository } from "./repository.ts";

const ASSIGNED_NAME = /^\uFEFF?\{?([ \t]*)"?([\p{L}\p{N}_-]+)"?\s*[=:{]/gmu;
const DECLARED_NAME = /\bvariable"?\s+"?([\p{L}\p{N}_-]+)/gu;

/** Variable files in folders that hold no module, by the folders of the modules that they feed. */
export class DistantVariableFiles {
  readonly byModule = new Map<string, string[]>();
  readonly byFile = new Map<string, string[]>();
  readonly #repository: Repository;
  readonly #declared = new Map<string, ReadonlySet<string>>();

  constructor(repository: Repository, isCalled: (folder: string) => boolean) {
    this.#repository = repository;
    const modules = new Set(repository.folders.filter((folder) => this.#named(folder, "configuration").length > 0));
    for (const folder of repository.folders) {
      for (const path of modules.has(folder) ? [] : this.#named(folder, "variables")) {
        const fed = this.#modulesFedBy(path, modules, isCalled);
        this.byFile.set(path, fed);
        for (const module of fed) this.byModule.set(module, [...(this.byModule.get(module) ?? []), path]);
      }
    }
  }

  #named(folder: string, role: string): string[] {
    return this.#repository.disk
      .list(folder)
      .files.flatMap((name) => (roleOf(name) === role ? [join(folder, name)] : []));
  }

  /** The module above the file, if it knows the names; else the nearest root modules that know the most of them. */
  #modulesFedBy(path: string, modules: ReadonlySet<string>, isCalled: (folder: string) => boolean): string[] {
    const names = assignedNames(this.#repository.disk.readIfPossible(path) ?? "");
    const score = (folder: string): number => [...names].filter((name) => this.#declaredIn(folder).has(name)).length;
    for (const ancestor of ancestorsOf(dirname(path))) {
      if (!isInside(ancestor, this.#repository.root)) break;
      if (modules.has(ancestor) && score(ancestor) > 0) return [ancestor];
      const candidates = [...modules].filter((folder) => isInside(folder, ancestor) && score(folder) * 2 > names.size);
      const roots = candidates.filter((folder) => !isCalled(folder));
      const best = roots.reduce((most, folder) => Math.max(most, score(folder)), 0);
      if (roots.length > 0) return roots.filter((folder) => score(folder) === best);
    }
    return [];
  }

  #declaredIn(folder: string): ReadonlySet<string> {
    const names = this.#declared.get(folder) ?? this.#declaredNames(this.#named(folder, "configuration"));
    this.#declared.set(folder, names);
    return names;
  }

  #declaredNames(paths: readonly string[]): Set<string> {
    const texts = paths.map((path) => this.#repository.disk.readIfPossible(path) ?? "");
    return new Set(texts.flatMap((text) => [...text.matchAll(DECLARED_NAME)].map((match) => match[1] as string)));
  }
}

/** Those that are indented no deeper than the first. A text search, so that nothing is parsed for it. */
function assignedNames(text: string): Set<string> {
  const matches = [...text.matchAll(ASSIGNED_NAME)];
  const widthOf = (match: RegExpExecArray | undefined): number => match?.[1]?.length ?? 0;
  return new Set(matches.filter((match) => widthOf(match) <= widthOf(matches[0])).map((match) => match[2] as string));
}
