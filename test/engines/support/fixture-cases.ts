/** Finds the fixtures that the real engines can run with no cloud. */

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import glob from "fast-glob";
import { PROVIDERS } from "../../../scripts/toolchain/toolchain.ts";
import type { MigrateOptions } from "../../../src/support/migration.ts";
import { packageRoot } from "../../../src/support/package.ts";
import { configurationText } from "./folders.ts";

export interface FixtureCase {
  readonly name: string;
  readonly input: string;
  readonly options: MigrateOptions;
}

const FIXTURES = join(packageRoot, "fixtures");

export function runnableCases(): FixtureCase[] {
  return glob
    .sync("*/*/*/input", { cwd: FIXTURES, onlyDirectories: true })
    .sort()
    .map((input) => ({
      name: dirname(input),
      input: join(FIXTURES, input),
      options: JSON.parse(readBeside(join(FIXTURES, input), "options.json") ?? "{}"),
    }))
    .filter(isRunnable);
}

function isRunnable({ input, options }: FixtureCase): boolean {
  return (
    readBeside(input, "no-engine") === undefined &&
    options.from !== "0.12" &&
    !options.narrow &&
    !/^(?:\S+\s+){0,2}(?:review|error)(?![\w.-])/m.test(readBeside(input, "findings.txt") ?? "") &&
    /^\s*"?output\b/m.test(configurationText(input)) &&
    !needsOutsideWorld(configurationText(input, { recursive: true }))
  );
}

function needsOutsideWorld(code: string): boolean {
  const captures = (pattern: RegExp): string[] => [...code.matchAll(pattern)].map((match) => match[1] as string);
  const providers = captures(/(?:^|\{)\s*"?(?:resource|data|provider)(?:"\s*:\s*[[{\s]+|"?\s+)"?([a-z\d-]+)/gm);
  return (
    providers.some((name) => name !== "terraform" && !(name in PROVIDERS)) ||
    captures(/\bbackend"?[\s=:{]+"([^"]+)"/g).some((backend) => backend !== "local") ||
    captures(/^\s*"?provisioner"?[\s:[{]+"?([\w-]+)/gm).some((provisioner) => provisioner !== "local-exec") ||
    captures(/\bsource"?\s*[=:]\s*"([^".$][^"]*)"/g).some((source) =>
      /[:@]|\.\w+\/|^[\w-]+(?:\/[\w-]+){2}/.test(source),
    )
  );
}

function readBeside(input: string, name: string): string | undefined {
  const path = join(dirname(input), name);
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}
