import { cpSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as assert from "uvu/assert";
import { migrate } from "../../../src/index.ts";
import type { MigrateOptions, Target } from "../../../src/support/migration.ts";
import { inScratchFolder } from "../../support/scratch.ts";
import {
  type Engine,
  type Outputs,
  opentofu,
  readOutputs,
  statePath,
  terraform1,
  terraform011,
  terraform012,
} from "./engine.ts";
import { applyMigration } from "./migration.ts";
import { isSameValue } from "./values.ts";

const LATER_ENGINE: Record<Target, Engine> = { "0.12": opentofu, terraform: terraform1, opentofu };

/**
 * Applies a copy of the root module `input` with 0.11 and migrates it. Against that state, 0.12 must change no
 * resource; it and a later engine, which starts from nothing, must give the same outputs.
 */
export function assertSameInfrastructure(input: string, options: MigrateOptions = {}): Promise<void> {
  // Every step uses one path, because states store it.
  return inScratchFolder(async (folder) => {
    const target = options.to ?? "0.12";
    copyAfresh(input, folder);
    const migration = migrate({ ...options, cwd: folder });
    const outputs = await applyOriginal(folder);

    if (target === "0.12") {
      for (const step of migration.stateSteps.filter(({ when }) => when === "before")) {
        await terraform011.run(resolve(folder, step.root), ...step.args);
      }
      applyMigration(migration);
      rmSync(join(folder, ".terraform"), { recursive: true, force: true });
      assert.equal(await applyAndCompare(terraform012, folder, outputs), [], "Terraform 0.12 changes resources");
    }

    copyAfresh(input, folder);
    applyMigration(migration);
    await applyAndCompare(LATER_ENGINE[target], folder, outputs);
  });
}

async function applyOriginal(folder: string): Promise<Outputs> {
  try {
    await terraform011.initIfNeeded(folder);
    await terraform011.apply(folder);
  } catch (error) {
    const advice = "If 0.11 is not meant to run this input, give the reason in a file named no-engine beside it.";
    assert.unreachable(`${(error as Error).message}\n${advice}`);
  }
  const outputs = readOutputs(statePath(folder));
  assert.not.equal(outputs, {}, "Terraform 0.11 gave no output to compare");
  return outputs;
}

async function applyAndCompare(engine: Engine, folder: string, expected: Outputs): Promise<string[]> {
  await engine.initIfNeeded(folder);
  const actions = await engine.apply(folder);
  const actual = readOutputs(statePath(folder));
  for (const [name, value] of Object.entries(expected)) {
    const difference = `${JSON.stringify(value)} became ${JSON.stringify(actual[name])}`;
    assert.ok(isSameValue(value, actual[name]), `${engine.name}, output ${name}: ${difference}`);
  }
  return actions;
}

function copyAfresh(input: string, folder: string): void {
  rmSync(folder, { recursive: true, force: true });
  cpSync(input, folder, { recursive: true, verbatimSymlinks: true });
}
