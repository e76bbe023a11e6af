/** What `verify` takes and gives. No value in a result is sensitive. */
import type { MigrateOptions } from "../../support/migration.ts";

export interface VerifyOptions {
  /** Every root beneath its paths is planned, with the code that a write of those paths would leave. */
  readonly migrate: MigrateOptions;
  /** The text of one root's pulled state. Default: each root's local state, if it has one. */
  readonly state?: string;
  /** Holds `ROOT/WORKSPACE.tfstate`, as the state script's backup folder does. */
  readonly stateFolder?: string;
  /** Default: the one that is selected in each root. */
  readonly workspace?: string;
  /** Texts of the states that `terraform_remote_state` blocks read, by the block's name. */
  readonly remoteStates?: ReadonlyMap<string, string>;
  /** `NAME=VALUE`. */
  readonly variables?: readonly string[];
  readonly variableFiles?: readonly string[];
  readonly engine?: string;
  readonly pluginFolder?: string;
  readonly oldEngine?: string;
  readonly oldPluginFolder?: string;
  readonly terragrunt?: string;
  /** Lets providers reach the network during the plan. Some need that to start at all, and an upgrade to refresh. */
  readonly isOnline?: boolean;
  /** How many roots are planned at once. */
  readonly jobs?: number;
  readonly signal?: AbortSignal;
  readonly onProgress?: (step: string) => void;
}

/**
 * `retyped`: an output keeps its text, as a number or a boolean. `drift`: 0.11 plans the same change for the old code.
 * `unchecked`: there was nothing to compare it with.
 */
export type Verdict = "same" | "retyped" | "drift" | "unchecked" | "differs";

export interface SourceLine {
  readonly path: string;
  readonly line: number;
}

/** The values are ready to print: quoted, or a word in parentheses. */
export interface Difference {
  readonly attribute: string;
  readonly old: string;
  readonly new: string;
  readonly source?: SourceLine;
}

export interface Subject {
  /** An output is `output.NAME`. */
  readonly address: string;
  readonly verdict: Verdict;
  /** What the migrated code plans, or why there is no verdict. */
  readonly detail?: string;
  readonly differences: readonly Difference[];
  readonly source?: SourceLine;
}

/** What one root's plan showed. */
export interface Outcome {
  readonly oldEngine?: string;
  readonly hasState: boolean;
  /** How many files the migration changed in the copy. */
  readonly migratedFiles: number;
  readonly subjects: readonly Subject[];
  /** Without a state: how many of the planned values could be compared. */
  readonly coverage?: { readonly compared: number; readonly total: number };
  readonly notChecked: readonly string[];
}

export type RootResult = {
  /** The folder of the root module or the unit. */
  readonly path: string;
  readonly workspace: string;
} & (Outcome | { readonly error: string });

export interface Verification {
  readonly engine: string;
  /** Producers first. */
  readonly roots: readonly RootResult[];
}
