/** Saves a patch series in place of an earlier one, all or nothing, and touches no other file. */
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ModuleGraph } from "../../inventory/graph.ts";
import { type FileChange, UsageError } from "../../support/migration.ts";
import { patchBase, realPath, relativePath } from "../../support/paths.ts";
import { plural, printable } from "../../support/text.ts";
import type { Report } from "../report.ts";
import { missingFolders, removeEmptyFolders } from "../write/folders.ts";
import { digest, JOURNAL_NAME } from "../write/journal.ts";
import { finishWrite } from "../write/recover.ts";
import { writeFiles } from "../write/write.ts";
import { renderPatch, subjectOf } from "./message.ts";
import { splitIntoPatches } from "./series.ts";

/** Git drops what follows `---` from the commit. The digest tells a patch that someone has edited from a fresh one. */
const SEAL = /^---\nWritten by tflift, digest ([\da-f]+)\n\n/m;
const PATCH_NAME = /^\d{4,}-.*\.patch$/s;
const MAX_SLUG = 60;

/** Gives what to tell the user. */
export async function saveSeries({ migration, cwd }: Report, directory: string, signal?: AbortSignal): Promise<string> {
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
      name: `${String(index + 1).padStart(width, "0")}-${slugOf(subjectOf(patch, base))}.patch`,
      text: `${message}---\nWritten by tflift, digest ${digestOf(message + diff)}\n\n${diff}`,
    };
  });

  // With the folder made first, the write's journal lies there and not among the code.
  const missing = missingFolders([folder]);
  try {
    mkdirSync(folder, { recursive: true });
    await replaceSeries(realPath(folder), new Map(series.map(({ name, text }) => [name, text])), cwd, signal);
  } finally {
    removeEmptyFolders(missing);
  }

  if (series.length === 0) return "There is no patch to save.\n";
  const pattern = printable(`${relativePath(base, folder)}/*.patch`);
  const where = base === cwd ? "" : `, from ${printable(relativePath(cwd, base))}`;
  return `Saved a series of ${plural(series.length, "file")}. Give ${pattern} to "git am" or "git apply"${where}.\n`;
}

async function replaceSeries(
  folder: string,
  texts: ReadonlyMap<string, string>,
  cwd: string,
  signal?: AbortSignal,
): Promise<void> {
  const journal = join(folder, JOURNAL_NAME);
  if (existsSync(journal)) await finishWrite(journal, { paths: [folder] });
  const present = new Set(readdirSync(folder).filter((name) => PATCH_NAME.test(name)));
  const files = [...present.union(texts)].map((name): FileChange => {
    const path = join(folder, name);
    // Any other numbered patch would be overwritten, or applied as part of the series.
    if (present.has(name) && !isUntouchedPatch(path)) {
      throw new UsageError(
        `${relativePath(cwd, path)} was not written by tflift, or has been edited since. Move it, or choose another folder. Nothing was saved.`,
      );
    }
    const status = !present.has(name) ? "created" : texts.has(name) ? "modified" : "deleted";
    const before = present.has(name) ? readFileSync(path, "utf8") : "";
    return { path, status, before, after: texts.get(name) ?? "", windows: [], transforms: [] };
  });
  await writeFiles(files, signal);
}

function isUntouchedPatch(path: string): boolean {
  if (!lstatSync(path).isFile()) return false;
  const text = readFileSync(path, "utf8");
  return SEAL.exec(text)?.[1] === digestOf(text.replace(SEAL, ""));
}

function digestOf(text: string): string {
  return digest(text).slice(0, 16);
}

function slugOf(subject: string): string {
  const words = subject.match(/[\p{L}\p{N}_]+/gu)?.slice(1) ?? [];
  return [...words.join("-")].slice(-MAX_SLUG).join("");
}
