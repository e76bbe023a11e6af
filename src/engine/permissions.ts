/** What a run may change: the given paths, less ignored files and modules that must stay as they are. */
import { dirname } from "node:path";
import type { Analysis, Scope } from "../decisions/analysis.ts";
import { wantedMajors } from "../decisions/provider-majors.ts";
import { type Edit, isTextEdit, type Span } from "../edit/edits.ts";
import type { Advice, Transform } from "../edit/transform.ts";
import { distinct } from "../support/collections.ts";
import { memoize } from "../support/memoize.ts";
import type { MigrateOptions, Target } from "../support/migration.ts";
import type { TransformId } from "../support/transform-ids.ts";
import type { Node } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Module, ReadFailure } from "../workspace/module.ts";
import { type Family, headOf, obstacleTo } from "../workspace/terragrunt/family.ts";
import { type FoundBlockers, NONE_FOUND } from "./found-blockers.ts";
import { isIgnoredFile, isSuppressed } from "./suppressions.ts";

export interface Blocker {
  readonly transform: Transform;
  readonly at: Span;
  readonly advice: Advice;
}

export class Permissions implements Scope {
  readonly target: Target;
  readonly wantedMajors: ReadonlyMap<string, number>;
  readonly found: FoundBlockers;
  readonly #enabled: ReadonlySet<string>;
  readonly #switchedOff: readonly Transform[];
  readonly #analysis: () => Analysis;

  constructor(
    all: readonly Transform[],
    selected: readonly Transform[],
    options: MigrateOptions,
    analysis: () => Analysis,
    found: FoundBlockers = NONE_FOUND,
  ) {
    this.target = options.to ?? "0.12";
    this.wantedMajors = wantedMajors(options);
    this.found = found;
    this.#enabled = new Set(selected.map(({ id }) => id));
    this.#switchedOff = all.filter((transform) => !selected.includes(transform));
    this.#analysis = analysis;
  }

  isEnabled(transform: TransformId): boolean {
    return this.#enabled.has(transform);
  }

  isSuppressed(transform: TransformId, node: Node): boolean {
    return isSuppressed(transform, node);
  }

  mayChange(transform: TransformId, node: Node): boolean {
    return this.isEnabled(transform) && !isSuppressed(transform, node) && this.mayEdit(node.file);
  }

  readonly mayEdit: (file: SourceFile) => boolean = memoize((file) => {
    const family = file.role === "variables" && this.#analysis().workspace.units.familyOf(file.path);
    return this.#mayEditAlone(file) && (!family || this.mayConvert(family));
  });

  /** Whatever becomes of the Terragrunt files that go with it. */
  #mayEditAlone(file: SourceFile): boolean {
    const { workspace } = this.#analysis();
    if (!workspace.repository.isEditable(file.path) || isIgnoredFile(file) || file.isDerived) return false;
    return file.role === "plain" || !workspace.modulesOf(file).some((module) => this.staysUntouched(module));
  }

  readonly mayConvert: (family: Family) => boolean = memoize(
    (family) =>
      this.isEnabled("terragrunt") &&
      !family.files.some((settings) => isSuppressed("terragrunt", headOf(settings))) &&
      !this.fixedFileOf(family) &&
      !obstacleTo(family, this.#analysis().workspace.repository),
  );

  /** A file that has to change with the family, and that this run may not: its own, or one of a module that stays 0.11. */
  fixedFileOf({ files, units }: Family): SourceFile | undefined {
    const { workspace } = this.#analysis();
    const modules = distinct(units.flatMap(({ moduleFolder }) => moduleFolder ?? [])).map(workspace.moduleAt);
    const staysLegacy = (module: Module): boolean =>
      module.dialect.usual !== "0.12" && !module.files.some((file) => this.#mayEditAlone(file));
    const own = files.map(({ file }) => file).find((file) => !this.#mayEditAlone(file));
    return own ?? modules.filter(staysLegacy).flatMap((module) => module.files)[0];
  }

  allows(edit: Edit): boolean {
    if (isTextEdit(edit)) return this.mayEdit(edit.span.file);
    const { repository } = this.#analysis().workspace;
    const { disk } = repository;
    if (disk.exists(edit.path)) return false;
    if (edit.kind === "rename") return this.mayEdit(edit.span.file);
    // A folder that only an editor's unsaved file is in takes no other.
    const folder = dirname(edit.path);
    return repository.isEditable(edit.path) && (disk.isFolder(folder) || disk.list(folder).files.length === 0);
  }

  staysUntouched(module: Module): boolean {
    return this.blockedModuleOf(module) !== undefined;
  }

  /** The module itself, or one that shares files with it: migrating only the rest would leave it fit for no engine. */
  blockedModuleOf(module: Module): Module | undefined {
    return this.#isBlocked(module) ? module : this.#firstBlocked(this.#analysis().workspace.sharersOf(module));
  }

  readonly #firstBlocked: (modules: readonly Module[]) => Module | undefined = memoize((modules) =>
    modules.find((module) => this.#isBlocked(module)),
  );

  #isBlocked(module: Module): boolean {
    if (this.found.faults.has(module.folder) || this.found.questions.has(module.folder)) return true;
    return this.failuresOf(module).length > 0 || this.blockersIn(module).length > 0;
  }

  failuresOf(module: Module): ReadFailure[] {
    return [...module.failures, ...this.#analysis().workspace.variableFilesOf(module).failures];
  }

  readonly blockersIn: (module: Module) => readonly Blocker[] = memoize((module) =>
    this.#switchedOff.flatMap((transform) =>
      (transform.blockers?.(module, this.#analysis()) ?? []).flatMap(([at, advice]) =>
        isSuppressed(transform.id, at) ? [] : [{ transform, at, advice }],
      ),
    ),
  );
}
