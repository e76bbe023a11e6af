/** Which engine a module runs on today, as far as the files around it tell. */
import { join } from "node:path";
import { literalText } from "../../syntax/tree.ts";
import { requiredVersions } from "../../workspace/dialect.ts";
import type { Module } from "../../workspace/module.ts";
import { pinsBelow } from "../../workspace/releases.ts";
import type { Repository } from "../../workspace/repository.ts";
import { admitsAnyBetween, type Clause, parseConstraint } from "../../workspace/version-constraint.ts";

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
  return (
    admitsAnyBetween(versionClausesOf(module), [0], [0, 13]) &&
    !repository.disk.list(module.folder).files.includes(LOCK_FILE) &&
    currentEngine(module, repository) !== "opentofu"
  );
}

/** Terraform 1.6, where OpenTofu starts, changed the AWS client of the s3 backend. */
export type Era = "before 1.6" | "from 1.6" | "unknown";

export function eraOf(module: Module, repository: Repository): Era {
  if (isOn011(module)) return "before 1.6";
  const clauses = versionClausesOf(module);
  if (!admitsAnyBetween(clauses, [1, 6])) return "before 1.6";
  if (!admitsAnyBetween(clauses, [0], [1, 6]) || currentEngine(module, repository) === "opentofu") return "from 1.6";
  const path = repository.findUpwards(module.folder, ".terraform-version");
  const pin = (path && repository.disk.readIfPossible(path)) ?? "";
  return /^\W*\d/.test(pin) && pinsBelow(pin, "1.6") ? "before 1.6" : "unknown";
}

function versionClausesOf(module: Module): Clause[] {
  return requiredVersions(module.ofKind("terraform")).flatMap(
    ({ value }) => parseConstraint(literalText(value) ?? "") ?? [],
  );
}
