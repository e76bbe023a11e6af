/** Runs the real engines, cut off from the network. */

import { spawn } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { ENGINE_ENVIRONMENT, offline } from "../../../scripts/toolchain/offline.ts";
import { MIRROR, PLUGINS, type Program, programPath } from "../../../scripts/toolchain/toolchain.ts";
import { configurationText } from "./folders.ts";

export type Outputs = Record<string, unknown>;

export interface Run {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export class EngineError extends Error {
  /** Everything that the engine printed, without colours or frames. */
  readonly printed: string;

  constructor(command: string, printed: string) {
    super(`${command} failed:\n${printed.slice(Math.max(0, printed.search(/Error|panic/))).slice(0, 1500)}`);
    this.printed = printed;
  }
}

const TIME_LIMIT_MS = 600_000;
const NEEDS_INIT = /\b(?:resource|data|provider|module|backend|required_providers)["\s]/;

/** Where programs run: with no network, or beside a mock. */
export interface Place {
  command(file: string, args: readonly string[], folder: string): [file: string, args: string[]];
  readonly environment: NodeJS.ProcessEnv;
}

export const OFFLINE: Place = { command: offline, environment: ENGINE_ENVIRONMENT };

/** Resolves whatever the exit status is. */
export function runIn(
  place: Place,
  folder: string,
  [file, ...args]: readonly string[],
  environment: NodeJS.ProcessEnv = {},
): Promise<Run> {
  const child = spawn(...place.command(file, args, folder), {
    cwd: folder,
    env: { ...place.environment, ...environment },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIME_LIMIT_MS,
  });
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      printed[stream] += text;
    });
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...printed }));
  });
}

export class Engine {
  readonly name: string;
  readonly program: Program;
  readonly pluginFolder: string;
  readonly place: Place;

  constructor(name: string, program: Program, pluginFolder: string, place = OFFLINE) {
    this.name = name;
    this.program = program;
    this.pluginFolder = pluginFolder;
    this.place = place;
  }

  /** Resolves whatever the exit status is. */
  attempt(folder: string, ...args: string[]): Promise<Run> {
    return runIn(this.place, folder, [programPath(this.program), ...args]);
  }

  /** Resolves to stdout, or rejects with an EngineError. */
  async run(folder: string, ...args: string[]): Promise<string> {
    const { status, stdout, stderr } = await this.attempt(folder, ...args);
    if (status === 0) return stdout;
    const printed = stripVTControlCharacters(stderr || stdout).replace(/^[│╷╵] ?/gm, "");
    throw new EngineError(`${this.name} ${args[0]}`, printed);
  }

  /** Starts afresh, since one engine cannot use another's `.terraform`. */
  async init(folder: string, ...args: string[]): Promise<void> {
    for (const name of [".terraform", ".terraform.lock.hcl"]) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
    await this.run(folder, "init", "-no-color", `-plugin-dir=${this.pluginFolder}`, ...args);
  }

  /** Saves an engine start where neither the code nor a state can name a provider, module or backend. */
  async initIfNeeded(folder: string): Promise<void> {
    const hasResources = existsSync(statePath(folder)) && readFileSync(statePath(folder), "utf8").includes('"provider');
    if (hasResources || NEEDS_INIT.test(configurationText(folder))) await this.init(folder);
  }

  /** Resolves to what it did to managed resources, such as "null_resource.a: Destroying". */
  async apply(folder: string, ...args: string[]): Promise<string[]> {
    const printed = await this.run(folder, "apply", "-auto-approve", "-no-color", ...args);
    const actions: string[] = printed.match(/^\S.*?: (?:Creating|Modifying|Destroying)(?=\.\.\.)/gm) ?? [];
    return actions.filter((action) => !/^(?:module\.[^.]+\.)*data\./.test(action));
  }
}

export const terraform011 = new Engine("Terraform 0.11", "terraform-0.11", PLUGINS);
export const terraform012 = new Engine("Terraform 0.12", "terraform-0.12", PLUGINS);
export const terraform1 = new Engine("Terraform 1", "terraform-1", MIRROR);
export const opentofu = new Engine("OpenTofu", "tofu", MIRROR);

export function statePath(folder: string): string {
  return join(folder, "terraform.tfstate");
}

/** The root module's outputs, read from a local state of any engine. */
export function readOutputs(stateFile: string): Outputs {
  if (!existsSync(stateFile)) return {};
  const state = JSON.parse(readFileSync(stateFile, "utf8"));
  const root = state.modules?.find((module: { path: string[] }) => module.path.length === 1) ?? state;
  return Object.fromEntries(
    Object.entries<{ value: unknown }>(root.outputs ?? {}).map(([name, { value }]) => [name, value]),
  );
}
