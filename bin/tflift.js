#!/usr/bin/env node
// Compiling takes longer than migrating a module. So the build stores the compiled code, for the Node that ran it.
const { existsSync, readFileSync } = require("node:fs");
const Module = require("node:module");
const { Script } = require("node:vm");

const filename = require.resolve("../dist/cli.cjs");
const compiled = `${filename}.${process.version}-${process.arch}`;
if (existsSync(compiled)) {
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), {
    filename,
    cachedData: readFileSync(compiled),
  });
  script.runInThisContext()({}, Module.createRequire(filename), {}, filename);
} else {
  Module.enableCompileCache();
  require(filename);
}
