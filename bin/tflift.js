#!/usr/bin/env node
// An editor may start this with another Node than the shell does, and npm only warns of that.
if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`error: tflift needs Node 26 or later, and ${process.execPath} is ${process.version}.`);
  process.exit(2);
}

// Compiling takes longer than migrating a module. So the build stores the code of a usual run, for the Node that ran it.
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
