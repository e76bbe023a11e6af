/** Turns accepted changes into new files, and drops those that do not hold up when the result is read back. */
import { flatMap, groupBy } from "../collections.ts";
import type { FileChange } from "../migration.ts";
import { ParseError, type SourceFile } from "../syntax/source-file.ts";
import { hasLegacyStyle } from "../workspace/dialect.ts";
import type { Module } from "../workspace/module.ts";
import { Readings } from "../workspace/reading.ts";
import { type Edit, isTextEdit, span, type TextEdit } from "./edits.ts";
import { FAULT_REMEDY, type Findings } from "./findings.ts";
import { type FinishedFile, finishFile } from "./finish-file.ts";
import type { Proposal } from "./proposals.ts";
import { ConflictError, Renderer } from "./render.ts";

export interface Assembly {
  readonly files: FileChange[];
  readonly applied: readonly Proposal[];
}

export interface AssemblyRules {
  readonly findings: Findings;
  /** The modules that stay untouched if this file cannot be written. */
  modulesOf(file: SourceFile): readonly Module[];
  /** Nothing was held back in this file, so nothing of 0.11 may be left in it. */
  mustBeModern(file: SourceFile): boolean;
  /** Its module's `required_version` keeps 0.11 out, given these changes. */
  isMarked(file: SourceFile): boolean;
}

/** An edit, and the change that it is part of. */
interface Touch {
  readonly proposal: Proposal;
  readonly edit: Edit;
}

export function assemble(proposals: readonly Proposal[], rules: AssemblyRules): Assembly {
  const byFile = touchesByFile(proposals);
  const renderer = new Renderer((file) => [...new Set(byFile.get(file)?.map(({ edit }) => edit))].filter(isTextEdit));
  const dropped = new Set<Proposal>();
  const files: FileChange[] = [];

  for (const [file, group] of byFile) {
    const transforms = [...new Set(group.map(({ proposal }) => proposal.transform.id))];
    if (typeof file === "string") {
      const after = [...new Set(group.map(({ edit }) => (edit.kind === "create" ? edit.text : "")))].join("\n");
      const windows = [{ beforeStart: 0, beforeCount: 0, afterStart: 0, afterCount: after.split("\n").length }];
      files.push({ path: file, status: "created", before: "", after, windows, transforms });
      continue;
    }
    const finished = tryToFinish(file, renderer, proposals, rules);
    if (!finished) {
      const modules = new Set([...rules.modulesOf(file), ...group.map(({ proposal }) => proposal.module)]);
      for (const proposal of proposals) if (modules.has(proposal.module)) dropped.add(proposal);
      continue;
    }
    const repeatable = group.filter(({ proposal }) => proposal.isRepeatable);
    const isSettled = repeatable.length === 0 || rules.isMarked(file) || showsItIsMigrated(file, finished.text);
    for (const { proposal } of isSettled ? [] : repeatable) {
      dropped.add(proposal);
      rules.findings.add("review", proposal.transform.id, proposal.at, {
        message:
          "This string is left as it is: nothing yet shows that its file is migrated, so a second run would escape it twice.",
        remedy: "Run tflift on the whole module.",
        cause: file,
      });
    }
    const change = { before: file.original, after: finished.text, windows: finished.windows, transforms };
    const rename = group.find(({ edit }) => edit.kind === "rename")?.edit;
    if (rename?.kind === "rename")
      files.push({ ...change, path: rename.path, status: "renamed", renamedFrom: file.path });
    else if (finished.text.trim() === "" && file.original.trim() !== "")
      files.push({ ...change, after: "", path: file.path, status: "deleted" });
    else if (finished.text !== file.original) files.push({ ...change, path: file.path, status: "modified" });
  }
  if (dropped.size > 0)
    return assemble(
      proposals.filter((proposal) => !dropped.has(proposal)),
      rules,
    );
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), applied: proposals };
}

/** By the file, or by the path of one that is new. Each file's edits are in the order of their transforms. */
function touchesByFile(proposals: readonly Proposal[]): Map<SourceFile | string, Touch[]> {
  const touches = flatMap(proposals, (proposal) => proposal.edits.map((edit) => ({ proposal, edit })));
  const byFile = groupBy(touches, ({ edit }) => (edit.kind === "create" ? edit.path : edit.span.file));
  for (const group of byFile.values()) group.sort((a, b) => a.proposal.rank - b.proposal.rank);
  return byFile;
}

/** No later run can take this text for 0.11. */
function showsItIsMigrated({ path, role }: SourceFile, text: string): boolean {
  const readings = new Readings(path, role, text);
  return readings.syntax === "modern" && !hasLegacyStyle(readings.as("0.11"));
}

function tryToFinish(
  file: SourceFile,
  renderer: Renderer,
  proposals: readonly Proposal[],
  rules: AssemblyRules,
): FinishedFile | undefined {
  let at = span(file, 0, 0);
  let reason: string;
  try {
    const finished = finishFile(file, renderer.replacementsIn(file));
    if (finished.rejection === undefined || !rules.mustBeModern(file)) return finished;
    throw finished.rejection;
  } catch (error) {
    if (error instanceof ParseError) {
      reason = `later engines could not read its result: ${error.message}`;
      at = span(file, error.offset, error.offset);
    } else if (error instanceof ConflictError) {
      const claimants = proposals.filter(({ edits }) => edits.some((edit) => error.edits.includes(edit as TextEdit)));
      reason = `${claimants
        .sort((a, b) => a.rank - b.rank)
        .map(({ transform }) => transform.id)
        .join(" and ")} claim the same text`;
      at = error.edits[0]?.span ?? at;
    } else reason = String(error);
  }
  rules.findings.add("error", "engine", at, {
    message: `tflift could not migrate this file, so its module is untouched: ${reason}`,
    remedy: FAULT_REMEDY,
  });
  return undefined;
}
