/** `npm run vsix` packs the VS Code extension as dist/tflift.vsix. */

import { copyFileSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { packageRoot } from "../src/support/package.ts";
import { bundledLicenses } from "./licenses.js";

export async function packExtension(packagePath: string): Promise<void> {
  using stage = mkdtempDisposableSync(join(tmpdir(), "tflift-vsix-"));
  const readJson = (name: string): Record<string, unknown> => JSON.parse(readFileSync(join(packageRoot, name), "utf8"));
  const { version, description, license, keywords } = readJson("package.json");
  const manifest = { ...readJson("src/vscode/manifest.json"), version, description, license, keywords, files: ["*"] };
  writeFileSync(join(stage.path, "package.json"), JSON.stringify(manifest, undefined, 2));
  for (const name of ["LICENSE", "src/vscode/README.md"])
    copyFileSync(join(packageRoot, name), join(stage.path, basename(name)));

  const { metafile } = await build({
    entryPoints: [join(packageRoot, "src/vscode/extension.ts")],
    outfile: join(stage.path, "extension.cjs"),
    bundle: true,
    platform: "node",
    // That of the oldest VS Code that the manifest admits.
    target: "node20",
    external: ["vscode"],
    minify: true,
    metafile: true,
  });
  writeFileSync(join(stage.path, "THIRD-PARTY-LICENSES.txt"), bundledLicenses(metafile));
  mkdirSync(dirname(packagePath), { recursive: true });
  await createVSIX({ cwd: stage.path, packagePath, dependencies: false, allowMissingRepository: true });
}

if (import.meta.main) await packExtension(join(packageRoot, "dist", "tflift.vsix"));
