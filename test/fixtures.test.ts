/**
 * Runs every folder fixtures/<group>/<transform>/<case>/. `CASE=text` runs those whose path holds the text, and `UPDATE=1`
 * rewrites their expected files.
 */
import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { diffFile, migrate } from "../src/index.ts";
import { transforms } from "../transforms/index.ts";
import { migrateInPlace, readTree, withFiles } from "./support/scratch.ts";

const FIXTURES = join(import.meta.dirname, "..", "fixtures");
const DELETED = "(deleted)\n";

/** Nearly every case would repeat these, so only their own cases show them. */
const EVERYWHERE = ["variable-types", "required-version", "required-providers", "dialect"];

const readIfThere = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

function differences(before, after) {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return Object.fromEntries(
    names.filter((name) => before[name] !== after[name]).map((name) => [name, after[name] ?? DELETED]),
  );
}

function update(folder, expected, findings) {
  rmSync(join(folder, "expected"), { recursive: true, force: true });
  rmSync(join(folder, "findings.txt"), { force: true });
  for (const [name, bytes] of Object.entries(expected)) {
    mkdirSync(dirname(join(folder, "expected", name)), { recursive: true });
    writeFileSync(join(folder, "expected", name), bytes as string, "latin1");
  }
  if (findings) writeFileSync(join(folder, "findings.txt"), findings);
}

function runCase(id, folder) {
  const options = JSON.parse(readIfThere(join(folder, "options.json")) ?? "{}");
  const input = join(folder, "input");
  const isShown = (transform) => transform === id || !EVERYWHERE.includes(transform);
  withFiles(input, (scratch) => {
    const migration = migrateInPlace(scratch, options);
    const migrated = readTree(scratch);
    const changed = differences(readTree(input), migrated);
    for (const file of migration.files) {
      if (file.status === "created" && !file.transforms.some(isShown)) delete changed[relative(scratch, file.path)];
    }
    const findings = migration.findings
      .filter(({ transform, severity }) => severity !== "note" || isShown(transform))
      .map((f) => `${relative(scratch, f.path)}:${f.line}:${f.column} ${f.severity} ${f.transform}: ${f.message}\n`)
      .join("");
    if (process.env.UPDATE) update(folder, changed, findings);

    const expected = readTree(join(folder, "expected"));
    assert.equal(Object.keys(changed), Object.keys(expected), "the files that change");
    for (const name of Object.keys(expected)) assert.fixture(changed[name], expected[name], name);
    assert.fixture(findings, readIfThere(join(folder, "findings.txt")) ?? "", "findings");
    assert.equal(
      migrate({ cwd: scratch, ...options }).files.map(({ after }) => after),
      [],
      "a second run changes nothing",
    );

    if (migration.files.length === 0) return;
    withFiles(input, (patched) => {
      execFileSync("git", ["apply", "--whitespace=nowarn"], {
        cwd: patched,
        input: migration.files.map((file) => diffFile(file, scratch)).join(""),
      });
      assert.equal(readTree(patched), migrated, "the patch gives the same bytes");
    });
  });
}

const CASES = globSync("*/*/*/", { cwd: FIXTURES, exclude: ["demo/**", "estate/**"] }).sort();
const transformOf = (name) => basename(dirname(name));

for (const name of CASES.filter((each) => each.includes(process.env.CASE ?? "")))
  test(name, () => runCase(transformOf(name), join(FIXTURES, name)));

if (!process.env.CASE) {
  test("every transform has fixtures", () => {
    assert.equal(
      transforms.map(({ id }) => id).filter((id) => !CASES.some((name) => transformOf(name) === id)),
      [],
    );
  });
}

test.run();
