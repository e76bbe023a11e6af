import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "tflift-test-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that holds the given files. */
export function folderWith(files = {}) {
  const root = mkdtempSync(join(scratch, "tree-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

export function repositoryWith(files = {}) {
  const root = folderWith(files);
  git(root, ["init", "--quiet"]);
  return root;
}

export function git(cwd, args, input) {
  return execFileSync("git", ["-c", "core.autocrlf=false", ...args], { cwd, input, stdio: "pipe", encoding: "utf8" });
}

/** Every plain file outside .git, hidden ones too, by relative path. */
export function filesIn(root) {
  const files = {};
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = path.slice(root.length + 1);
    if (entry.isFile() && !name.startsWith(".git/")) files[name] = readFileSync(path, "utf8");
  }
  return files;
}

/** A file's change, with one window over all of it. */
export function fileChange(path, before, after, rest = {}) {
  const window = {
    beforeStart: 0,
    beforeCount: before.split("\n").length,
    afterStart: 0,
    afterCount: after.split("\n").length,
  };
  return { path, status: "modified", before, after, windows: [window], transforms: [], ...rest };
}

export function migrationWith(root, parts) {
  const empty = { root, modules: [root], files: [], changes: [], withheld: [], findings: [], stateSteps: [] };
  return { ...empty, changeCount: parts?.changes?.length ?? 0, ...parts };
}
