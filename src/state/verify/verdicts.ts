/** What `verify` takes and gives. No value in a result is sensitive. */
import type { MigrateOptions } from "../../support/migration.ts";

export interface VerifyOptions {
  /** The root module's folder. */
  readonly root: string;
  readonly migrate: MigrateOptions;
  /** The text of a pulled state. Default: the root's local state, if it has one. */
  readonly state?: string;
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
  /** Lets providers reach the network during the plan, which some need to start at all. */
  readonly isOnline?: boolean;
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

export interface Verification {
  readonly engine: string;
  readonly oldEngine?: string;
  readonly hasState: boolean;
  /** How many files the migration changed in the copy. */
  readonly migratedFiles: number;
  readonly subjects: readonly Subject[];
  /** Without a state: how many of the planned values could be compared. */
  readonly coverage?: { readonly compared: number; readonly total: number };
  readonly notChecked: readonly string[];
}
