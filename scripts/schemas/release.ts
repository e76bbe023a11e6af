/** Asks one release of a provider about itself, through OpenTofu. Answers are kept in the cache folder. */

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { SchemaDocument } from "../../src/analysis/schema/document.ts";
import type { Field } from "../../src/analysis/schema/field.ts";
import { CACHE, installProvider, link } from "../toolchain/conda.ts";
import { ENGINE_ENVIRONMENT, engineCommand } from "../toolchain/offline.ts";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly summary: string;
  readonly detail: string;
  readonly range?: { readonly filename: string; readonly start: { readonly line: number } };
}

export type Files = Readonly<Record<string, string>>;

/** Runs OpenTofu's commands on these files. An override needs no `init`, which would hash the program. */
export function runWith(
  name: string,
  version: string,
  files: Files,
  commands: readonly (readonly string[])[],
  environment: NodeJS.ProcessEnv = {},
): SpawnSyncReturns<string>[] {
  using folder = mkdtempDisposableSync(join(tmpdir(), "tflift-"));
  const plugins = join(folder.path, "plugins");
  link(installProvider(name, version), join(plugins, `terraform-provider-${name}`));
  const settings = `provider_installation {\n  dev_overrides {\n    "hashicorp/${name}" = "${plugins}"\n  }\n}\n`;
  for (const [file, text] of Object.entries({ ...files, "cli.tfrc": settings })) {
    mkdirSync(dirname(join(folder.path, file)), { recursive: true });
    writeFileSync(join(folder.path, file), text);
  }
  return commands.map((args) =>
    spawnSync(...engineCommand("tofu", args), {
      cwd: folder.path,
      env: { ...ENGINE_ENVIRONMENT, ...environment, TF_CLI_CONFIG_FILE: join(folder.path, "cli.tfrc") },
      encoding: "utf8",
      timeout: 600_000,
      maxBuffer: 1 << 29,
    }),
  );
}

function jsonFrom(name: string, version: string, files: Files, args: readonly string[]): string {
  const [{ stdout, stderr }] = runWith(name, version, files, [args]) as [SpawnSyncReturns<string>];
  if (!stdout.startsWith("{")) throw new Error(`tofu ${args[0]} failed with ${name} ${version}:\n${stdout}${stderr}`);
  return stdout;
}

export function validateWith(name: string, version: string, files: Files): Diagnostic[] {
  return JSON.parse(jsonFrom(name, version, files, ["validate", "-json"])).diagnostics;
}

/** By kind and name, as in `resource aws_instance`. */
export function schemasOfRelease(name: string, version: string): ReadonlyMap<string, Field> {
  const dump = join(CACHE, "schemas", `${name}-${version}.json`);
  if (!existsSync(dump)) {
    mkdirSync(dirname(dump), { recursive: true });
    const files = { "main.tf": `provider "${name}" {}\n` };
    writeFileSync(dump, jsonFrom(name, version, files, ["providers", "schema", "-json"]));
  }
  const document = new SchemaDocument(dump);
  return new Map(Array.from(document.keys(), (key) => [key, document.find(key) as Field]));
}
