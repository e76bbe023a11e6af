#!/usr/bin/env node
// Node 22 and later can keep compiled code between runs.
process.getBuiltinModule("node:module").enableCompileCache?.();
await import("../dist/cli.js");
