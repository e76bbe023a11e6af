import { setFlagsFromString } from "node:v8";

/** V8 prints an error for a flag that it has dropped, so later versions run untuned. */
const LAST_TESTED_NODE = 26;

/**
 * V8's defaults suit programs that run for hours. Here the compiler's costliest work comes too late to pay off, the
 * young generation fills at once, and what outlives it is needed to the end. Call it after loading: with other flags,
 * Node compiles its own modules anew. Change no flag about regular expressions: one that has already run then crashes V8.
 */
export function tuneV8(): void {
  if (Number.parseInt(process.versions.node, 10) > LAST_TESTED_NODE) return;
  setFlagsFromString("--no-turbofan");
  setFlagsFromString("--no-allocation-site-pretenuring --semi-space-growth-factor=16");
  setFlagsFromString("--heap-growing-percent=500");
}
