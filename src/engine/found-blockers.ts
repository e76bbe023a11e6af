/** The reasons to leave a module untouched that only visiting it reveals. */
import type { Span } from "../edit/edits.ts";
import type { Fault } from "./proposals.ts";

/** A place that the two dialects read differently, in a file that may have either. */
export interface Question {
  readonly at: Span;
  readonly meaning: string | undefined;
}

/** By the module's folder. */
export interface FoundBlockers {
  readonly faults: ReadonlyMap<string, Fault>;
  /** Any edit could remove the signs that raised one, and the user's answer would then come too late. */
  readonly questions: ReadonlyMap<string, readonly Question[]>;
}

export const NONE_FOUND: FoundBlockers = { faults: new Map(), questions: new Map() };

/** Both together, or nothing if all that were found are known. */
export function withNewBlockers(known: FoundBlockers, found: FoundBlockers): FoundBlockers | undefined {
  const faults = new Map([...found.faults, ...known.faults]);
  const questions = new Map([...found.questions, ...known.questions]);
  return faults.size > known.faults.size || questions.size > known.questions.size ? { faults, questions } : undefined;
}
