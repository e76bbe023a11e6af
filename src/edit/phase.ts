import type { Analysis } from "../decisions/analysis.ts";
import type { MigrateOptions } from "../support/migration.ts";
import type { Transform } from "./transform.ts";

/**
 * A set of transforms that work on one parse. A run is an ordered list of phases. Parsing is most of a run's time, so a
 * phase shares the parse of the one before it unless it says otherwise; phases that share one make a pass.
 */
export interface Phase {
  readonly name: string;
  readonly transforms: readonly Transform[];
  /** It parses the text that the phases before it have made. `analysis.original` is still the code as the user has it. */
  readonly readsResult?: boolean;
  /** Whether a module may give it work, from the present text of its files. The others are not parsed for it. */
  readonly concerns?: (texts: readonly string[], folder: string) => boolean;
  /** It leaves 0.11. State steps and surveys describe the code as this phase found it. */
  readonly migratesDialect?: boolean;
  /** It ends every pass from that one on, so that each hands on code that says what it needs, as a written run would. */
  readonly endsEachPass?: boolean;
  /** Throws a `UsageError`, before any work is done, if the options that it reads make no sense. */
  readonly checkOptions?: (options: MigrateOptions) => void;
  /** The phases that run in its place, where the code decides them: one for each major of a provider, say. */
  readonly split?: (analysis: Analysis, options: MigrateOptions) => readonly Phase[];
}
