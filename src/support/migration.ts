/** What a migration takes and gives. Every path in a result is absolute. */

export const TARGETS = ["0.12", "terraform", "opentofu"] as const;
export type Target = (typeof TARGETS)[number];

/** "0.12" stands for anything later too. */
export const DIALECTS = ["0.11", "0.12"] as const;
export type Dialect = (typeof DIALECTS)[number];

export interface MigrateOptions {
  /** Folders, files or globs that may change. The rest of the repository is only read. Default: `cwd`. */
  readonly paths?: readonly string[];
  readonly cwd?: string;
  /** The repository's root where there is no git. Default: the given folder. */
  readonly root?: string;
  readonly to?: Target;
  /** How to read files that both dialects accept. */
  readonly from?: Dialect;
  /** `from` is a config file's, so signs of a later engine outrank it even in a module that `paths` names. */
  readonly isFromDefault?: boolean;
  /** Also moves providers to a later major: `latest`, or `NAME@MAJOR` for each. */
  readonly providers?: string | readonly string[];
  readonly only?: readonly string[];
  readonly skip?: readonly string[];
  readonly with?: readonly string[];
  /** Lets `only` and `skip` drop required transforms too. Such a result is for reading, never for writing. */
  readonly narrow?: boolean;
  /** Files that hold the output of `providers schema -json`. */
  readonly schemas?: readonly string[];
  /** Patterns in .gitignore syntax, relative to the repository's root. */
  readonly exclude?: readonly string[];
  /** Unsaved text by absolute path. It overlays the disk, and the file need not exist. */
  readonly buffers?: ReadonlyMap<string, string>;
  /** Makes only these changes, and those that keep the meaning of the files that they edit. */
  readonly select?: (change: Change) => boolean;
  /** Runs that get the same watcher share what they have read from the disk. Give a new one once any of that changes. */
  readonly watcher?: Watcher;
  readonly onProgress?: (modulesDone: number, modules: number) => void;
}

export interface Watcher {
  /** Called before a run first looks at a path, which need not exist, or lists a folder. */
  watch(path: string, isListed: boolean): void;
}

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

/** `note`: done, and worth knowing. `review`: a person must decide. `error`: not read, so not migrated. */
export type Severity = "note" | "review" | "error";

export interface Finding extends Location {
  readonly severity: Severity;
  readonly transform: string;
  readonly message: string;
  readonly remedy: string;
  /** The source line that the finding starts on. */
  readonly excerpt: string;
}

/** A group of edits that is applied whole or not at all. */
export interface Change extends Location {
  readonly transform: string;
  /** Every file that it edits. */
  readonly paths: readonly string[];
  /** What the code gave on 0.11, where a later engine would give something else. */
  readonly meaning?: string;
}

/** Lines that were replaced, counted from 0. */
export interface LineWindow {
  readonly beforeStart: number;
  readonly beforeCount: number;
  readonly afterStart: number;
  readonly afterCount: number;
}

export interface FileChange {
  /** With symbolic links resolved. For a renamed file, the new name. */
  readonly path: string;
  readonly status: "modified" | "created" | "deleted" | "renamed";
  readonly renamedFrom?: string;
  /** For a created file: a copy of a script. */
  readonly isExecutable?: boolean;
  /** Empty for a created file. */
  readonly before: string;
  /** Empty for a deleted file. */
  readonly after: string;
  /** In order and disjoint. Outside them the lines of both texts pair up one to one, though a pair may differ. */
  readonly windows: readonly LineWindow[];
  readonly transforms: readonly string[];
}

export interface StateStep {
  /** The root module's folder. */
  readonly root: string;
  /** `before`: with 0.11, on the old code. `after`: with the target, on the new code. */
  readonly when: "before" | "after";
  readonly args: readonly string[];
}

export interface Migration {
  /** The git root, else the given folder. */
  readonly root: string;
  /** The folder of every module and Terragrunt unit within the given paths. */
  readonly modules: readonly string[];
  readonly files: readonly FileChange[];
  /** Worked out when first read. */
  readonly changes: readonly Change[];
  readonly changeCount: number;
  /** Changes that were left out because they reach a file that this run may not edit. */
  readonly withheld: readonly Change[];
  /** The folders of modules that were given only in part and keep something of 0.11. They get no version requirements. */
  readonly unfinished: readonly string[];
  readonly findings: readonly Finding[];
  readonly stateSteps: readonly StateStep[];
}

/** The options or paths make no sense. The message is for the user. */
export class UsageError extends Error {}
