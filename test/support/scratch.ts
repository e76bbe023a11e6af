import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { migrate } from "../../src/index.ts";

/** Runs in a fresh folder that holds the files: a folder to copy, or texts by name. */
export function withFiles(files, run) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tflift-test-")));
  try {
    if (typeof files === "string") cpSync(files, folder, { recursive: true, verbatimSymlinks: true });
    else writeTree(folder, files);
    return run(folder);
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

/** Every regular file's bytes, as Latin-1 text by relative path. */
export function readTree(folder) {
  if (!existsSync(folder)) return {};
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "latin1")]));
}

export function migrateInPlace(folder, options = {}) {
  const migration = migrate({ cwd: folder, ...options });
  for (const { path, status, renamedFrom, after } of migration.files) {
    if (renamedFrom) rmSync(renamedFrom);
    if (status === "deleted") rmSync(path);
    else writeFileSync(path, after);
  }
  return migration;
}

/** Migrates texts by name, and gives the texts afterwards with the findings. */
export function migrateTexts(files, options = {}) {
  return withFiles(files, (folder) => {
    const migration = migrateInPlace(folder, options);
    const texts = Object.entries(readTree(folder)).map(([name, bytes]) => [
      name,
      Buffer.from(bytes, "latin1").toString(),
    ]);
    const findings = migration.findings.map((finding) => ({ ...finding, path: relative(folder, finding.path) }));
    return { ...migration, findings, texts: Object.fromEntries(texts) };
  });
}
