/** All that a transform is written against. A transform reads facts and proposes changes; it does no I/O. */
import type { Analysis } from "../decisions/analysis.ts";
import type { MigrateOptions, StateStep, Target } from "../support/migration.ts";
import type { TransformId } from "../support/transform-ids.ts";
import type { EntryNode, Expression, Node, NodeOfKind } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Edit, Span } from "./edits.ts";

export interface Advice {
  readonly message: string;
  readonly remedy: string;
  /** Findings of one transform with the same cause are reported once in a run. */
  readonly cause?: unknown;
}

export interface ChangeDetails {
  /** What the expression gave on 0.11. A change that has one is right only if the file is 0.11. */
  readonly meaning?: string;
  /** Reported only if the change is made. */
  readonly note?: Advice;
  /** Reported only if the change is made. */
  readonly review?: Advice;
  /** A second run would make the edit again, unless it can tell that the file is no longer 0.11. */
  readonly isRepeatable?: boolean;
  /** The first engine release that runs what it writes, such as "1.7", where the target alone does not promise that. */
  readonly needsVersion?: string;
  /** What the state needs for the changed code to plan no change. */
  readonly stateSteps?: readonly StateStep[];
}

export interface Context {
  readonly analysis: Analysis;
  /** The module being visited. A file that modules share is visited once, with the first of them. */
  readonly module: Module;
  readonly target: Target;
  /** In `completedModule`, each `needsVersion` of the changes that this pass makes in the module. */
  readonly neededVersions: readonly string[];
  /** Proposes edits, in one file or several, that are applied together or not at all. */
  change(at: Span, edits: Edit | readonly Edit[], details?: ChangeDetails): void;
  note(at: Span, advice: Advice): void;
  review(at: Span, advice: Advice): void;
}

type Visit<Subject> = (subject: Subject, context: Context) => void;

/**
 * A run on one file skips these in the others, so they may edit only the file that they visit, or its overrides. The engine
 * refuses any other edit of theirs.
 */
type LocalVisitors = { readonly [Kind in Exclude<Node["kind"], "word">]?: Visit<NodeOfKind<Kind>> } & {
  /** The expressions that can be a bool or a float to 0.11: literals, calls and operations, but no names or strings. */
  readonly typed?: Visit<Expression>;
  /** The entries that have these names. */
  readonly named?: Readonly<Record<string, Visit<EntryNode>>>;

  /** The declarations of one kind. */
  readonly variable?: Visit<Declaration>;
  readonly output?: Visit<Declaration>;
  readonly resource?: Visit<Declaration>;
};

export type Visitors = LocalVisitors & {
  readonly declaration?: Visit<Declaration>;
  /** Configuration files and variable files. */
  readonly file?: Visit<SourceFile>;
  readonly module?: Visit<Module>;
  /** Once, with every selected module, whatever becomes of them. For files that belong to none. */
  readonly run?: Visit<readonly Module[]>;
  /**
   * After all else, and only for a module that is left with nothing of 0.11. After the dialect's pass, only where a
   * change has a `needsVersion`.
   */
  readonly completedModule?: Visit<Module>;
  /** Once, at the very end, with those modules. For the files around the code, which several modules share. */
  readonly completedRun?: Visit<ReadonlySet<Module>>;
};

export interface Transform {
  readonly id: TransformId;
  /** A `required` transform keeps syntax or meaning, so a write always includes it. */
  readonly kind: "required" | "default" | "opt-in";
  /**
   * A required transform skips the places that this one rewrites more neatly. So when an editor applies only some changes,
   * this one's changes in the same files are applied too, as a required one's are.
   */
  readonly standsInForRequired?: boolean;
  /** Once it has changed a module, later runs read that module as 0.12. */
  readonly marksDialect?: boolean;
  /** Absent for all targets. */
  readonly targets?: readonly Target[];
  readonly summary: string;
  readonly why: string;
  /**
   * Whole files, which a test runs. A line such as `# terraform.tfvars` starts one; the default is main.tf. `after`
   * leaves out the version and provider requirements.
   */
  readonly example: { readonly before: string; readonly after: string; readonly options?: MigrateOptions };
  /** Within a file, children are visited before their parents. */
  readonly visit: Visitors;
  /**
   * For an opt-in transform that a module may not do without. While it is off, a module for which this gives any
   * finding stays untouched.
   */
  readonly blockers?: (module: Module, analysis: Analysis) => readonly (readonly [Span, Advice])[];
}

export function defineTransform(transform: Transform): Transform {
  return transform;
}
