/** The README's first command. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../../src/support/package.ts";
import { tflift } from "./support.ts";

const read = (name) => readFileSync(join(packageRoot, name), "utf8");

test("the demo succeeds, and every line of the README's diff is one of its own", () => {
  const args = JSON.parse(read("package.json")).scripts.demo.split(" ").slice(2);
  const { status, stdout, stderr } = tflift(packageRoot, args);
  assert.is(status, 0, stderr);
  const shown = /```diff\n(.*?)```/s.exec(read("README.md"))[1].split("\n");
  const printed = stdout.split("\n").map((line) => line.trimEnd());
  assert.ok(shown.length > 10);
  assert.equal(
    shown.filter((line) => !printed.includes(line)),
    [],
  );
});

test.run();
