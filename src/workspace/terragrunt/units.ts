/** A repository's Terragrunt units, and what they bring to its modules. Without Terragrunt nothing is parsed. */
import { dirname } from "node:path";
import { addToGroup, distinct } from "../../support/collections.ts";
import { pathIn } from "../disk.ts";
import type { Repository } from "../repository.ts";
import type { Family } from "./family.ts";
import { moduleOfUnreadable, readSettings, type Settings } from "./settings.ts";
import { Unit } from "./unit.ts";

export class Units {
  /** Parents first. A file that is only included is no unit, nor is one that only `--terragrunt-config` can name. */
  readonly all: readonly Unit[];
  readonly families: readonly Family[];
  /** For each variable file that units read, the folders of their modules. A remote module's is the unit's own. */
  readonly foldersByVariableFile = new Map<string, string[]>();
  /** For each configuration file that units lay over a module, the folders of those modules that are here. */
  readonly foldersByAddedFile = new Map<string, string[]>();
  readonly #addedFiles = new Map<string, string[]>();
  readonly #byFolder: ReadonlyMap<string, Unit>;
  readonly #byModule: ReadonlyMap<string, readonly Unit[]>;
  readonly #byVariableFile = new Map<string, Unit[]>();
  readonly #families = new Map<string, Family>();

  constructor(repository: Repository) {
    const { disk, folders } = repository;
    const found = folders.flatMap((folder) => {
      const { files, variables } = disk.list(folder);
      const paths = files.includes("terragrunt.hcl") ? [...variables, pathIn(folder, "terragrunt.hcl")] : variables;
      return paths.flatMap((path) => {
        const own = readSettings(disk, path);
        const guessed = own ? undefined : moduleOfUnreadable(disk, path);
        if (guessed) this.foldersByVariableFile.set(path, [guessed]);
        return own ? [new Unit(path, own, repository)] : [];
      });
    });
    const parents = new Set(found.flatMap(({ parent }) => parent?.file ?? []));
    const copied = new Set(found.flatMap((unit) => (parents.has(unit.own.file) ? [] : unit.addedFiles)));
    const holdsCode = (folder: string): boolean => disk.list(folder).configuration.some((path) => !copied.has(path));
    const units = found.filter((unit) => !parents.has(unit.own.file) || runsByItself(unit, holdsCode));
    this.#byFolder = new Map(units.flatMap((unit) => (unit.isFoundByName ? [[unit.folder, unit]] : [])));
    this.all = [...this.#byFolder.values()];
    this.#byModule = Map.groupBy(units, (unit) => unit.moduleFolder ?? unit.folder);

    for (const unit of units) {
      const own = unit.own.isLegacy ? [unit.own.file.path] : [];
      for (const path of distinct([...own, ...unit.automaticFiles, ...unit.namedFiles]))
        addToGroup(this.#byVariableFile, path, unit);
      for (const path of unit.addedFiles) {
        const { moduleFolder } = unit;
        const takers = this.foldersByAddedFile.getOrInsert(path, []);
        if (moduleFolder === undefined || takers.includes(moduleFolder)) continue;
        takers.push(moduleFolder);
        addToGroup(this.#addedFiles, moduleFolder, path);
      }
    }
    for (const [path, readers] of this.#byVariableFile)
      this.foldersByVariableFile.set(path, distinct(readers.map((unit) => unit.moduleFolder ?? unit.folder)));
    for (const { path, role } of parents)
      if (role === "variables") this.foldersByVariableFile.getOrInsert(path, [dirname(path)]);
    this.families = this.#findFamilies(units);
  }

  at(folder: string): Unit | undefined {
    return this.#byFolder.get(folder);
  }

  /** The units that run the module in that folder. One with a remote source counts under its own folder. */
  running(folder: string): readonly Unit[] {
    return this.#byModule.get(folder) ?? [];
  }

  /** A folder's own configuration files with those that are laid over them, or none if all are part of other modules. */
  configurationOf(folder: string, own: readonly string[]): readonly string[] {
    if (this.foldersByAddedFile.size === 0) return own;
    const added = this.#addedFiles.get(folder);
    if (added) return distinct([...own, ...added]);
    const isLent = !this.#byModule.has(folder) && own.every((path) => this.foldersByAddedFile.get(path)?.length);
    return isLent ? [] : own;
  }

  reading(variableFile: string): readonly Unit[] {
    return this.#byVariableFile.get(variableFile) ?? [];
  }

  /** Present for a file of settings for 0.18, and for a variable file that such a unit reads. */
  familyOf(path: string): Family | undefined {
    return this.#families.get(path);
  }

  #findFamilies(all: readonly Unit[]): Family[] {
    const settingsOf = ({ own, parent }: Unit): Settings[] => (parent?.isLegacy ? [own, parent] : [own]);
    const pathsOf = (unit: Unit): string[] => [
      ...settingsOf(unit).map(({ file }) => file.path),
      ...unit.automaticFiles,
      ...unit.namedFiles,
    ];
    const left = new Set(all.filter(({ own }) => own.isLegacy));
    const users = new Map<string, Unit[]>();
    for (const unit of left) for (const path of pathsOf(unit)) addToGroup(users, path, unit);

    const families: Family[] = [];
    for (const first of left) {
      const units = new Set([first]);
      const paths = new Set<string>();
      for (const unit of units) {
        left.delete(unit);
        for (const path of pathsOf(unit).filter((each) => !paths.has(each))) {
          paths.add(path);
          for (const user of users.get(path) ?? []) units.add(user);
        }
      }
      const files = new Map([...units].flatMap(settingsOf).map((settings) => [settings.file, settings]));
      const family = { files: [...files.values()], units: [...units] };
      for (const path of paths) this.#families.set(path, family);
      families.push(family);
    }
    return families;
  }
}

/** Whether `apply-all` also ran an included file's own folder. A source that names no module is only for the children. */
function runsByItself(unit: Unit, holdsCode: (folder: string) => boolean): boolean {
  const { source, moduleFolder, isSkipped } = unit;
  if (unit.parent) return true;
  if (isSkipped || !unit.isFoundByName) return false;
  if (moduleFolder !== undefined) return holdsCode(moduleFolder);
  return (
    source !== undefined &&
    !/^[./]/.test(source.text) &&
    !source.node.file.slice(source.node).includes("path_relative_")
  );
}
