import { gone, type Rule } from "../../operations/index.ts";

/** The schemas are google's, so they do not show that google-beta has kept this. */
export function onlyInBeta(at: string): Rule {
  return { ...gone(at, "Only google-beta has it now. Set provider = google-beta here."), staysIn: "google-beta" };
}
