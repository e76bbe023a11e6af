import { chmodSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import * as fc from "fast-check";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { TextDocument } from "vscode-languageserver-textdocument";
import { diffFile } from "../../src/output/diff.ts";
import { render } from "../../src/output/formats/diff.ts";
import { diffLines, textEdits } from "../../src/support/lines.ts";
import { git } from "../support/git.ts";
import { folderWith, readTree, repositoryWith } from "../support/scratch.ts";
import { fileChange, migrationWith } from "./support.ts";

const test = suite("diff");

function preview(migration, cwd, stream = {}) {
  return [...render({ migration, cwd, written: false, stream })].join("");
}

test("prints hunks with three lines of context", () => {
  const before = Array.from({ length: 20 }, (_, line) => `${line + 1}\n`).join("");
  const after = before.replace("2\n", "two\n").replace("\n18\n", "\n");
  assert.fixture(
    diffFile(fileChange("/r/m/a.tf", before, after), "/r"),
    "diff --git a/m/a.tf b/m/a.tf\n--- a/m/a.tf\n+++ b/m/a.tf\n" +
      "@@ -1,5 +1,5 @@\n 1\n-2\n+two\n 3\n 4\n 5\n@@ -15,6 +15,5 @@\n 15\n 16\n 17\n-18\n 19\n 20\n",
  );
});

test("git apply reproduces awkward names, line ends and every status, from a subfolder", () => {
  const pairs = {
    "m/crlf.tf": ["a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n"],
    "m/no newline.tf": ["a\nb", "a\nB"],
    "m/gains-newline.tf": ["a\nb", "a\nb\nc\n"],
    "m/context.tf": ["a\nb", "A\nb"],
    "m/bom.tf": ["\uFEFFa\nb\n", "\uFEFFA\nb\n"],
    "m/сеть и dns/главный.tf": ["имя = 1\n", "имя = 2\n"],
    'm/a "b"\\c\td [1].tf': ["-- a\n", "++ b\n"],
    "m/emptied.tf": ["a\n", ""],
  };
  const side = (index) => Object.fromEntries(Object.entries(pairs).map(([name, texts]) => [name, texts[index]]));
  const root = repositoryWith({ ...side(0), "m/gone.tf": "a\n", "m/old name.tf": "a\nb\n", "m/moved.tf": "same\n" });
  chmodSync(join(root, "m/gone.tf"), 0o755);
  const renamed = (name) => ({ status: "renamed", renamedFrom: join(root, name) });
  const files = [
    ...Object.entries(pairs).map(([name, [before, after]]) => fileChange(join(root, name), before, after)),
    fileChange(join(root, "m/new file.tf"), "", "new\n", { status: "created" }),
    fileChange(join(root, "m/gone.tf"), "a\n", "", { status: "deleted" }),
    fileChange(join(root, "m/new name.tf"), "a\nb\n", "a\nB\n", renamed("m/old name.tf")),
    fileChange(join(root, "m/moved.tf.json"), "same\n", "same\n", renamed("m/moved.tf")),
  ];
  git(join(root, "m"), ["apply"], { input: preview(migrationWith(root, { files }), join(root, "m")) });
  assert.equal(readTree(root, "utf8"), {
    ...side(1),
    "m/new file.tf": "new\n",
    "m/new name.tf": "a\nB\n",
    "m/moved.tf.json": "same\n",
  });
});

test("outside git, paths start at the working folder", () => {
  const cwd = folderWith({ "m/a.tf": "a\n" });
  const files = [fileChange(join(cwd, "m/a.tf"), "a\n", "b\n")];
  git(cwd, ["apply"], { input: preview(migrationWith(join(cwd, "m"), { files }), cwd) });
  assert.equal(readTree(cwd, "utf8"), { "m/a.tf": "b\n" });
});

test("a terminal gets control characters spelled out, and a pipe gets them as they are", () => {
  const migration = migrationWith("/r", { files: [fileChange("/r/a.tf", "a\r\n", "\x1b[2Jb\u202E\r\n")] });
  const shown = preview(migration, "/r", { isTTY: true });
  assert.match(shown, "+\\x1b[2Jb\\u202e");
  assert.not.match(shown, "\x1b[2J");
  assert.not.match(shown, "\\x0d");
  assert.match(preview(migration, "/r"), "\n-a\r\n+\x1b[2Jb\u202E\r\n");
});

test("patches and edits give the new text, whatever the windows say", async () => {
  const text = fc
    .tuple(
      fc.array(fc.constantFrom("a\n", "b\n", "}\n", "\n"), { maxLength: 500, size: "max" }),
      fc.constantFrom("", "z"),
    )
    .map(([lines, end]) => lines.join("") + end);
  const count = fc.nat(400);
  const windows = fc.array(fc.record({ beforeStart: count, beforeCount: count, afterStart: count, afterCount: count }));
  await fc.assert(
    fc.property(text, text, windows, (before, after, windows) => {
      const file = fileChange("/r/a.tf", before, after, { windows });
      assert.is(applyPatch(before, diffFile(file, "/r")), after);
      assert.is(TextDocument.applyEdits(TextDocument.create("a", "", 1, before), textEdits(file)), after);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a huge window of repeating lines still gets a small diff", () => {
  const block = (value) => `resource "a" "b" {\n  x = ${value}\n}\n\n`;
  const { blocks } = diffLines(fileChange("/r/a.tf", block('"${y}"').repeat(20000), block("(\n  y)").repeat(20000)));
  assert.is(blocks.length, 20000);
  assert.ok(blocks.every(({ beforeCount, afterCount }) => beforeCount === 1 && afterCount === 2));
});

test.run();
