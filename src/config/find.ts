import { existsSync } from "node:fs";
import { join } from "node:path";
import { isGitRoot, realPath } from "../support/paths.ts";
import { ancestorsOf } from "../workspace/repository.ts";

export const CONFIG_NAME = ".tflift.json";

/** The nearest config file at or above a path, within its git repository. The path need not exist. */
export function findConfig(path: string): string | undefined {
  for (const folder of ancestorsOf(realPath(path))) {
    if (existsSync(join(folder, CONFIG_NAME))) return join(folder, CONFIG_NAME);
    if (isGitRoot(folder)) break;
  }
  return undefined;
}
