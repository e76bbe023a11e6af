import type { Phase } from "../../src/edit/index.ts";
import vendorModules from "./vendor-modules/index.ts";

/** It comes before the dialect's phase, which then migrates the copies like any other module. */
export const vendoring: Phase = {
  name: "vendoring",
  transforms: [vendorModules],
  // A folder with only variable files may be a Terragrunt unit.
  concerns: (texts) => texts.length === 0 || texts.some((text) => /\bsource"?\s*[=:]\s*"[^.]/.test(text)),
};
