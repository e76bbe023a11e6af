import type { Transform } from "../../src/edit/index.ts";
import terragrunt from "./terragrunt.ts";

/** Terragrunt's own files. */
export const terragruntFiles: readonly Transform[] = [terragrunt];
