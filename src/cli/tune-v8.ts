import { setFlagsFromString } from "node:v8";

/**
 * V8's defaults suit programs that run for hours. Here the compiler's costliest work comes too late to pay off, and the
 * young generation fills at once. Call it after loading: with other flags, Node compiles its own modules anew.
 */
export function tuneV8(): void {
  setFlagsFromString("--no-turbo-inlining --no-turbo-inline-array-builtins --interrupt-budget=250000");
  setFlagsFromString("--no-allocation-site-pretenuring --semi-space-growth-factor=16");
}
