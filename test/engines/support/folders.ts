import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export { inScratchFolder, writeTree } from "../../support/scratch.ts";

/** The text of a module's configuration files, joined. */
export function configurationText(folder: string, { recursive = false } = {}): string {
  return readdirSync(folder, { recursive, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /\.(?:tf|tofu)(?:\.json)?$/.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
}
