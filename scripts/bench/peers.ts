/** The tools that tflift is timed beside. */

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import glob from "fast-glob";
import { configurationText } from "../../test/engines/support/folders.ts";
import { inScratchFolder } from "../../test/support/scratch.ts";
import { RELEASES } from "../schemas/releases.ts";
import { installProvider, link } from "../toolchain/conda.ts";
import { ENGINE_ENVIRONMENT, engineCommand } from "../toolchain/offline.ts";
import type { Program } from "../toolchain/toolchain.ts";
import { type Timed, timeCommand } from "./measure.ts";

export interface Upgrade {
  readonly milliseconds: number;
  readonly succeeded: boolean;
}

export function timeFormatter(folder: string): Timed {
  return timeEngine("tofu", ["fmt", "-recursive", "-check"], folder);
}

export function timeBareParse(folder: string, files: readonly string[]): Timed {
  const script = join(import.meta.dirname, "floor.cjs");
  const timed = timeCommand(process.execPath, [script], { cwd: folder, input: files.join("\0") });
  if (timed.status !== 0) throw new Error(`The bare parse failed:\n${timed.output[2]}`);
  return timed;
}

/** Runs `init` and `0.12upgrade` once in each module of a copy. The providers are already on disk. */
export function timeUpgrades(repository: string, modules: readonly string[]): Promise<Map<string, Upgrade>> {
  return inScratchFolder((scratch) => {
    const [copy, plugins] = [join(scratch, "code"), join(scratch, "plugins")];
    // With links followed, no write to the copy can reach the original.
    cpSync(repository, copy, { recursive: true, dereference: true, filter: (path) => !isToolFolder(path) });
    dropVersionPins(copy);
    const code = configurationText(copy, { recursive: true });
    for (const [name, [version]] of Object.entries(RELEASES)) {
      if (!version || !new RegExp(`(?:resource|data|provider)\\s+"?${name}[_"\\s]`).test(code)) continue;
      link(installProvider(name, version), join(plugins, `terraform-provider-${name}_v${version}_x4`));
    }
    return new Map(modules.map((module) => [module, upgrade(join(copy, module), plugins)]));
  });
}

/** A pin to a release that is not installed stops `init` at once, which would time a failure. */
function dropVersionPins(folder: string): void {
  const pin = /^(provider\s[^{]*\{(?:(?!\n\})[\s\S])*?)^\s*version\s*=.*$|^\s*required_version\s*=.*$/gm;
  for (const path of glob.sync("**/*.tf", { cwd: folder, absolute: true }))
    writeFileSync(path, readFileSync(path, "utf8").replace(pin, "$1"));
}

function upgrade(module: string, plugins: string): Upgrade {
  const init = timeEngine("terraform-0.12", ["init", "-backend=false", `-plugin-dir=${plugins}`], module);
  const { milliseconds, status } = timeEngine("terraform-0.12", ["0.12upgrade", "-yes", "-force"], module);
  return { milliseconds: init.milliseconds + milliseconds, succeeded: status === 0 };
}

function timeEngine(program: Program, args: readonly string[], cwd: string): Timed {
  return timeCommand(...engineCommand(program, args), { cwd, env: ENGINE_ENVIRONMENT });
}

function isToolFolder(path: string): boolean {
  return [".git", ".terraform"].includes(basename(path));
}
