import type { Transform } from "../../src/edit/transform.ts";
import terragrunt from "./terragrunt.ts";

/** Terragrunt's own files. */
export const terragruntFiles: readonly Transform[] = [terragrunt];
