/** Facts about the installed package. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/** A package can resolve its own name, from the sources and from the bundle alike. */
export const packageRoot: string = dirname(createRequire(import.meta.url).resolve("tflift/package.json"));

export function packageVersion(): string {
  return JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
}

/** A transform's section in the manual that ships with the package. */
export function docsUrl(transform: string): string {
  return `${pathToFileURL(join(packageRoot, "docs", "transforms.md")).href}#${transform}`;
}
