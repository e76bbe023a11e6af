/** Compares 0.11 on generated modules with 0.12 and OpenTofu on their migration. */

import { relative } from "node:path";
import type { Finding, MigrateOptions, Migration } from "../../../src/support/migration.ts";
import { inScratchFolder, writeTree } from "../../support/scratch.ts";
import { opentofu, terraform011, terraform012 } from "../support/engine.ts";
import { queued } from "../support/jobs.ts";
import { isSameValue } from "../support/values.ts";
import { evaluate } from "./evaluate.ts";
import { generateOutputs } from "./generate.ts";
import { isolate, Rejection } from "./isolate.ts";
import { type Declaration, declarationAt, type Files, keepOnly, render, withUses } from "./program.ts";
import { Random } from "./random.ts";

const OUTPUTS_PER_MODULE = 250;

export type Migrate = (options: MigrateOptions) => Migration;

/** The fate of one output that 0.11 accepts. */
export interface Comparison {
  readonly seed: string;
  readonly output: Declaration;
  readonly original: Files;
  readonly migrated: Files;
  readonly oldValue: unknown;
  /** The other value or the error, by engine. Empty when nothing differs. */
  readonly differences: ReadonlyMap<string, string>;
  /** A review points at the output, or at a declaration that it uses. */
  readonly isFlagged: boolean;
}

/** Yields module by module, until `expressions` outputs that 0.11 accepts have been compared. */
export async function* compareGenerated(
  migrate: Migrate,
  expressions: number,
  seed: string,
): AsyncGenerator<Comparison[]> {
  const jobs: Promise<Comparison[]>[] = [];
  for (let done = 0; done < expressions; done += OUTPUTS_PER_MODULE) {
    const random = new Random(`${seed}/${jobs.length}`);
    jobs.push(queued(() => compareModule(migrate, random, Math.min(OUTPUTS_PER_MODULE, expressions - done))));
  }
  for (const job of jobs) yield await job;
}

export function isUnflaggedDifference({ differences, isFlagged }: Comparison): boolean {
  return differences.size > 0 && !isFlagged;
}

async function compareModule(migrate: Migrate, random: Random, count: number): Promise<Comparison[]> {
  // The spare ones replace those that 0.11 rejects.
  const candidates = generateOutputs(random, Math.ceil(count * 1.15) + 5);
  const old = await isolate(candidates, (outputs) => evaluate(terraform011, render(outputs)));
  const outputs = old.accepted.slice(0, count);
  const original = render(outputs);
  const differences = new Map(outputs.map((output) => [output, new Map<string, string>()]));

  const migration = await isolate(outputs, (some) => migrateFiles(migrate, render(some)));
  for (const [output, reason] of migration.rejected) differences.get(output)?.set("tflift", reason);
  const { files: migrated = {}, reviews = new Map() } = migration.result ?? {};

  for (const engine of [terraform012, opentofu]) {
    const later = await isolate(migration.accepted, (some) => evaluate(engine, keepOnly(migrated, some)));
    for (const [output, reason] of later.rejected) differences.get(output)?.set(engine.name, reason);
    for (const output of later.accepted) {
      const value = later.result?.[output.name];
      if (isSameValue(old.result?.[output.name], value)) continue;
      differences.get(output)?.set(engine.name, JSON.stringify(value) ?? "no output");
    }
  }

  return [...differences].map(([output, found]) => ({
    seed: random.seed,
    output,
    original,
    migrated,
    oldValue: old.result?.[output.name],
    differences: found,
    isFlagged: !migration.rejected.has(output) && withUses([output]).some(({ name }) => reviews.has(name)),
  }));
}

function migrateFiles(migrate: Migrate, files: Files): Promise<{ files: Files; reviews: Map<string, string> }> {
  return inScratchFolder((folder) => {
    writeTree(folder, files);
    let migration: Migration;
    try {
      migration = migrate({ cwd: folder });
    } catch (error) {
      throw new Rejection(
        String((error as Error).stack)
          .split("\n", 3)
          .join(" "),
      );
    }

    function byDeclaration(findings: readonly Finding[]): Map<string, string> {
      return new Map(
        findings.map(({ path, line, message }) => [declarationAt(files, relative(folder, path), line) ?? "", message]),
      );
    }

    const errors = migration.findings.filter(({ severity }) => severity === "error");
    // An error about a whole file points at its start, which says nothing of the cause.
    if (errors[0]) throw new Rejection(errors[0].message, byDeclaration(errors.filter(isPastFileStart)));
    const reviews = migration.findings.filter(({ severity }) => severity === "review");
    const changed = migration.files.map(({ path, after }) => [relative(folder, path), after]);
    return { files: { ...files, ...Object.fromEntries(changed) }, reviews: byDeclaration(reviews) };
  });
}

function isPastFileStart({ line, column }: Finding): boolean {
  return line > 1 || column > 1;
}
