/** Turns accepted changes into new files, and drops those that do not hold up when the result is read back. */

import { basename } from "node:path";
import { type Edit, isTextEdit, span, type TextEdit } from "../edit/edits.ts";
import { distinct } from "../support/collections.ts";
import { type FileChange, UsageError } from "../support/migration.ts";
import { type FileRole, ParseError, SourceFile } from "../syntax/source-file.ts";
import { hasLegacyStyle } from "../workspace/dialect.ts";
import { roleOf } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import { Readings } from "../workspace/reading.ts";
import { FAULT_REMEDY, type Findings } from "./findings.ts";
import { type FinishedFile, finishFile } from "./finish-file.ts";
import type { Proposal } from "./proposals.ts";
import { ConflictError, Renderer } from "./render.ts";

export interface Assembly {
  readonly files: FileChange[];
  /** In the order of their transforms. */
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

/** One file's edits, and the changes that they are part of, in the order of their transforms. */
interface Work {
  readonly edits: Set<Edit>;
  readonly proposals: Proposal[];
}

export function assemble(accepted: readonly Proposal[], rules: AssemblyRules): Assembly {
  const proposals = inTransformOrder(accepted);
  const byFile = workByFile(proposals);
  const renderer = new Renderer((file) => [...(byFile.get(file)?.edits ?? [])].filter(isTextEdit));
  const dropped = new Set<Proposal>();
  const files: FileChange[] = [];
  const newPaths = new Set<string>();

  for (const [file, work] of byFile) {
    const edits = [...work.edits];
    const transforms = [...new Set(work.proposals.map(({ transform }) => transform.id))];
    const rename = edits.find((edit) => edit.kind === "rename");
    const newPath = typeof file === "string" ? file : rename?.path;
    const finished = tryToFinish(file, work, proposals, rules, () => {
      if (newPath !== undefined && newPaths.has(newPath))
        throw new Error(`two changes would both write ${basename(newPath)}`);
      if (typeof file === "string") return finishNewFile(file, edits, renderer);
      return finishFile(file, renderer.replacementsIn(file), (newPath && syntaxOf(newPath)) || file.role);
    });
    if (newPath !== undefined) newPaths.add(newPath);
    if (!finished) {
      const sharers = typeof file === "string" ? [] : rules.modulesOf(file);
      const modules = new Set([...sharers, ...work.proposals.map(({ module }) => module)]);
      for (const proposal of proposals) if (modules.has(proposal.module)) dropped.add(proposal);
      continue;
    }
    const { text: after, windows } = finished;
    if (typeof file === "string") {
      const mode = edits.some((edit) => edit.kind === "create" && edit.isExecutable) && { isExecutable: true };
      files.push({ path: file, status: "created", before: "", after, windows, transforms, ...mode });
      continue;
    }
    const repeatable = work.proposals.filter(({ isRepeatable }) => isRepeatable);
    // Only a later Terragrunt reads a .hcl file.
    const isSettled =
      repeatable.length === 0 ||
      rename?.path.endsWith(".hcl") ||
      rules.isMarked(file) ||
      showsItIsMigrated(file, finished.text);
    for (const proposal of isSettled ? [] : repeatable) {
      dropped.add(proposal);
      rules.findings.add("review", proposal.transform.id, proposal.at, {
        message:
          "This string is left as it is: nothing yet shows that its file is migrated, so a second run would escape it twice.",
        remedy: "Run tflift on the whole module.",
        cause: file,
      });
    }
    const { path, original: before } = file;
    if (rename)
      files.push({ path: rename.path, status: "renamed", before, after, windows, transforms, renamedFrom: path });
    else if (after.trim() === "" && before.trim() !== "")
      files.push({ path, status: "deleted", before, after: "", windows, transforms });
    else if (after !== before) files.push({ path, status: "modified", before, after, windows, transforms });
  }
  if (dropped.size > 0)
    return assemble(
      proposals.filter((proposal) => !dropped.has(proposal)),
      rules,
    );
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), applied: proposals };
}

/** There are far fewer transforms than changes, so grouping beats sorting. */
function inTransformOrder(proposals: readonly Proposal[]): readonly Proposal[] {
  const groups = [...Map.groupBy(proposals, ({ rank }) => rank)].sort(([a], [b]) => a - b);
  return groups.flatMap(([, group]) => group);
}

/** By the file, or by the path of one that is new. */
function workByFile(proposals: readonly Proposal[]): Map<SourceFile | string, Work> {
  const byFile = new Map<SourceFile | string, Work>();
  for (const proposal of proposals) {
    for (const edit of proposal.edits) {
      const file = edit.kind === "create" ? edit.path : edit.span.file;
      const work = byFile.get(file);
      if (work) {
        work.edits.add(edit);
        work.proposals.push(proposal);
      } else byFile.set(file, { edits: new Set([edit]), proposals: [proposal] });
    }
  }
  return byFile;
}

/** No later run can take this text for 0.11. */
function showsItIsMigrated({ path, role }: SourceFile, text: string): boolean {
  const readings = new Readings(path, role, text);
  return readings.syntax === "modern" && !hasLegacyStyle(readings.as("0.11"));
}

function syntaxOf(path: string): FileRole | undefined {
  return path.endsWith(".hcl") ? "settings" : roleOf(basename(path));
}

/** Changes that create the same file each add their text to it. */
function finishNewFile(path: string, edits: readonly Edit[], renderer: Renderer): FinishedFile {
  const creations = edits.filter((edit) => edit.kind === "create");
  const texts = creations.map(({ text, lineEnd }) =>
    typeof text === "string" ? text : renderer.textOf(text, lineEnd),
  );
  const text = distinct(texts).join("\n");
  const windows = [{ beforeStart: 0, beforeCount: 0, afterStart: 0, afterCount: text.split("\n").length }];
  const role = (!creations.some(({ isCopy }) => isCopy) && syntaxOf(path)) || "plain";
  const file = new SourceFile(path, role, "0.12", text);
  return { ...finishFile(file, [{ start: 0, end: text.length, text }]), windows };
}

function tryToFinish(
  file: SourceFile | string,
  work: Work,
  proposals: readonly Proposal[],
  rules: AssemblyRules,
  finish: () => FinishedFile,
): FinishedFile | undefined {
  const isNew = typeof file === "string";
  let at = isNew ? (work.proposals[0] as Proposal).at : span(file, 0, 0);
  let reason: string;
  try {
    const finished = finish();
    if (finished.rejection === undefined || !(isNew || rules.mustBeModern(file))) return finished;
    throw finished.rejection;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (error instanceof ParseError) {
      reason = `later engines could not read its result: ${error.message}`;
      if (!isNew) at = span(file, error.offset, error.offset);
    } else if (error instanceof ConflictError) {
      const claimants = proposals.filter(({ edits }) => edits.some((edit) => error.edits.includes(edit as TextEdit)));
      reason = `${claimants.map(({ transform }) => transform.id).join(" and ")} claim the same text`;
      at = error.edits[0]?.span ?? at;
    } else reason = String(error);
  }
  rules.findings.add("error", "engine", at, {
    message: `tflift could not ${isNew ? `write ${basename(file)}` : "migrate this file"}, so its module is untouched: ${reason}`,
    remedy: FAULT_REMEDY,
  });
  return undefined;
}
