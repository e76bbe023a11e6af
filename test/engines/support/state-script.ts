/** A repository in a scratch folder, taken through the state script as its user would. */

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";
import { programPath } from "../../../scripts/toolchain/toolchain.ts";
import { tflift } from "../../cli/support.ts";
import { readTree, writeTree } from "../../support/scratch.ts";
import { type Engine, opentofu, runIn, terraform011 } from "./engine.ts";

interface Engines {
  readonly terraform011: Engine;
  readonly opentofu: Engine;
}

export class ScriptedEstate {
  readonly folder: string;
  /** The script's, on top of its place's. */
  readonly environment: NodeJS.ProcessEnv;
  readonly #scratch: string;
  readonly #files: Record<string, string>;
  readonly #options: readonly string[];
  readonly #engines: Engines;

  constructor(
    scratch: string,
    files: Record<string, string>,
    options: readonly string[],
    engines: Engines = { terraform011, opentofu },
  ) {
    this.folder = join(scratch, "estate");
    this.environment = {
      HOME: scratch,
      TFLIFT_OLD: programPath(engines.terraform011.program),
      TFLIFT_NEW: programPath(engines.opentofu.program),
    };
    this.#scratch = scratch;
    this.#files = files;
    this.#options = options;
    this.#engines = engines;
    writeTree(this.folder, files);
  }

  async applyOld(roots: readonly string[], workspaces: readonly string[] = ["default"]): Promise<void> {
    const engine = this.#engines.terraform011;
    for (const folder of roots.map((root) => join(this.folder, root))) {
      await engine.init(folder);
      for (const workspace of workspaces) {
        if (workspace !== "default") await engine.run(folder, "workspace", "new", workspace);
        const file = `${workspace}.tfvars`;
        await engine.apply(folder, ...(readdirSync(folder).includes(file) ? [`-var-file=${file}`] : []));
      }
    }
  }

  makeScript(): void {
    writeTree(this.#scratch, { "steps.sh": this.#tflift("steps") });
  }

  write(): void {
    this.#tflift("--write");
  }

  /** As a checkout of the old commit would. */
  restoreCode(): void {
    for (const name of Object.keys(readTree(this.folder)))
      if (/\.(?:tf|tpl)$/.test(name) && !name.includes(".terraform/")) rmSync(join(this.folder, name));
    writeTree(this.folder, this.#files);
  }

  backups(): string {
    const parent = join(this.#scratch, "tflift-backups");
    return join(parent, readdirSync(parent)[0] as string);
  }

  /** Resolves to the rows of the table, with single spaces. */
  async passes(...args: string[]): Promise<string[]> {
    const { status, stdout, stderr } = await this.#run(args);
    assert.is(status, 0, stderr + stdout);
    assert.is(stderr, "");
    const [table = ""] = stdout.split("\n\n");
    return table.replace(/ +/g, " ").split("\n").slice(1);
  }

  async stops(pattern: RegExp, ...args: string[]): Promise<void> {
    const { status, stdout, stderr } = await this.#run(args);
    assert.match(stderr + stdout, pattern, stderr + stdout);
    assert.is(status, 1);
  }

  #run(args: readonly string[]): ReturnType<typeof runIn> {
    const { terraform011: old, opentofu: later } = this.#engines;
    const { pluginFolder, place } = args[0] === "before" || args[0] === "rollback" ? old : later;
    const environment = { TF_CLI_ARGS_init: `-plugin-dir=${pluginFolder}`, ...this.environment };
    return runIn(place, this.folder, ["sh", "../steps.sh", ...args], environment);
  }

  #tflift(command: string): string {
    const env = { ...process.env, ...this.environment };
    const { status, stdout, stderr } = tflift(this.folder, [command, ...this.#options], { env });
    assert.ok(status === 0 || status === 1, stderr); // 1 asks for a review.
    return stdout;
  }
}

/** The ids of the managed resources, from a state of either format. */
export function idsIn(state: string): string[] {
  const { modules, resources } = JSON.parse(state);
  const old = modules?.flatMap((module) => Object.entries(module.resources)).filter(([key]) => !/^data\./.test(key));
  const later = resources?.filter(({ mode }) => mode === "managed").flatMap(({ instances }) => instances);
  const ids = old?.map(([, { primary }]) => primary.id);
  return (ids ?? later.map(({ attributes, attributes_flat }) => (attributes ?? attributes_flat).id)).sort();
}
