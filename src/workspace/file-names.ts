import type { FileRole } from "../syntax/source-file.ts";

/** What an engine takes a file for, by its name. Engines pass over editors' backup and hidden files. */
export function roleOf(name: string): Extract<FileRole, "configuration" | "variables"> | undefined {
  // The oldest Terragrunt kept its settings in `.terragrunt`, in the syntax of a variable file.
  if (/\.tfvars(?:\.json)?$|^\.terragrunt$/.test(name)) return "variables";
  return /^[^.].*\.(?:tf|tofu)(?:\.json)?$/s.test(name) ? "configuration" : undefined;
}

export function isOverrideFile(path: string): boolean {
  return /(?:^|[\\/_])override\.(?:tf|tofu)(?:\.json)?$/.test(path);
}

/** Engines load these without `-var-file`: `terraform.tfvars` first, then the others by name. */
export function isAutoLoaded(path: string): boolean {
  return /(?:(?:^|[\\/])terraform|\.auto)\.tfvars(?:\.json)?$/.test(path);
}
