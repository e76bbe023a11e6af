import { keepDefault, type Rule } from "../../operations/index.ts";

/** A major guards a type against deletion unless it is told not to. */
export function unprotected(at: string, old: string | false = false): Rule {
  return keepDefault(at, old, { risk: "As before, a plan may delete or replace it." });
}
