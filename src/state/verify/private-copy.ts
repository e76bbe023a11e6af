/** A copy of a root module and of what it reads. It holds no link, so nothing written in it can reach the original. */
import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { FileChange } from "../../support/migration.ts";
import { isInside, realPath } from "../../support/paths.ts";
import type { Disk } from "../../workspace/disk.ts";
import type { Module } from "../../workspace/module.ts";
import { commonFolder, type Repository } from "../../workspace/repository.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Version files would make a version manager start another engine in the copy. */
const LEFT_OUT = /^(?:\.git|\.terraform|\.terragrunt-cache|\.(?:terraform|opentofu)-version|\.tool-versions)$/;
export const SCRATCH_PREFIX = "tflift-verify-";
const UPWARD_PATH = /(?:\.\.\/)+[^"$%\n]*/g;

/** The modules' folders, and the files and folders that their text names with `../`. */
export function neededPaths(root: Module, modules: readonly Module[], workspace: Workspace): string[] {
  const { disk, root: top } = workspace.repository;
  const local = modules.filter((module) => !workspace.isInstalled(module));
  const mentions = local.flatMap((module) =>
    [...module.files, ...workspace.variableFilesOf(module).files].flatMap(({ original }) =>
      [...original.matchAll(UPWARD_PATH)].flatMap(([path]) => [
        resolve(module.folder, path),
        resolve(root.folder, path),
      ]),
    ),
  );
  // The rest of a path may be computed, so it stands for its folder. Above the repository that could be a home folder.
  const found = mentions.flatMap((path) => [path, dirname(path)].find((each) => disk.exists(each)) ?? []);
  const wanted = found.filter((path) => isInside(path, top) || !isInside(root.folder, path));
  const variableFiles = workspace.variableFilesOf(root).files.map(({ path }) => path);
  const paths = [...new Set([...local.map(({ folder }) => folder), ...variableFiles, ...wanted])];
  return paths.filter((path) => !paths.some((other) => other !== path && isInside(path, other)));
}

export class PrivateCopy {
  readonly folder: string;
  /** The original of `folder`. */
  readonly #base: string;
  readonly #disk: Disk;
  readonly #changes: ReadonlyMap<string, FileChange>;

  constructor(
    folder: string,
    paths: readonly string[],
    { disk, root }: Repository,
    changes: readonly FileChange[] = [],
  ) {
    this.folder = folder;
    this.#disk = disk;
    this.#base = commonFolder([root, ...paths]);
    this.#changes = new Map(changes.map((change) => [change.renamedFrom ?? change.path, change]));
    for (const path of paths) this.add(path);
    for (const { path, status, after } of changes)
      if (status === "created" && paths.some((each) => isInside(path, each))) this.write(this.pathOf(path), after);
  }

  pathOf(original: string): string {
    return join(this.folder, relative(this.#base, original));
  }

  /** States hold absolute paths, which would look like changes anywhere else. */
  relocate(json: string): string {
    const quoted = (path: string): string => JSON.stringify(path).slice(1, -1);
    if (dirname(this.#base) === this.#base) return json;
    const base = quoted(this.#base).replace(/[^\w/]/g, "\\$&");
    return json.replace(new RegExp(`(?<![\\w.-])${base}(?![\\w.-])`, "g"), () => quoted(this.folder));
  }

  restore(text: string): string {
    return text.replaceAll(this.folder, () => this.#base);
  }

  /** An engine makes links of its own, for a module with an absolute source. */
  write(path: string, text: string): void {
    if (!isInside(realPath(dirname(path)), this.folder)) throw new Error(`${path} is outside the copy.`);
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    writeFileSync(path, text);
  }

  add(path: string, entered: readonly string[] = []): void {
    const real = this.#disk.realPath(path);
    const stat = this.#disk.stat(real);
    const target = this.pathOf(path);
    if (stat?.isDirectory()) {
      // A link to a folder above itself would never end, and the temporary folder may lie within the original.
      if (
        entered.some((folder) => isInside(folder, real)) ||
        real === this.folder ||
        basename(real).startsWith(SCRATCH_PREFIX)
      )
        return;
      mkdirSync(target, { recursive: true });
      for (const name of readdirSync(real)) if (!LEFT_OUT.test(name)) this.add(join(path, name), [...entered, real]);
    } else if (stat?.isFile() && !existsSync(target)) {
      const change = this.#changes.get(real);
      mkdirSync(dirname(target), { recursive: true });
      if (!change) copyFileSync(real, target, constants.COPYFILE_FICLONE);
      else if (change.status === "renamed") this.write(join(dirname(target), basename(change.path)), change.after);
      else if (change.status !== "deleted") this.write(target, change.after);
    }
  }
}
