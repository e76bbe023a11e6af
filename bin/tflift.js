#!/usr/bin/env node
// A run is over before the compiler's costliest work would pay off.
process.getBuiltinModule("node:v8").setFlagsFromString("--no-turbo-inlining --interrupt-budget=500000");
// Node 22 and later can keep compiled code between runs.
process.getBuiltinModule("node:module").enableCompileCache?.();
await import("../dist/cli.js");
