/** What the id on a finding or a change stands for. */

import { transforms } from "../../transforms/index.ts";

/** Findings that no transform makes. */
const OTHER_SOURCES: ReadonlyMap<string, string> = new Map([
  ["syntax", "A file cannot be read, so its module stays as it is."],
  ["dialect", "A file may be 0.11 or later code, and the two readings can differ. --from settles it."],
  ["engine", "A file or module is left as it is, or tflift's check of its own work failed."],
]);

export interface Rule {
  readonly id: string;
  readonly summary: string;
  /** Only a transform has a reason, and a section in the docs. */
  readonly why?: string;
}

export function ruleFor(id: string): Rule {
  return transforms.find((transform) => transform.id === id) ?? { id, summary: OTHER_SOURCES.get(id) ?? id };
}
