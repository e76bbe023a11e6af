/** The findings that the engine itself makes about a run. */
import { dirname, relative } from "node:path";
import { span } from "../edit/edits.ts";
import type { Transform } from "../edit/transform.ts";
import { relativePath } from "../support/paths.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Module } from "../workspace/module.ts";
import type { Repository } from "../workspace/repository.ts";
import { commonFolder } from "../workspace/repository.ts";
import { headOf, obstacleTo } from "../workspace/terragrunt/family.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { FAULT_REMEDY, type Findings } from "./findings.ts";
import type { Permissions } from "./permissions.ts";
import type { Proposal } from "./proposals.ts";
import { suppressionsIn } from "./suppressions.ts";

const PRIVATE_FAILURE = "This is not valid Terraform syntax in UTF-8. git ignores the file, so its text is not shown.";

export function reportUntouched(
  module: Module,
  repository: Repository,
  permissions: Permissions,
  findings: Findings,
): void {
  for (const { file, offset, message } of permissions.failuresOf(module)) {
    findings.add("error", "syntax", span(file, offset, offset), {
      // The parser's messages quote what it found.
      message: repository.isPrivate(file.path) && file.original !== "" ? PRIVATE_FAILURE : message,
      remedy: "Correct the file and run again. Until then its module stays untouched.",
    });
  }
  const fault = permissions.found.faults.get(module.folder);
  if (fault) {
    const message = `tflift could not migrate this module, so it is untouched: ${fault.message}`;
    findings.add("error", "engine", fault.at, { message, remedy: FAULT_REMEDY });
  }
  for (const { at, meaning } of permissions.found.questions.get(module.folder) ?? []) {
    findings.add("review", "dialect", at, {
      message: `This file shows signs of both 0.11 and 0.12, and they read this differently, so its module stays as it is. ${meaning}`,
      remedy:
        "Run again on this module's folder, with --from 0.11 if its state was last applied with 0.11, and otherwise with --from 0.12.",
    });
  }
  for (const { transform, at, advice } of permissions.blockersIn(module))
    findings.add("review", transform.id, at, advice);

  const blocker = permissions.blockedModuleOf(module);
  const file = module.files.find(({ path }) => dirname(path) === module.folder) ?? module.files[0];
  if (!blocker || blocker === module || !file) return;
  findings.add("review", "engine", span(file, 0, 0), {
    message: `This module shares files through links with ${relative(module.folder, blocker.folder)}, which stays on 0.11, so it stays untouched too.`,
    remedy: "Resolve that module's findings, and run again.",
    cause: module,
  });
}

export function checkSuppressions(file: SourceFile, all: readonly Transform[], findings: Findings): void {
  for (const { comment, transforms } of suppressionsIn(file)) {
    const unknown = transforms.find((id) => id !== "dialect" && !all.some((transform) => transform.id === id));
    if (unknown === undefined) continue;
    findings.add("review", "engine", comment, {
      message: `There is no transform named "${unknown}", so this comment does not turn it off.`,
      remedy: "Write `# tflift-ignore ID: reason`, with an ID that `tflift explain` lists.",
    });
  }
}

export function noteAssumedDialect(applied: readonly Proposal[], findings: Findings): void {
  const first = applied.find(({ module }) => module.dialect.isAssumed);
  if (!first) return;
  findings.add("note", "dialect", first.at, {
    message: "Nothing says which version this module runs on, so it is read as 0.11, as is every other such module.",
    remedy: "If it already runs on 0.12 or later, run with --from 0.12.",
  });
}

/** Says why Terragrunt's files within the given paths stay as they are. */
export function reportUnconverted(
  { units, repository }: Workspace,
  permissions: Permissions,
  findings: Findings,
): void {
  for (const family of permissions.isEnabled("terragrunt") ? units.families : []) {
    const isConcerned = (path: string): boolean => repository.isGiven(path) && !repository.isExcluded(path);
    const given =
      family.files.find(({ file }) => isConcerned(file.path)) ??
      family.units.find(({ moduleFolder }) => moduleFolder !== undefined && isConcerned(moduleFolder))?.own;
    if (!given || permissions.mayConvert(family)) continue;
    const { length } = family.files;
    const outcome = length > 1 ? `the ${length} Terragrunt files that go together stay` : "this Terragrunt file stays";
    const obstacle = obstacleTo(family, repository);
    const fixed = permissions.fixedFileOf(family)?.path;
    if (obstacle) {
      findings.add("review", "terragrunt", obstacle.at, {
        message: `${obstacle.message}, so ${outcome} on 0.18.`,
        remedy: `${obstacle.remedy}, and run again.`,
      });
    } else if (fixed !== undefined) {
      const folders = family.units.flatMap(({ folder, moduleFolder, parent }) => [
        dirname(parent?.file.path ?? fixed),
        moduleFolder ?? folder,
        folder,
      ]);
      findings.add("review", "terragrunt", headOf(given), {
        message: `This run may not change ${relativePath(repository.root, fixed)}, so ${outcome} on 0.18.`,
        remedy: repository.isGiven(fixed)
          ? "Resolve the findings of its module, or stop ignoring it, and run again."
          : `From the repository's root: tflift --write --from 0.11 ${relativePath(repository.root, commonFolder(folders))}`,
      });
    }
  }
}
