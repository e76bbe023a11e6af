import { createRequire } from "node:module";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { memoize, once } from "../support/memoize.ts";
import { type FileChange, type MigrateOptions, UsageError } from "../support/migration.ts";
import { isInside, relativePath } from "../support/paths.ts";
import { Disk, pathIn } from "./disk.ts";
import { roleOf } from "./file-names.ts";
import { IgnoreRules } from "./ignore-rules.ts";
import { passedVariableFiles } from "./scripts.ts";
import { survey } from "./survey.ts";

/** Where the code is, and which of it this run may change. Every path has its links resolved. */
export class Repository {
  readonly disk: Disk;
  /** The git root, else the given folder. */
  readonly root: string;
  /** The folders of the modules that an earlier phase of this run took wholly from 0.11. */
  readonly migrated: ReadonlySet<string>;
  readonly options: MigrateOptions;
  readonly #givenFolders: readonly string[];
  readonly #givenFiles: ReadonlySet<string>;
  readonly #ignoreRules: IgnoreRules;
  readonly #editable: Map<string, boolean>;
  #selectedFolders: readonly string[] | undefined;

  constructor(
    options: MigrateOptions,
    disk: Disk = new Disk(options.buffers, options.watcher),
    migrated: ReadonlySet<string> = new Set(),
    earlier?: Repository,
  ) {
    this.options = options;
    this.migrated = migrated;
    this.#editable = earlier ? earlier.#editable : new Map();
    const cwd = disk.realPath(resolve(options.cwd ?? "."));
    const found = (options.paths?.length ? options.paths : ["."]).flatMap((path) => expand(disk, cwd, path));
    this.disk = disk;

    const isProjectFolder = cwd !== homedir() && cwd !== dirname(cwd);
    const homeOf = ({ path, isFolder, isMatch }: Given): string => {
      if (isFolder && !isMatch) return path;
      return isProjectFolder && isInside(path, cwd) ? cwd : dirname(path);
    };
    const common = commonFolder(found.map(homeOf));
    const gitRoot = ancestorsOf(common).find((folder) => disk.exists(join(folder, ".git")));
    // A folder that is named outright is migrated even if git ignores it.
    const isOutsideGit = !gitRoot || new IgnoreRules(disk, gitRoot, []).ignores(common, true);
    const statedRoot = options.root && disk.realPath(resolve(cwd, options.root));
    const fallback = statedRoot && isInside(common, statedRoot) && !gitRoot ? statedRoot : common;
    this.root = isOutsideGit && !(gitRoot && options.buffers) ? fallback : (gitRoot as string);
    this.#ignoreRules = earlier ? earlier.#ignoreRules : new IgnoreRules(disk, this.root, options.exclude ?? []);
    const given = found.filter(({ path, isFolder, isMatch }) => !isMatch || !this.#ignoreRules.ignores(path, isFolder));
    this.#givenFolders = given.filter(({ isFolder }) => isFolder).map(({ path }) => path);
    this.#givenFiles = new Set(given.filter(({ isFolder }) => !isFolder).map(({ path }) => path));
    for (const path of this.#givenFiles) {
      if (roleOf(basename(path)) || disk.isBuffer(path) || this.variableFilesIn(dirname(path)).includes(path)) continue;
      throw new UsageError(`${relativePath(cwd, path)} is not a .tf, .tofu or .tfvars file.`);
    }
  }

  /** The repository as if the changes had been written. What is ignored, and what may change, stay the same. */
  after(changes: readonly FileChange[], migrated: ReadonlySet<string>): Repository {
    return new Repository(this.options, this.disk.after(changes), this.migrated.union(migrated), this);
  }

  /** Every folder of the repository that is not ignored, parents first. */
  get folders(): readonly string[] {
    return this.foldersUnder(this.root);
  }

  /** The folders that hold a file which this run may change. */
  get selectedFolders(): readonly string[] {
    const isEditable = (path: string): boolean => this.isEditable(path);
    const holdsCode = (folder: string): boolean =>
      this.disk.list(folder).configuration.some(isEditable) || this.variableFilesIn(folder).some(isEditable);
    this.#selectedFolders ??= [
      ...new Set([...this.#givenFolders.flatMap(this.foldersUnder), ...[...this.#givenFiles].map(dirname)]),
    ]
      .filter(holdsCode)
      .sort();
    return this.#selectedFolders;
  }

  /** Those that their names mark, and those that a script passes with `-var-file`. */
  variableFilesIn(folder: string): readonly string[] {
    const { variables } = this.disk.list(folder);
    const passed = this.#passedVariableFiles().get(folder);
    return passed ? variables.concat(passed) : variables;
  }

  readonly #passedVariableFiles: () => ReadonlyMap<string, readonly string[]> = once(() => passedVariableFiles(this));

  /** The folder and those below it that are not ignored, parents first. */
  readonly foldersUnder: (top: string) => readonly string[] = memoize((top) =>
    top === this.root ? Repository.#allFolders(this) : this.#walk(top, []),
  );

  static readonly #allFolders: (repository: Repository) => readonly string[] = survey((each) =>
    each.#walk(each.root, []),
  );

  #walk(folder: string, found: string[]): string[] {
    found.push(folder);
    for (const name of this.disk.list(folder).folders) {
      if (!this.#ignoreRules.ignoresEntry(folder, name, true)) this.#walk(pathIn(folder, name), found);
    }
    return found;
  }

  isEditable(path: string): boolean {
    let isEditable = this.#editable.get(path);
    if (isEditable === undefined) {
      // Naming a file overrides .gitignore, but opening it in an editor does not.
      const isNamed = this.#givenFiles.has(path) && !this.disk.isBuffer(path);
      isEditable =
        this.isGiven(path) &&
        !this.#ignoreRules.isExcluded(path) &&
        (isNamed || !this.#ignoreRules.ignores(path, false));
      this.#editable.set(path, isEditable);
    }
    return isEditable;
  }

  isExcluded(path: string): boolean {
    return this.#ignoreRules.isExcluded(path);
  }

  /** git ignores it, so it may hold secrets. */
  isPrivate(path: string): boolean {
    return this.#ignoreRules.ignores(path, false);
  }

  /** Within the given paths, even if it is ignored. */
  isGiven(path: string): boolean {
    return this.#givenFiles.has(path) || this.#givenFolders.some((folder) => isInside(path, folder));
  }

  /** The run names this module or a file of it, so its `from` is meant for this module, and not just for a tree. */
  isFromGivenFor(folder: string): boolean {
    const isNamed =
      this.#givenFolders.includes(folder) || this.#givenFiles.values().some((path) => dirname(path) === folder);
    return isNamed && !this.options.isFromDefault;
  }

  /** The nearest file of that name, in the folder or above it within the repository. */
  findUpwards(folder: string, name: string): string | undefined {
    if (this.disk.list(folder).files.includes(name)) return join(folder, name);
    const parent = dirname(folder);
    return parent !== folder && isInside(parent, this.root) ? this.findUpwards(parent, name) : undefined;
  }
}

/** The folder and those above it, nearest first. */
export function ancestorsOf(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

export function commonFolder(folders: readonly string[]): string {
  const candidates = ancestorsOf(folders[0] as string);
  return (
    candidates.find((candidate) => folders.every((folder) => isInside(folder, candidate))) ??
    (candidates.at(-1) as string)
  );
}

interface Given {
  readonly path: string;
  readonly isFolder: boolean;
  /** A glob found it, so it was not named outright. */
  readonly isMatch: boolean;
}

/** A path that exists is taken as it is, even if it holds glob characters. */
function expand(disk: Disk, cwd: string, given: string): Given[] {
  const describe = (path: string, isMatch: boolean): Given => ({ path, isFolder: disk.isFolder(path), isMatch });
  const path = disk.realPath(resolve(cwd, given));
  if (disk.isBuffer(path) || disk.exists(path)) return [describe(path, false)];
  const glob: typeof import("fast-glob") = createRequire(import.meta.url)("fast-glob");
  const matches = glob
    .sync(given.replaceAll(sep, "/"), {
      cwd,
      absolute: true,
      onlyFiles: false,
      followSymbolicLinks: false,
      suppressErrors: true,
    })
    .map((match) => disk.realPath(match))
    .filter((match) => disk.isFolder(match) || roleOf(basename(match)));
  if (matches.length === 0) throw new UsageError(`${given} names no folder or Terraform file.`);
  return matches.map((match) => describe(match, true));
}
