/** Regenerates the built-in provider index: `npm run schemas [-- PROVIDER...]`. */

import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SchemaDocument } from "../../src/analysis/schema/document.ts";
import type { Field } from "../../src/analysis/schema/field.ts";
import { INDEX_FOLDER } from "../../src/analysis/schema/provider-index.ts";
import { addToMirror, CACHE, installProvider } from "../toolchain/conda.ts";
import { ENGINE_ENVIRONMENT, engineCommand } from "../toolchain/offline.ts";
import { installProgram } from "../toolchain/toolchain.ts";
import { encodeIndex } from "./encode.ts";
import { fillIn } from "./fill-in.ts";
import { RELEASES } from "./releases.ts";

/** Returns a file that holds the release's `providers schema -json`. */
function dumpSchema(name: string, version: string): string {
  const folder = join(CACHE, "schemas", `${name}-${version}`);
  const dump = `${folder}.json`;
  if (existsSync(dump)) return dump;

  mkdirSync(folder, { recursive: true });
  addToMirror(join(folder, "mirror"), name, version, installProvider(name, version));
  writeFileSync(join(folder, "main.tf"), `provider "${name}" {}\n`);
  const options = { cwd: folder, env: ENGINE_ENVIRONMENT };
  execFileSync(...engineCommand("tofu", ["init", "-plugin-dir=mirror"]), options);
  const output = openSync(join(folder, "schema.json"), "w");
  execFileSync(...engineCommand("tofu", ["providers", "schema", "-json"]), {
    ...options,
    stdio: ["ignore", output, 2],
  });
  closeSync(output);
  renameSync(join(folder, "schema.json"), dump);
  rmSync(folder, { recursive: true });
  return dump;
}

function writeIndex(name: string): void {
  const versions = RELEASES[name];
  if (!versions) throw new Error(`${name} is not listed in scripts/schemas/releases.ts`);
  const schemas = new Map<string, Field>();
  for (const version of versions) {
    const document = new SchemaDocument(dumpSchema(name, version));
    for (const key of document.keys()) {
      const old = schemas.get(key);
      const schema = document.find(key) as Field;
      schemas.set(key, old ? fillIn(old, schema) : schema);
    }
  }
  const index = encodeIndex(schemas);
  writeFileSync(join(INDEX_FOLDER, `${name}.txt.gz`), gzipSync(index, { level: 9 }));
  console.log(`${name} ${versions.join(", ")}: ${schemas.size - 1} types, ${Math.ceil(index.length / 1000)} kB`);
}

installProgram("tofu");
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(RELEASES)) writeIndex(name);
