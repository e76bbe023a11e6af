/** A run on one file skips what it can of the others. These tests hold what makes that safe. */
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { packageRoot } from "../../src/support/package.ts";
import { isOverrideFile } from "../../src/workspace/file-names.ts";
import { transforms } from "../../transforms/index.ts";
import { runTransforms } from "../support/run-transforms.ts";
import { withFiles } from "../support/scratch.ts";

const MAY_REACH_OUT = ["declaration", "file", "module", "run", "completedModule", "completedRun"];
const VERSIONS = 'terraform {\n  required_version = "~> 0.11.0"\n}\n';

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

test("a local visitor edits and reports only in its own file, in every fixture", () => {
  const strays = new Set();
  let checked = 0;
  const watched = (id, visit) => (subject, context) => {
    const check = (place) => {
      checked++;
      const hasOverrides = context.module.files.some(({ path }) => isOverrideFile(path));
      if (place?.file !== subject.file && !hasOverrides) strays.add(id);
    };
    const change = (at, edits) => {
      for (const edit of [edits].flat()) [at, edit.span].forEach(check);
    };
    visit(subject, { ...context, change, note: check, review: check });
  };
  const spies = transforms.map(({ id, visit, ...rest }) => ({
    ...rest,
    id,
    visit: mapValues(visit, (each, subject) => {
      if (subject === "named") return mapValues(each, (inner) => watched(id, inner));
      return MAY_REACH_OUT.includes(subject) ? each : watched(id, each);
    }),
  }));
  const fixtures = join(packageRoot, "fixtures");
  for (const path of readdirSync(fixtures, { recursive: true, encoding: "utf8" })) {
    if (basename(path) === "input") runTransforms(spies, { cwd: join(fixtures, path), to: "opentofu" });
  }
  assert.ok(checked > 1000, `only ${checked} places were checked`);
  assert.equal([...strays], []);
});

test("the version is written only once the last file needs nothing, whichever transform it needs", () => {
  const isMarked = (other) =>
    withFiles({ "versions.tf": VERSIONS, "other.tf": other }, (cwd) => {
      return migrate({ cwd, paths: ["versions.tf"] }).files.length > 0;
    });
  assert.ok(isMarked('output "a" {\n  value = "${upper("a")}"\n}\n'));
  assert.not(isMarked("locals {\n  a = 1,\n}\n"));
  assert.not(isMarked('output "a" {\n  value = "${7 / 2}"\n}\n'));
  assert.not(isMarked('variable "a" {\n  type = "list"\n}\n'));
  assert.not(isMarked('resource "null_resource" "a" {\n  provider = "null.b"\n}\n'));
});

test("once another file is known to need migrating, no later transform looks at it", () => {
  const visited = [];
  const spy = { ...transforms[0], id: "spy", visit: { number: ({ file }) => visited.push(basename(file.path)) } };
  withFiles({ "main.tf": "locals {\n  a = 1\n}\n", "other.tf": "locals {\n  b = 2,\n}\n" }, (cwd) =>
    runTransforms([...transforms, spy], { cwd, paths: ["main.tf"] }),
  );
  assert.equal(visited, ["main.tf"]);
});

test("a caller that is added between two runs in one process is found", () => {
  const files = { "child/main.tf": 'variable "on" {\n  default = true\n}\n', "root/main.tf": "" };
  withFiles(files, (cwd) => {
    const migrated = () => migrate({ cwd, paths: ["child/main.tf"] }).files[0].after;
    assert.match(migrated(), "= bool");
    writeFileSync(join(cwd, "root/main.tf"), 'module "a" {\n  source = "../child"\n  on = "maybe"\n}\n');
    assert.match(migrated(), "= string");
  });
});

test.run();
