/** A run on one file skips what it can of the others. These tests hold what makes that safe. */
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { insert } from "../../src/edit/edits.ts";
import { migrate } from "../../src/index.ts";
import { transforms } from "../../transforms/index.ts";
import { runTransforms } from "../support/run-transforms.ts";
import { withFiles } from "../support/scratch.ts";

const VERSIONS = 'terraform {\n  required_version = "~> 0.11.0"\n}\n';

test("a visitor of nodes that edits another file is refused", () => {
  const number = (node, { change, module }) => change(node, insert(module.files[1], 0, "# Stray.\n"));
  const files = { "a.tf": "locals {\n  a = 1\n}\n", "b.tf": "# Mine.\n" };
  const { migration } = withFiles(files, (cwd) =>
    runTransforms([{ id: "stray", visit: { number }, kind: "default" }], { cwd }),
  );
  assert.equal(migration.files, []);
  assert.match(migration.findings[0].message, "may edit only the file that it visits");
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
  const spy = { id: "spy", kind: "required", visit: { number: ({ file }) => visited.push(basename(file.path)) } };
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
