/** Which engine a module runs on today, as far as the files around it tell. */
import { join } from "node:path";
import { literalText } from "../../syntax/tree.ts";
import { requiredVersions } from "../../workspace/dialect.ts";
import type { Module } from "../../workspace/module.ts";
import type { Repository } from "../../workspace/repository.ts";
import { admitsAnyBetween, parseConstraint } from "../../workspace/version-constraint.ts";

export const LOCK_FILE = ".terraform.lock.hcl";

export function currentEngine({ folder, files }: Module, repository: Repository): "terraform" | "opentofu" | undefined {
  const lock = repository.disk.readIfPossible(join(folder, LOCK_FILE)) ?? "";
  const isOpenTofu =
    lock.includes('"registry.opentofu.org/') ||
    files.some(({ path }) => /\.tofu(?:\.json)?$/.test(path)) ||
    repository.findUpwards(folder, ".opentofu-version");
  if (isOpenTofu) return "opentofu";
  const isTerraform = lock.includes('"registry.terraform.io/') || repository.findUpwards(folder, ".terraform-version");
  return isTerraform ? "terraform" : undefined;
}

export function isOn011({ files }: Module): boolean {
  return files.some(({ reading }) => reading === "0.11");
}

/** It may last have been applied with 0.11 or 0.12, whose states name a provider with no namespace. */
export function mayPredate013(module: Module, repository: Repository): boolean {
  if (isOn011(module)) return true;
  const clauses = requiredVersions(module.ofKind("terraform")).flatMap(
    ({ value }) => parseConstraint(literalText(value) ?? "") ?? [],
  );
  return (
    admitsAnyBetween(clauses, [0], [0, 13]) &&
    !repository.disk.list(module.folder).files.includes(LOCK_FILE) &&
    currentEngine(module, repository) !== "opentofu"
  );
}
