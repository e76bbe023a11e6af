/** Bundles the command and the API into dist/. Plain JavaScript, because it runs during `npm install`. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

/** Most runs load these, and one file loads faster than a tree of them. Other dependencies stay external. */
const BUNDLED = ["commander", "diff", "fast-glob", "ignore", "magic-string", "picocolors"];

process.chdir(dirname(import.meta.dirname));
const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const { metafile } = await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !BUNDLED.includes(name)),
  // Bundled CommonJS expects `require`.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
});

// Old files go last, so that the command keeps working during a build.
for (const entry of readdirSync("dist")) {
  if (!metafile.outputs[`dist/${entry}`]) rmSync(join("dist", entry), { recursive: true });
}
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", bundledLicenses(Object.keys(metafile.inputs)));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "scripts/tsconfig.types.json"], {
  stdio: "inherit",
});

function bundledLicenses(inputs) {
  const folders = new Set(inputs.flatMap((input) => input.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
    })
    .join("\n\n");
}
