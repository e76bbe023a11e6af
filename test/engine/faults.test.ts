import { relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { rewrite } from "../../src/edit/edits.ts";
import { transforms } from "../../transforms/index.ts";
import { runTransforms } from "../support/run-transforms.ts";
import { withFiles } from "../support/scratch.ts";

const module = (value) => `locals {\n  a = "\${upper("a")}",\n  b = "\${upper("a")}"\n  c = ${value}\n}\n`;

/** Adds a transform that goes wrong at the number 13, which only the module `bad` has. */
function runWith(misbehave) {
  const visit = { number: (node, context) => node.value === 13 && misbehave(node, context) };
  const faulty = { id: "faulty", kind: "required", visit };
  return withFiles({ "bad/main.tf": module(13), "good/main.tf": module(12) }, (folder) => {
    const { files, findings } = runTransforms([...transforms, faulty], { cwd: folder }).migration;
    const [error, ...others] = findings.filter(({ severity }) => severity === "error");
    assert.equal(others, []);
    assert.equal(
      files.map(({ path }) => relative(folder, path)),
      ["good/main.tf", "good/versions.tf"],
    );
    return `${relative(folder, error.path)}:${error.line}:${error.column} ${error.message}`;
  });
}

test("a transform that throws leaves its module untouched, and the others proceed", () => {
  const recurse = () => recurse() + 1;
  assert.match(runWith(recurse), /^bad\/main\.tf:4:7 .*faulty failed here: RangeError/);
});

test("text that cannot be read back is not written, and the error points at its source", () => {
  const error = runWith((node, { change }) => change(node, rewrite(node, "1 +* 2")));
  assert.match(error, /^bad\/main\.tf:4:7 .*Expected a value/);
});

test("nor is text that only 0.11 reads", () => {
  const error = runWith((node, { change }) => change(node, rewrite(node, "0xD")));
  assert.match(error, /^bad\/main\.tf:4:7 .*0xD/);
});

test("nor are two changes to the same text", () => {
  const error = runWith((node, { change }) => change(node, [rewrite(node, "1"), rewrite(node, "2")]));
  assert.match(error, /^bad\/main\.tf:4:7 .*claim the same text/);
});

test.run();
