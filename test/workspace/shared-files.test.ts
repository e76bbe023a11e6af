import { readFileSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateInPlace, readTree, withFiles } from "../support/scratch.ts";

test("a linked file belongs to the modules that link it, whatever its own name", () => {
  const files = {
    "library/main.tf": 'output "name" {\n  value = "library"\n}\n',
    "library/inputs.import": 'variable "ids" {\n  type = "list"\n}\n',
    "app/main.tf": 'output "ids" {\n  value = ["${var.ids}", "${join(",", var.ids)}"]\n}\n',
  };
  withFiles(files, (folder) => {
    symlinkSync("../library/inputs.import", join(folder, "app/inputs.tf"));
    migrateInPlace(folder);
    assert.is(readFileSync(join(folder, "app/inputs.tf"), "utf8"), 'variable "ids" {\n  type = list(string)\n}\n');
    assert.match(readFileSync(join(folder, "app/main.tf"), "utf8"), 'concat(var.ids, [join(",", var.ids)])');
  });
});

for (const [cause, text] of [
  ["error", "output {{"],
  ["review", 'resource "null_resource" "5xx" {}\n'],
]) {
  test(`a module that shares a file with one held back (${cause}) stays untouched, and says why`, () => {
    const files = {
      "held/main.tf": text,
      "held/common.tf": 'variable "zone" {}\n',
      "app/main.tf": 'output "zone" {\n  value = "${var.zone}"\n}\n',
    };
    withFiles(files, (folder) => {
      symlinkSync("../held/common.tf", join(folder, "app/common.tf"));
      const before = readTree(folder);
      const { findings } = migrateInPlace(folder);
      assert.equal(readTree(folder), before);
      assert.equal(
        findings.map(({ severity, path }) => `${severity} ${relative(folder, path)}`),
        ["review app/main.tf", `${cause} held/main.tf`],
      );
    });
  });
}

test.run();
