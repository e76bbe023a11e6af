/** The findings that the engine itself makes about a run. */
import { dirname, relative } from "node:path";
import { span } from "../edit/edits.ts";
import type { Transform } from "../edit/transform.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Module } from "../workspace/module.ts";
import type { Repository } from "../workspace/repository.ts";
import { FAULT_REMEDY, type Findings } from "./findings.ts";
import type { Permissions } from "./permissions.ts";
import type { Proposal } from "./proposals.ts";
import { suppressionsIn } from "./suppressions.ts";

const PRIVATE_FAILURE = "This is not valid Terraform syntax in UTF-8. git ignores the file, so its text is not shown.";

export function reportFrozen(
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
  const fault = permissions.faults.get(module.folder);
  if (fault) {
    const message = `tflift could not migrate this module, so it is untouched: ${fault.message}`;
    findings.add("error", "engine", fault.at, { message, remedy: FAULT_REMEDY });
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
