/**
 * Runs the bundled command once, with this script's arguments, and stores what V8 has compiled by then for bin/tflift.js.
 * Loading the code that a usual run needs takes half as long as loading all of it.
 */
const { readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { Script } = require("node:vm");

const filename = require.resolve("../dist/cli.cjs");
const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename });
// Stored code is refused unless V8's flags are those that it starts with.
require("node:v8").setFlagsFromString = () => {};
process.on("exit", (status) => {
  // 1 says only that there is something to review.
  if (status === 1) process.exitCode = 0;
  writeFileSync(`${filename}.${process.version}-${process.arch}`, script.createCachedData());
});
script.runInThisContext()({}, Module.createRequire(filename), {}, filename);
