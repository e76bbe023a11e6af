/** A copy of a root module and of what it reads. It holds no link, so nothing written in it can reach the original. */
import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { FileChange } from "../../support/migration.ts";
import { isInside } from "../../support/paths.ts";
import type { Disk } from "../../workspace/disk.ts";
import type { Module } from "../../workspace/module.ts";
import { ancestorsOf } from "../../workspace/repository.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Version files would make a version manager start another engine in the copy. */
const LEFT_OUT = /^(?:\.git|\.terraform|\.terragrunt-cache|\.(?:terraform|opentofu)-version|\.tool-versions)$/;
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
  const paths = [...new Set([...local.map(({ folder }) => folder), ...wanted])];
  return paths.filter((path) => !paths.some((other) => other !== path && isInside(path, other)));
}

export class PrivateCopy {
  readonly folder: string;
  /** The original of `folder`. */
  readonly #base: string;
  readonly #disk: Disk;
  readonly #changes: ReadonlyMap<string, FileChange>;
  readonly #created: ReadonlyMap<string, readonly FileChange[]>;

  constructor(folder: string, paths: readonly string[], disk: Disk, changes: readonly FileChange[] = []) {
    this.folder = folder;
    this.#disk = disk;
    const ancestors = ancestorsOf(paths[0] as string);
    this.#base = ancestors.find((each) => paths.every((path) => isInside(path, each))) ?? (ancestors.at(-1) as string);
    this.#changes = new Map(changes.map((change) => [change.renamedFrom ?? change.path, change]));
    this.#created = Map.groupBy(
      changes.filter(({ status }) => status === "created"),
      ({ path }) => dirname(path),
    );
    for (const path of paths) this.add(path);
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
    if (!isInside(this.#disk.realPath(dirname(path)), this.folder)) throw new Error(`${path} is outside the copy.`);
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
      if (entered.some((folder) => isInside(folder, real)) || real === dirname(this.folder)) return;
      mkdirSync(target, { recursive: true });
      for (const name of readdirSync(real)) if (!LEFT_OUT.test(name)) this.add(join(path, name), [...entered, real]);
      for (const file of this.#created.get(real) ?? []) this.write(join(target, basename(file.path)), file.after);
    } else if (stat?.isFile() && !existsSync(target)) {
      const change = this.#changes.get(real);
      mkdirSync(dirname(target), { recursive: true });
      if (!change) copyFileSync(real, target, constants.COPYFILE_FICLONE);
      else if (change.status === "renamed") this.write(join(dirname(target), basename(change.path)), change.after);
      else if (change.status !== "deleted") this.write(target, change.after);
    }
  }
}
