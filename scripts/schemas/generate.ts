/** Regenerates the built-in provider schemas: `npm run schemas [-- PROVIDER...]`. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gzipSync } from "node:zlib";
import type { Field } from "../../src/analysis/schema/field.ts";
import { MAJOR_RELEASES, MAJORS_FOLDER, majorOf } from "../../src/analysis/schema/majors.ts";
import { INDEX_FOLDER } from "../../src/analysis/schema/provider-index.ts";
import { installProgram } from "../toolchain/toolchain.ts";
import { encodeIndex } from "./encode.ts";
import { fillIn } from "./fill-in.ts";
import { schemasOfRelease } from "./release.ts";
import { RELEASES, STAND_INS } from "./releases.ts";
import { withoutRemoved } from "./removed.ts";

const DROPPED: Field = { type: "any" };

function mergedIndex(name: string, releases: readonly string[]): string {
  const schemas = new Map<string, Field>();
  for (const release of releases) {
    for (const [key, schema] of schemasOfRelease(name, release)) {
      const old = schemas.get(key);
      schemas.set(key, old ? fillIn(old, schema) : schema);
    }
  }
  return encodeIndex(schemas, ["isComputed", "isDeprecated"]);
}

function indexByMajor(name: string, releases: readonly string[]): string {
  const histories = new Map<string, Map<string, Field>>();
  let previous: ReadonlyMap<string, Field> = new Map();
  for (const release of releases) {
    const listed = schemasOfRelease(name, STAND_INS[`${name} ${release}`] ?? release);
    const schemas = STAND_INS[`${name} ${releases[0]}`] === release ? withoutRemoved(name, release, listed) : listed;
    for (const key of new Set([...previous.keys(), ...schemas.keys()])) {
      if (isDeepStrictEqual(previous.get(key), schemas.get(key))) continue;
      histories.getOrInsert(key, new Map()).set(String(majorOf(release)), schemas.get(key) ?? DROPPED);
    }
    previous = schemas;
  }
  return encodeIndex(new Map([...histories].map(([key, fields]) => [key, { type: "object", fields }])));
}

function save(path: string, content: string | Buffer): void {
  writeFileSync(path, content);
  console.log(`${path}: ${Math.ceil(content.length / 1000)} kB`);
}

installProgram("tofu");
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(RELEASES)) {
  const releases = RELEASES[name];
  if (!releases) throw new Error(`${name} is not listed in scripts/schemas/releases.ts`);
  save(join(INDEX_FOLDER, `${name}.txt`), mergedIndex(name, releases));
  const majors = MAJOR_RELEASES[name];
  if (majors) save(join(MAJORS_FOLDER, `${name}.txt.gz`), gzipSync(indexByMajor(name, majors), { level: 9 }));
}
