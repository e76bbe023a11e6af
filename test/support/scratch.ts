import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempDisposableSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative } from "node:path";
import { migrate } from "../../src/index.ts";
import { git } from "./git.ts";

const scratch = mkdtempDisposableSync(join(realpathSync(tmpdir()), "tflift-test-"));
process.on("exit", () => scratch.remove());

/** A new folder that holds the files: a folder to copy, or texts by name. It lasts until the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch.path, "tree-"));
  if (typeof files === "string") cpSync(files, folder, { recursive: true, verbatimSymlinks: true });
  else writeTree(folder, files);
  return folder;
}

export function repositoryWith(files = {}) {
  const folder = folderWith(files);
  git(folder, ["init", "--quiet"]);
  return folder;
}

/** Runs in a `folderWith` the files, and removes it afterwards. */
export function withFiles(files, run) {
  const folder = folderWith(files);
  try {
    return run(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Awaits the work in an empty folder, and removes it afterwards. */
export async function inScratchFolder(work) {
  const folder = folderWith();
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function writeTree(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text as string);
  }
}

/** Every regular file outside .git, by relative path. Latin-1 keeps each byte as it is. */
export function readTree(folder, encoding = "latin1") {
  if (!existsSync(folder)) return {};
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = files.map((entry) => relative(folder, join(entry.parentPath, entry.name))).sort();
  const outsideGit = names.filter((name) => !name.startsWith(".git/"));
  return Object.fromEntries(outsideGit.map((name) => [name, readFileSync(join(folder, name), encoding)]));
}

export function migrateInPlace(folder, options = {}) {
  const migration = migrate({ cwd: folder, ...options });
  for (const { path, status, renamedFrom, after } of migration.files) {
    if (renamedFrom) rmSync(renamedFrom);
    if (status === "deleted") rmSync(path);
    else writeTree(dirname(path), { [basename(path)]: after });
  }
  return migration;
}

/** Migrates texts by name, and gives the texts afterwards with the findings. */
export function migrateTexts(files, options = {}) {
  return withFiles(files, (folder) => {
    const migration = migrateInPlace(folder, options);
    const findings = migration.findings.map((finding) => ({ ...finding, path: relative(folder, finding.path) }));
    return { ...migration, findings, texts: readTree(folder, "utf8") };
  });
}
