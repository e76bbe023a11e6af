/** Bundles the command and the API into dist/. Plain JavaScript, because it runs during `npm install`. */

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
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
execFileSync(process.execPath, ["scripts/store-compiled-code.cjs", "--to", "opentofu", "fixtures/estate"], {
  stdio: "pipe",
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", bundledLicenses(metafile));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});
