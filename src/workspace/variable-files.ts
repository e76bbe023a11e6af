/** Which module a variable file feeds. Nothing in the file says so. */
import { dirname, join } from "node:path";
import { roleOf } from "./file-names.ts";
import { isInside } from "./ignore-rules.ts";
import { ancestorsOf, type Repository } from "./repository.ts";

const ASSIGNED_NAME = /^[ \t]{0,2}"?([\p{L}\p{N}_-]+)"?\s*[=:{]/gmu;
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
    const names = this.#namesIn([path], ASSIGNED_NAME);
    const score = (folder: string): number => [...names].filter((name) => this.#declaredIn(folder).has(name)).length;
    for (const ancestor of ancestorsOf(dirname(path))) {
      if (!isInside(ancestor, this.#repository.root)) break;
      if (modules.has(ancestor) && score(ancestor) > 0) return [ancestor];
      const candidates = [...modules].filter((folder) => isInside(folder, ancestor) && score(folder) * 2 > names.size);
      const roots = candidates.filter((folder) => !isCalled(folder));
      const best = Math.max(...roots.map(score));
      if (roots.length > 0) return roots.filter((folder) => score(folder) === best);
    }
    return [];
  }

  #declaredIn(folder: string): ReadonlySet<string> {
    const names = this.#declared.get(folder) ?? this.#namesIn(this.#named(folder, "configuration"), DECLARED_NAME);
    this.#declared.set(folder, names);
    return names;
  }

  #namesIn(paths: readonly string[], pattern: RegExp): Set<string> {
    const texts = paths.map((path) => this.#repository.disk.readIfPossible(path) ?? "");
    return new Set(texts.flatMap((text) => [...text.matchAll(pattern)].map((match) => match[1] as string)));
  }
}
