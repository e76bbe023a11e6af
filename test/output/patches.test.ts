import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateWithGraph } from "../../src/inventory/graph.ts";
import { saveSeries } from "../../src/output/patches/save.ts";
import { packageRoot } from "../../src/support/package.ts";
import { OUTPUT, tflift } from "../cli/support.ts";
import { commitAll, git } from "../support/git.ts";
import { migrateInPlace, readTree, withFiles, writeTree } from "../support/scratch.ts";

const ESTATE = join(packageRoot, "fixtures/estate");

function save(cwd, folder, options = {}) {
  saveSeries({ migration: migrateWithGraph({ cwd, ...options }), cwd, written: false, stream: {} }, folder);
  return readdirSync(folder).sort();
}

/** The working files after `change` has had a fresh repository of them, and a folder for patches. */
function treeAfter(files, change) {
  return withFiles({}, (patches) =>
    withFiles(files, (cwd) => {
      commitAll(cwd);
      change(cwd, patches);
      rmSync(join(cwd, ".git"), { recursive: true });
      return readTree(cwd);
    }),
  );
}

const AS_SAVED = {
  "crlf/main.tf": OUTPUT.replaceAll("\n", "\r\n"),
  "с пробелом/main.tf": `\uFEFF${OUTPUT.trimEnd()}`,
  "--- a\nFrom x/main.tf": OUTPUT,
};
const { "crlf/main.tf": _, ...WITHOUT_CR } = AS_SAVED;

for (const [name, files, options] of [
  ["the estate", ESTATE, { to: "opentofu", with: ["rename-resources", "for-each"] }],
  ["files with CRLF", AS_SAVED, {}],
  ["odd names", WITHOUT_CR, {}],
]) {
  for (const command of ["apply", "am"]) {
    test(`git ${command} gives the bytes of --write: ${name}`, () => {
      const patched = treeAfter(files, (cwd, patches) => {
        const series = save(cwd, patches, options).map((patch) => join(patches, patch));
        git(cwd, [command, ...series]);
        if (command === "am") assert.is(git(cwd, ["log", "--format=%s"]).match(/^Migrate /gm).length, series.length);
      });
      assert.equal(
        patched,
        treeAfter(files, (cwd) => migrateInPlace(cwd, options)),
      );
    });
  }
}

test("the series is in migration order, and a message lists transforms, findings and state steps", () => {
  treeAfter(ESTATE, (cwd, patches) => {
    const names = save(cwd, patches, { to: "opentofu", with: ["rename-resources"] });
    const texts = names.map((name) => readFileSync(join(patches, name), "utf8"));
    const place = (path) => texts.findIndex((text) => text.includes(`diff --git a/${path}`));
    const order = ["modules/segment/", "layers/network/", "layers/compute/", "layers/apps/", ".gitlab-ci.yml"].map(
      place,
    );
    assert.equal(
      order,
      order.toSorted((a, b) => a - b),
    );
    assert.ok(order[0] >= 0);
    const apps = texts[place("layers/apps/")];
    assert.match(apps, /^Transforms:\n(?: {2}.*\n)* {2}interpolation \(\d+\)$/m);
    assert.match(apps, /^Findings:\n {2}\w+: layers\/apps\/\S+:\d+ /m);
    assert.match(apps, /^State steps in layers\/apps.*\n(?: {2}.*\n)*.*state mv random_string\.2fa_seed/m);
  });
});

test("modules that share a file, and a module's distant variable file, go in one patch", () => {
  const files = { "a/shared.tf": OUTPUT, "b/main.tf": 'locals {\n  x = "${var.name}"\n}\n', "c/main.tf": OUTPUT };
  const tags = { "c/tags.tf": 'variable "tags" {\n  type = "map"\n}\n', "c/env/a.tfvars": 'tags {\n  a = "b"\n}\n' };
  treeAfter({ ...files, ...tags }, (cwd, patches) => {
    symlinkSync("../a/shared.tf", join(cwd, "b/shared.tf"));
    assert.equal(save(cwd, patches), ["0001-a-and-b.patch", "0002-c.patch"]);
    assert.match(readFileSync(join(patches, "0002-c.patch"), "utf8"), "diff --git a/c/env/a.tfvars");
  });
});

test("a new series replaces an earlier one, but nothing that was edited or written by others", () => {
  treeAfter({ "a/main.tf": OUTPUT, "b/main.tf": OUTPUT }, (cwd, patches) => {
    writeTree(patches, { "notes.txt": "mine" });
    save(cwd, patches);
    assert.equal(save(cwd, patches, { paths: ["b"] }), ["0001-b.patch", "notes.txt"]);

    const assertRefused = () => {
      const before = readTree(patches);
      assert.throws(() => save(cwd, patches), /0001-b.patch was not written by tflift/);
      assert.equal(readTree(patches), before);
    };
    appendFileSync(join(patches, "0001-b.patch"), "+edited\n");
    assertRefused();
    writeTree(patches, { "0001-b.patch": "mine" });
    assertRefused();
  });
});

test("the command changes no code, keeps required transforms under --only, and refuses --write", () => {
  withFiles({ "main.tf": OUTPUT }, (cwd) => {
    const { status, stdout, stderr } = tflift(cwd, ["--patch-dir", "out/series", "--only", "interpolation"]);
    assert.equal([status, stdout], [0, ""]);
    assert.match(stderr, "out/series/*.patch");
    assert.is(readFileSync(join(cwd, "main.tf"), "utf8"), OUTPUT);
    assert.match(readFileSync(join(cwd, "out/series/0001-the-top-folder.patch"), "utf8"), "+  type = string");
    assert.is(tflift(cwd, ["--patch-dir", "other", "--write"]).status, 2);
    assert.not(existsSync(join(cwd, "other")));
  });
});

test.run();
