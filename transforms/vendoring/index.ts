import type { Phase } from "../../src/edit/phase.ts";
import vendorModules from "./vendor-modules/index.ts";

/** It comes before the dialect's phase, which then migrates the copies like any other module. */
export const vendoring: Phase = {
  name: "vendoring",
  transforms: [vendorModules],
  concerns: (texts) => texts.some((text) => /\bsource"?\s*[=:]\s*"[^.]/.test(text)),
};
