/**
 * Runs every folder fixtures/<group>/<transform>/<case>/. `CASE=text` runs those whose path holds the text, and `UPDATE=1`
 * rewrites their expected files. A case named `modern` holds text that its transform acts on as 0.11, and not as 0.12.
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
const TRANSFORMS = join(FIXTURES, "..", "transforms");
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

/** By transform, what it did in each of its cases. */
const outcomes = new Map();

const actsIn = ({ changes, findings }, id) => [...changes, ...findings].some(({ transform }) => transform === id);

function isOn(id, options) {
  const { kind, targets } = transforms.find((transform) => transform.id === id) ?? {};
  const isAsked = kind !== "opt-in" || [...(options.with ?? []), ...(options.only ?? [])].includes(id);
  return isAsked && !options.skip?.includes(id) && (targets?.includes(options.to ?? "0.12") ?? true);
}

function runCase(id, folder) {
  const options = JSON.parse(readIfThere(join(folder, "options.json")) ?? "{}");
  const input = join(folder, "input");
  const isShown = (transform) => transform === id || !EVERYWHERE.includes(transform);
  withFiles(input, (scratch) => {
    if (basename(folder) === "modern")
      assert.ok(actsIn(migrate({ cwd: scratch, ...options, from: "0.11" }), id), "the transform acts on it as 0.11");
    const migration = migrateInPlace(scratch, options);
    if (basename(folder) === "modern") assert.not(actsIn(migration, id), "the transform leaves modern code alone");
    if (isOn(id, options)) outcomes.getOrInsert(id, []).push({ options, isLeftAlone: !actsIn(migration, id) });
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

/** Its code asks which dialect a node has, or says that a change is right only for 0.11. */
function dependsOnDialect(id) {
  const sources = globSync(`{syntax,structure,values,meta,idioms}/${id}{.ts,/*.ts}`, { cwd: TRANSFORMS });
  return sources.some((name) =>
    /\bisLegacy\b|\bmeaning(?:[:,]| \})/.test(readFileSync(join(TRANSFORMS, name), "utf8")),
  );
}

if (!process.env.CASE) {
  const lacking = (isEnough) => transforms.map(({ id }) => id).filter((id) => !isEnough(outcomes.get(id) ?? [], id));

  test("every transform has a case that it acts on", () => {
    assert.equal(
      lacking((cases) => cases.some(({ isLeftAlone }) => !isLeftAlone)),
      [],
    );
  });

  test("every transform has a case in which it is on, and changes and reports nothing", () => {
    assert.equal(
      lacking((cases) => cases.some(({ isLeftAlone }) => isLeftAlone)),
      [],
    );
  });

  test('where the dialect matters, one such case has { "from": "0.12" }', () => {
    const isModern = ({ isLeftAlone, options }) => isLeftAlone && options.from === "0.12";
    assert.equal(
      lacking((cases, id) => cases.some(isModern) || !dependsOnDialect(id)),
      [],
    );
  });
}

test.run();
