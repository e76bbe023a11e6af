/** Facts about the installed package. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packageRoot } from "./package-root.ts";

export function packageVersion(): string {
  return JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
}

/** A transform's section in the manual that ships with the package. */
export function docsUrl(transform: string): string {
  return `${pathToFileURL(join(packageRoot, "docs", "transforms.md")).href}#${transform}`;
}
