/** Decides which of the proposed changes are made, and says why the others are not. */
import { basename, relative } from "node:path";
import type { Analysis } from "../decisions/analysis.ts";
import { type Span, span } from "../edit/edits.ts";
import { addToGroup } from "../support/collections.ts";
import { relativePath } from "../support/paths.ts";
import type { Node } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entryAround } from "../syntax/tree.ts";
import type { Module } from "../workspace/module.ts";
import type { Findings } from "./findings.ts";
import type { Question } from "./found-blockers.ts";
import type { Permissions } from "./permissions.ts";
import type { Proposal } from "./proposals.ts";
import { SpanSet } from "./span-set.ts";
import { isIgnoredFile, isSuppressed } from "./suppressions.ts";

export class Triage {
  readonly accepted: Proposal[] = [];
  /** Those that reach both a file that may change and one that may not. */
  readonly withheld: Proposal[] = [];
  /** Modules that keep something of 0.11. */
  readonly incomplete = new Set<Module>();
  /** What only the user can say about a module's dialect, by its folder. */
  readonly questions = new Map<string, Question[]>();
  readonly #analysis: Analysis;
  readonly #permissions: Permissions;
  readonly #findings: Findings;

  constructor(analysis: Analysis, permissions: Permissions, findings: Findings) {
    this.#analysis = analysis;
    this.#permissions = permissions;
    this.#findings = findings;
  }

  /** `concernsGiven`: they bear on the given files even if they edit only others, as a module's requirements do. */
  admit(proposals: readonly Proposal[], concernsGiven = false): void {
    if (proposals.length === 0) return;
    const wanted = proposals.filter((proposal) => !this.#isSuppressed(proposal));
    const doubted = wanted.filter(({ meaning, at }) => meaning && this.#analysis.workspace.isDoubtful(at.file));
    const leftAlone = new SpanSet(doubted.map(({ at }) => ("kind" in at && entryAround(at as Node)) || at));
    for (const proposal of doubted) this.#askForDialect(proposal);
    for (const proposal of wanted) {
      let allowed = 0;
      for (const edit of proposal.edits) if (this.#permissions.allows(edit)) allowed++;
      const isLeftAlone = doubted.length > 0 && leftAlone.covers(proposal.at);
      if (allowed === proposal.edits.length && !isLeftAlone) {
        this.accepted.push(proposal);
        continue;
      }
      if (proposal.transform.kind === "required") this.#leaveIncomplete(proposal);
      if (isLeftAlone) continue;
      if (allowed > 0 || concernsGiven) this.withheld.push(proposal);
      if (proposal.transform.kind === "required") this.#explainRefusal(proposal, allowed > 0);
    }
  }

  #isSuppressed({ transform, at, edits }: Proposal): boolean {
    if (isSuppressedByComment(transform.id, at)) return true;
    for (const edit of edits)
      if (edit.kind !== "create" && edit.span !== at && isSuppressedByComment(transform.id, edit.span)) return true;
    return false;
  }

  #leaveIncomplete({ module, at }: Proposal): void {
    this.incomplete.add(module);
    if (at.file.role !== "plain")
      for (const sharer of this.#analysis.workspace.modulesOf(at.file)) this.incomplete.add(sharer);
  }

  #askForDialect({ at, meaning }: Proposal): void {
    if (!this.#permissions.mayEdit(at.file) || isSuppressed("dialect", at)) return;
    for (const { folder } of this.#analysis.workspace.modulesOf(at.file))
      addToGroup(this.questions, folder, { at, meaning });
  }

  /** A file outside the given paths is simply not this run's business, unless a change is split across that edge. */
  #explainRefusal({ transform, module, at, edits }: Proposal, isSplit: boolean): void {
    const { repository } = this.#analysis.workspace;
    const refused = edits.find((edit) => !this.#permissions.allows(edit));
    if (!refused || refused.kind === "create") return;
    if (refused.kind === "rename" && this.#permissions.mayEdit(refused.span.file)) {
      const taken = relative(repository.root, refused.path);
      this.#findings.add("review", transform.id, at, {
        message: `${basename(refused.span.file.path)} has to become ${taken}, which already exists, so it stays as it is.`,
        remedy: `Move ${taken} away and run again, then merge the two.`,
      });
      return;
    }
    const { file } = refused.span;
    const name = relative(repository.root, file.path);
    if (isSplit) {
      this.#findings.add("review", transform.id, at, {
        message: `This change also has to edit ${name}, which this run may not change, so it is left out. Later engines reject the code until it is made.`,
        remedy: `Run tflift on ${name} and this file together.`,
        cause: `${at.file.path}\0${file.path}`,
      });
    } else if (repository.isGiven(module.folder) && !repository.isGiven(file.path) && module.files.includes(file)) {
      this.#findings.add("review", "engine", at, {
        message: `${relative(repository.root, module.folder) || "This module"} has a link to this file, which is outside the given paths and still needs migrating. The module is not marked as migrated until then.`,
        remedy: "Run tflift on the module and this file together.",
        cause: file,
      });
    } else if (this.#isLeftOut(file, module)) {
      const folder = relativePath(repository.root, module.folder);
      const place = at.file === file ? at : span(file, 0, 0);
      const why = repository.isGiven(file.path) ? "is ignored" : "is outside the given paths";
      this.#findings.add("review", "engine", place, {
        message: `This file ${why}, so it is not changed, but it needs migrating together with ${folder === "." ? "its module" : folder}, which is not marked as migrated until then.`,
        remedy: `Name both: tflift --write ${folder} ${name}. Do that before you commit the module: afterwards nothing shows what the file meant.`,
        cause: file,
      });
    }
  }

  /** A file that git ignores, or a variable file elsewhere that feeds a module which is given whole. */
  #isLeftOut({ path, role }: SourceFile, module: Module): boolean {
    const { repository } = this.#analysis.workspace;
    if (repository.isEditable(path) || repository.disk.isBuffer(path)) return false;
    return repository.isGiven(path) || (role === "variables" && repository.isGiven(module.folder));
  }
}

/** An ignored file is different: what it still needs keeps its module from being marked as migrated. */
function isSuppressedByComment(transform: string, at: Span): boolean {
  return isSuppressed(transform, at) && !isIgnoredFile(at.file);
}
