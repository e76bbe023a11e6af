/**
 * The schema of each major release of the providers that `--providers` can move. A provider's file is read at its first
 * lookup, and has the format of provider-index.ts. There a type's "fields" are the majors that changed it:
 *
 *     resource aws_db_security_group<TAB>1:o40 4:o41 5:a
 *
 * Majors 2 and 3 are as 1, and the `a` says that 5 dropped the type. A nested block that did not change is stored once.
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { memoize } from "../../support/memoize.ts";
import { schemaKey } from "./document.ts";
import type { Field, SchemaKind } from "./field.ts";
import { INDEX_FOLDER, ProviderIndex } from "./provider-index.ts";

/**
 * The release that stands for each major: its last one on conda-forge. Only 0.11 can load aws 1 and google 1, and it
 * prints no schemas, so theirs is major 2's together with the arguments that major 2 refuses as removed.
 */
export const MAJOR_RELEASES: Readonly<Record<string, readonly string[]>> = {
  archive: ["1.3.0", "2.8.0"],
  aws: ["1.60.0", "2.70.0", "3.74.1", "4.67.0", "5.100.0", "6.46.0"],
  azurerm: ["1.44.0", "2.99.0", "3.62.1", "4.74.0"],
  cloudinit: ["2.4.0"],
  external: ["1.2.0", "2.4.0"],
  google: ["1.20.0", "2.18.1", "3.90.0", "4.84.0", "5.42.0", "6.49.2", "7.33.0"],
  helm: ["1.3.2", "2.17.0", "3.1.2"],
  http: ["1.2.0", "2.1.0", "3.6.0"],
  kubernetes: ["1.13.3", "2.38.0", "3.1.0"],
  local: ["1.4.0", "2.9.0"],
  null: ["2.1.2", "3.3.0"],
  random: ["2.3.0", "3.9.0"],
  tls: ["2.2.0", "3.1.0", "4.3.0"],
};

export const MAJORS_FOLDER: string = join(INDEX_FOLDER, "..", "majors");

/** The provider whose schemas and rules serve this one. */
export function baseProvider(provider: string): string {
  return provider === "google-beta" ? "google" : provider;
}

export function majorOf(release: string): number {
  return Number.parseInt(release, 10);
}

/** Oldest first. Empty for a provider that has no schemas by major. */
export const majorsOf: (provider: string) => readonly number[] = memoize((provider) =>
  releasesOf(provider).map(majorOf),
);

export function releaseOf(provider: string, major: number): string | undefined {
  return releasesOf(provider).find((release) => majorOf(release) === major);
}

/** `name` is a type such as `aws_instance`; for the kind "provider" it is ignored. Undefined where the major lacks it. */
export function schemaAt(provider: string, major: number, kind: SchemaKind, name: string): Field | undefined {
  return schemasOf(provider)(kind)(kind === "provider" ? baseProvider(provider) : name)[major];
}

const schemasOf = memoize((provider: string) =>
  memoize((kind: SchemaKind) => memoize((name: string) => historyOf(provider, schemaKey(kind, name)))),
);

/** By major. */
function historyOf(provider: string, key: string): readonly (Field | undefined)[] {
  const majors = majorsOf(provider);
  const history = majors.length > 0 ? [...(indexOf(baseProvider(provider)).find(key)?.fields ?? [])] : [];
  const schemas: (Field | undefined)[] = [];
  for (const major of majors) {
    const [, schema] = history.findLast(([since]) => Number(since) <= major) ?? [];
    schemas[major] = schema?.type === "object" ? schema : undefined;
  }
  return schemas;
}

/** Every type of that kind in the major. This reads the whole file, so it is for tests and docs. */
export function typesAt(provider: string, major: number, kind: SchemaKind): string[] {
  if (!releaseOf(provider, major)) return [];
  const prefix = schemaKey(kind, "");
  return indexOf(baseProvider(provider))
    .keys()
    .filter((key) => key.startsWith(prefix))
    .map((key) => key.slice(prefix.length))
    .filter((name) => schemaAt(provider, major, kind, name));
}

function releasesOf(provider: string): readonly string[] {
  const base = baseProvider(provider);
  return Object.hasOwn(MAJOR_RELEASES, base) ? (MAJOR_RELEASES[base] as readonly string[]) : [];
}

const indexOf: (provider: string) => ProviderIndex = memoize((provider) => {
  // Most runs read none of these files, and loading zlib takes longer than parsing a module.
  const { gunzipSync } = process.getBuiltinModule("node:zlib");
  return new ProviderIndex(gunzipSync(readFileSync(join(MAJORS_FOLDER, `${provider}.txt.gz`)), { chunkSize: 1 << 21 }));
});
