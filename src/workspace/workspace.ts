import { basename, dirname, join } from "node:path";
import { distinct } from "../support/collections.ts";
import { memoize, once } from "../support/memoize.ts";
import type { Dialect } from "../support/migration.ts";
import { parse } from "../syntax/parse.ts";
import { SourceFile } from "../syntax/source-file.ts";
import { literalText } from "../syntax/tree.ts";
import type { Declaration } from "./declarations.ts";
import { Dialects, type DialectVerdict, type FileDialect, type ProviderSigns } from "./dialect.ts";
import { cacheByFile } from "./file-cache.ts";
import { roleOf } from "./file-names.ts";
import { type LoadedFiles, type Loader, Module, type ReadFailure } from "./module.ts";
import { installationOf, isInstalledFolder, localFolder, possibleCallers, possibleChildren } from "./module-sources.ts";
import { Readings, readFile } from "./reading.ts";
import type { Repository } from "./repository.ts";
import { survey } from "./survey.ts";
import { valuesGivenBy } from "./terragrunt/given-values.ts";
import { Units } from "./terragrunt/units.ts";
import { type FedModules, modulesFedIn } from "./variable-files.ts";

/** A `module` block, and the module that it stands in. */
export interface ModuleCall {
  readonly caller: Module;
  readonly declaration: Declaration;
}

export interface VariableFiles extends LoadedFiles {
  /** The paths of excluded files that cannot be read, such as encrypted ones. They may give any variable any value. */
  readonly unseen: readonly string[];
  /** What Terragrunt units give in other ways, such as `-var`. These are only for reading. */
  readonly derived: readonly SourceFile[];
}

const MIGRATED: DialectVerdict = {
  usual: "0.12",
  evidence: "required_version",
  isAssumed: false,
  isMarked: true,
  isStated: true,
};
const parseMigrated = cacheByFile((text, path) => parse(path, "configuration", "0.12", text));

/** The repository's modules and how they connect. Nothing is read or parsed until it is asked for. */
export class Workspace {
  readonly repository: Repository;
  readonly #from: Dialect | undefined;
  readonly #dialects: Dialects;
  /** By real path: a file that modules share through links is one file, with one dialect. */
  readonly #files = new Map<string, SourceFile>();
  readonly #doubtful = new Set<SourceFile>();
  readonly #sharers = new Map<Module, readonly Module[]>();
  readonly #remoteCalls = new Map<string, ModuleCall[]>();

  constructor(repository: Repository, from: Dialect | undefined, providerSigns?: ProviderSigns) {
    this.repository = repository;
    this.#from = from;
    this.#dialects = new Dialects({
      repository,
      from,
      providerSigns,
      filesIn: (folder, test) => this.#readConfiguration(folder, test).filter((file) => file instanceof Readings),
      callersOf: (folder) => [...(this.#possibleCallers().get(folder) ?? [])].filter((caller) => caller !== folder),
      unitsOf: (folder) =>
        // A folder that holds only a parent has no unit of its own.
        !this.holdsModule(folder) && repository.variableFilesIn(folder).some((path) => this.units.familyOf(path))
          ? ["0.11"]
          : this.units.running(folder).map(({ own }) => (own.isLegacy ? "0.11" : "0.12")),
      childrenOf: (folder) => possibleChildren(repository.disk, folder),
    });
  }

  get units(): Units {
    return this.#units();
  }

  readonly #units: () => Units = once(() => new Units(this.repository));

  /** The folder's module, which has no files if the folder holds none. */
  readonly moduleAt: (folder: string) => Module = memoize((folder) => {
    if (this.repository.migrated.has(folder)) return this.#migratedModule(folder);
    const load: Loader = (test) =>
      this.#settle(this.#readConfiguration(folder, test), (file) => this.#dialects.ofFile(file, folder));
    return new Module(folder, load, this.#dialects.ofModule(folder));
  });

  /** There is no dialect to find out, so each file is parsed once. */
  #migratedModule(folder: string): Module {
    const files = this.#pathsIn(folder, "configuration").map((path) =>
      this.#files.getOrInsertComputed(path, () => parseMigrated(this.repository.disk.read(path), path)),
    );
    return new Module(folder, () => ({ files, failures: [] }), MIGRATED);
  }

  /** The modules whose files this run may change. A folder of variable files that feed none counts as one. */
  selectedModules(): Module[] {
    const folders = this.repository.selectedFolders.flatMap((folder) => {
      const variables = this.#pathsIn(folder, "variables");
      const { configuration } = this.repository.disk.list(folder);
      const viaUnits = [
        ...variables.flatMap((path) => this.units.foldersByVariableFile.get(path) ?? []),
        ...configuration.flatMap((path) => this.units.foldersByAddedFile.get(path) ?? []),
      ];
      return [
        ...(this.holdsModule(folder) ? [folder] : variables.flatMap((path) => this.#foldersFedBy(path))),
        ...viaUnits,
      ];
    });
    const modules = distinct(folders).map(this.moduleAt);
    // A file that they share through links gets its dialect from the first to read it.
    for (const module of modules) module.read();
    return modules;
  }

  /** Files that Terragrunt lays over a module elsewhere are no module where they stand. */
  holdsModule(folder: string): boolean {
    return this.#pathsIn(folder, "configuration").length > 0;
  }

  /** Its files are laid over a remote module, so the rest of it is out of sight. */
  isPartial(module: Module): boolean {
    return module.files.length > 0 && module.files.every(({ path }) => this.units.foldersByAddedFile.has(path));
  }

  /** More than one where modules share the file through links, or one variable file feeds several. */
  readonly modulesOf: (file: SourceFile) => readonly Module[] = memoize((file) => {
    // A link's target may have a name that no engine loads, such as `variables.import`.
    const own = roleOf(basename(file.path)) ? [dirname(file.path)] : [];
    const holders = new Set([...own, ...(this.#linkingFolders().get(file.path) ?? [])]);
    const { foldersByAddedFile, foldersByVariableFile } = this.units;
    const viaUnits = foldersByAddedFile.get(file.path) ?? foldersByVariableFile.get(file.path) ?? [];
    const folders = distinct([...[...holders].filter((folder) => this.holdsModule(folder)), ...viaUnits]);
    return (folders.length > 0 ? folders : this.#foldersFedBy(file.path)).map(this.moduleAt);
  });

  /** The module and those that share a configuration file with it, directly or through others. */
  sharersOf(module: Module): readonly Module[] {
    const known = this.#sharers.get(module);
    if (known) return known;
    const linked = new Set([module]);
    const files = new Set(module.files);
    for (const file of files) {
      for (const sharer of this.modulesOf(file).filter((each) => !linked.has(each))) {
        linked.add(sharer);
        for (const each of sharer.files) files.add(each);
      }
    }
    const sharers = [...linked];
    for (const sharer of sharers) this.#sharers.set(sharer, sharers);
    return sharers;
  }

  /** `terraform.tfvars`, `*.auto.tfvars` and named ones, in the module's folder or elsewhere. */
  readonly variableFilesOf: (module: Module) => VariableFiles = memoize((module) => {
    const own = this.#pathsIn(module.folder, "variables");
    const { byFile, byModule } = this.#distantVariableFiles();
    const hasCode = this.holdsModule(module.folder);
    const paths = distinct([
      ...(hasCode ? own : own.filter((path) => !byFile.get(path)?.length)),
      ...(byModule.get(module.folder) ?? []),
    ]);
    const usual = hasCode ? this.#dialects.ofValues(module.folder, module.dialect) : (this.#from ?? "0.12");
    const read = paths.map((path) => readFile(this.repository.disk, path, "variables"));
    const { files, failures } = this.#settle(read, ({ path, syntax }) => {
      // Terragrunt 0.18 ran no later engine.
      if (this.units.familyOf(path) && this.units.reading(path).every(({ own }) => own.isLegacy)) return "0.11";
      if (syntax !== "shared") return syntax === "modern" ? "0.12" : "0.11";
      return !hasCode && this.units.reading(path).length > 0 ? "0.12" : usual;
    });
    const derived = distinct(this.units.running(module.folder).flatMap(valuesGivenBy));
    const unseen = failures.map(({ file }) => file.path).filter((path) => this.repository.isExcluded(path));
    return { files, failures: failures.filter(({ file }) => !unseen.includes(file.path)), unseen, derived };
  });

  /** The module that a `module` block calls: a local one, or a remote one that `init` has fetched. */
  childOf(call: ModuleCall): Module | undefined {
    const folder = this.#childFolders(call.caller).get(call.declaration.address);
    const child = folder === undefined ? undefined : this.moduleAt(folder);
    return child && isWhole(child) ? child : undefined;
  }

  /** By the address of the call. */
  readonly #childFolders: (caller: Module) => ReadonlyMap<string, string> = memoize((caller) => {
    const { disk } = this.repository;
    const children = new Map<string, string>();
    for (const declaration of caller.ofKind("module")) {
      const source = literalText(caller.argument(declaration, "source")?.value);
      if (source === undefined) continue;
      const local = localFolder(disk, caller.folder, source);
      const version = literalText(caller.argument(declaration, "version")?.value);
      const folder = local ?? installationOf(disk, caller.folder, source, version)?.folder;
      if (folder === undefined) continue;
      children.set(declaration.address, folder);
      if (!local || this.isInstalled(caller))
        this.#remoteCalls.set(folder, [...(this.#remoteCalls.get(folder) ?? []), { caller, declaration }]);
    }
    return children;
  });

  /** A copy of a remote module, under `.terraform`. */
  isInstalled(module: Module): boolean {
    return isInstalledFolder(module.folder);
  }

  /** The `module` blocks in this repository that call the module. */
  callsTo(module: Module): readonly ModuleCall[] {
    if (this.isInstalled(module)) return this.#remoteCalls.get(module.folder) ?? [];
    return this.#possibleCallers().has(module.folder) && isWhole(module) ? this.#localCallsTo(module) : [];
  }

  readonly #localCallsTo: (module: Module) => readonly ModuleCall[] = memoize((module) =>
    [...(this.#possibleCallers().get(module.folder) ?? [])].flatMap(
      (folder) => this.#callsByChild(this.moduleAt(folder)).get(module.folder) ?? [],
    ),
  );

  readonly #callsByChild: (caller: Module) => ReadonlyMap<string | undefined, ModuleCall[]> = memoize((caller) =>
    Map.groupBy(
      caller.ofKind("module").map((declaration) => ({ caller, declaration })),
      ({ declaration }) => this.#childFolders(caller).get(declaration.address),
    ),
  );

  #readConfiguration(folder: string, test?: (text: string) => boolean): (Readings | ReadFailure)[] {
    const { disk } = this.repository;
    return this.#pathsIn(folder, "configuration")
      .filter((path) => test?.(disk.readIfPossible(path) ?? "") ?? true)
      .map((path) => readFile(disk, path, "configuration"));
  }

  /** The evidence on the file's dialect conflicts. */
  isDoubtful(file: SourceFile): boolean {
    return this.#doubtful.has(file);
  }

  /** Any text file, such as a pipeline, for findings and edits. */
  readonly plainFile: (path: string) => SourceFile | undefined = memoize((path) => {
    const text = this.repository.disk.readIfPossible(path);
    return text === undefined ? undefined : new SourceFile(this.repository.disk.realPath(path), "plain", "0.12", text);
  });

  #settle(read: readonly (Readings | ReadFailure)[], dialectOf: (file: Readings) => FileDialect): LoadedFiles {
    const files: SourceFile[] = [];
    const failures: ReadFailure[] = [];
    for (const readings of read) {
      if (!(readings instanceof Readings)) {
        failures.push(readings);
        continue;
      }
      let file = this.#files.get(readings.path);
      if (!file) {
        const dialect = dialectOf(readings);
        file = readings.as(dialect === "0.12" ? dialect : "0.11");
        this.#files.set(readings.path, file);
        if (dialect === "doubtful") this.#doubtful.add(file);
      }
      files.push(file);
    }
    return { files, failures };
  }

  #pathsIn(folder: string, role: "configuration" | "variables"): readonly string[] {
    const { disk } = this.repository;
    const { configuration, links } = disk.list(folder);
    const paths = role === "variables" ? this.repository.variableFilesIn(folder) : configuration;
    const own =
      links.length === 0
        ? paths
        : distinct(paths.map((path) => (links.includes(basename(path)) ? disk.realPath(path) : path)));
    return role === "variables" ? own : this.units.configurationOf(folder, own);
  }

  #foldersFedBy(path: string): string[] {
    const fed = this.#distantVariableFiles().byFile.get(path) ?? [];
    return fed.length > 0 ? fed : [dirname(path)];
  }

  readonly #possibleCallers: () => ReadonlyMap<string, ReadonlySet<string>> = once(() =>
    possibleCallers(this.repository),
  );

  readonly #distantVariableFiles: () => FedModules = once(() =>
    modulesFedIn(this.repository, this.units, (folder) => this.#possibleCallers().has(folder)),
  );

  readonly #linkingFolders: () => ReadonlyMap<string, readonly string[]> = once(() =>
    linkingFoldersIn(this.repository),
  );
}

/** For each file that links lead to, the folders that hold those links. */
const linkingFoldersIn = survey(({ disk, folders }) => {
  const links = folders.flatMap((folder) =>
    disk
      .list(folder)
      .links.filter(roleOf)
      .map((name) => join(folder, name)),
  );
  const byTarget = Map.groupBy(links, (link) => disk.realPath(link));
  return new Map([...byTarget].map(([target, paths]) => [target, paths.map(dirname)]));
});

function isWhole({ files, failures }: Module): boolean {
  return files.length > 0 && failures.length === 0;
}
