/** Bundles the command and the API into dist/. Plain JavaScript, because it runs during `npm install`. */

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build } from "esbuild";
import { bundledLicenses } from "./licenses.js";

/** Most runs load these, and one file loads faster than a tree of them. Other dependencies stay external. */
const BUNDLED = ["commander", "diff", "fast-glob", "ignore", "jsonc-parser", "magic-string"];

process.chdir(dirname(import.meta.dirname));
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const common = {
  bundle: true,
  platform: "node",
  target: "node26",
  mainFields: ["module", "main"],
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  entryPoints: ["src/index.ts"],
  outfile: "dist/index.js",
  format: "esm",
  // Bundled CommonJS expects `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
// The command is one script, because only a script's compiled code can be stored ahead of its first run.
const { metafile } = await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  dropLabels: ["OUTSIDE_SCRIPTS"],
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename);' },
});
storeCompiled("dist/cli.cjs");
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", bundledLicenses(metafile));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});

/** bin/tflift.js loads this. V8 would leave out the functions that have not run yet, which is all of them. */
function storeCompiled(filename) {
  setFlagsFromString("--no-lazy");
  const script = new Script(Module.wrap(readFileSync(filename, "utf8")), { filename });
  setFlagsFromString("--lazy");
  writeFileSync(`${filename}.${process.version}-${process.arch}`, script.createCachedData());
}
