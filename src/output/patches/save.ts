/** Saves a patch series in place of an earlier one, and touches no other file. */
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ModuleGraph } from "../../inventory/graph.ts";
import { UsageError } from "../../support/migration.ts";
import { patchBase, relativePath } from "../../support/paths.ts";
import { plural, printable } from "../../support/text.ts";
import type { Report } from "../report.ts";
import { renderPatch, subjectOf } from "./message.ts";
import { splitIntoPatches } from "./series.ts";

/** Git drops what follows `---` from the commit. The digest tells a patch that someone has edited from a fresh one. */
const SEAL = /^---\nWritten by tflift, digest ([\da-f]+)\n\n/m;
const PATCH_NAME = /^\d{4,}-.*\.patch$/s;
const MAX_SLUG = 60;

/** Gives what to tell the user. */
export function saveSeries({ migration, cwd }: Report, directory: string): string {
  const folder = resolve(cwd, directory);
  const base = patchBase(migration, cwd);
  const patches = splitIntoPatches(migration, migration.graph as ModuleGraph);
  const keepsCarriageReturns = migration.files.some(
    ({ before, after }) => before.includes("\r") || after.includes("\r"),
  );
  const width = Math.max(4, String(patches.length).length);
  const series = patches.map((patch, index) => {
    const [message, diff] = renderPatch(patch, {
      base,
      number: index + 1,
      total: patches.length,
      keepsCarriageReturns,
    });
    return {
      path: join(folder, `${String(index + 1).padStart(width, "0")}-${slugOf(subjectOf(patch, base))}.patch`),
      text: `${message}---\nWritten by tflift, digest ${digestOf(message + diff)}\n\n${diff}`,
    };
  });

  mkdirSync(folder, { recursive: true });
  const present = readdirSync(folder)
    .filter((name) => PATCH_NAME.test(name))
    .map((name) => join(folder, name));
  // Any other numbered patch would be overwritten, or applied as part of the series.
  const foreign = present.find((path) => !isUntouchedPatch(path));
  if (foreign !== undefined) {
    throw new UsageError(
      `${relativePath(cwd, foreign)} was not written by tflift, or has been edited since. Move it, or choose another folder. Nothing was saved.`,
    );
  }
  for (const path of present) rmSync(path);
  for (const { path, text } of series) writeFileSync(path, text, { flag: "wx" });

  if (series.length === 0) return "There is no patch to save.\n";
  const pattern = printable(`${relativePath(base, folder)}/*.patch`);
  const where = base === cwd ? "" : `, from ${printable(relativePath(cwd, base))}`;
  return `Saved a series of ${plural(series.length, "file")}. Give ${pattern} to "git am" or "git apply"${where}.\n`;
}

function isUntouchedPatch(path: string): boolean {
  if (!lstatSync(path).isFile()) return false;
  const text = readFileSync(path, "utf8");
  return SEAL.exec(text)?.[1] === digestOf(text.replace(SEAL, ""));
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function slugOf(subject: string): string {
  const words = subject.match(/[\p{L}\p{N}_]+/gu)?.slice(1) ?? [];
  return [...words.join("-")].slice(-MAX_SLUG).join("");
}
