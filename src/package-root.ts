import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** This file is in src/, and the bundle's chunks are in dist/: one level below the root either way. */
export const packageRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));
