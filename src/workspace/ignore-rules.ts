import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { memoize } from "../support/memoize.ts";
import { below, isInside } from "../support/paths.ts";
import { type Disk, pathIn } from "./disk.ts";
import { cacheByFile } from "./file-cache.ts";

/** Copies that engines and package managers make. They are never the user's code. */
const GENERATED_FOLDERS: ReadonlySet<string> = new Set([".git", ".terraform", ".terragrunt-cache", "node_modules"]);

interface Layer {
  readonly folder: string;
  readonly rules: Ignore;
}

/** Each remembers its answers, which an editor's next run asks for again. */
const rulesIn = cacheByFile((text) => ignore({ ignorecase: false, allowRelativePaths: true }).add(text));

/** The .gitignore files from a root downwards, and the user's own excludes. */
export class IgnoreRules {
  readonly #disk: Disk;
  readonly #root: string;
  readonly #excludes: Ignore | undefined;
  readonly #layers = new Map<string, readonly Layer[]>();

  constructor(disk: Disk, root: string, excludes: readonly string[]) {
    this.#disk = disk;
    this.#root = root;
    this.#excludes = excludes.length > 0 ? ignore({ ignorecase: false }).add(excludes) : undefined;
  }

  isExcluded(path: string): boolean {
    return (
      path !== this.#root && isInside(path, this.#root) && (this.#excludes?.ignores(below(this.#root, path)) ?? false)
    );
  }

  ignores(path: string, isFolder: boolean): boolean {
    return isFolder ? this.#ignoresFolder(path) : this.#ignores(path, false);
  }

  readonly #ignoresFolder: (path: string) => boolean = memoize((path) => this.#ignores(path, true));

  #ignores(path: string, isFolder: boolean): boolean {
    if (path === this.#root || !isInside(path, this.#root)) return false;
    const folder = dirname(path);
    return this.#ignoresFolder(folder) || this.ignoresEntry(folder, below(folder, path), isFolder);
  }

  /** Looks only at the last step of the path, as a walk needs. */
  ignoresEntry(folder: string, name: string, isFolder: boolean): boolean {
    if (isFolder && GENERATED_FOLDERS.has(name)) return true;
    const path = pathIn(folder, name);
    for (const layer of this.#layersAt(folder)) {
      const { ignored, unignored } = layer.rules.test(below(layer.folder, path) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** Innermost first. */
  #layersAt(folder: string): readonly Layer[] {
    let layers = this.#layers.get(folder);
    if (!layers) {
      layers = folder === this.#root ? this.#layerFrom(folder, ".git/info/exclude") : this.#layersAt(dirname(folder));
      if (this.#disk.list(folder).files.includes(".gitignore"))
        layers = [...this.#layerFrom(folder, ".gitignore"), ...layers];
      this.#layers.set(folder, layers);
    }
    return layers;
  }

  /** Unlike code, these files may have comments in any encoding. */
  #layerFrom(folder: string, name: string): Layer[] {
    const path = join(folder, name);
    const text = this.#disk.isFile(path) ? readFileSync(path, "utf8") : "";
    return /^[^#\s]/m.test(text) ? [{ folder, rules: rulesIn(text, path) }] : [];
  }
}
