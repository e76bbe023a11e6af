import { appendFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateWithGraph } from "../../src/inventory/graph.ts";
import { saveSeries } from "../../src/output/patches/save.ts";
import { packageRoot } from "../../src/support/package.ts";
import { OUTPUT, tflift, tfliftOnFullDisk } from "../cli/support.ts";
import { commitAll, git } from "../support/git.ts";
import { folderWith, migrateInPlace, readTree, withFiles, writeTree } from "../support/scratch.ts";

const ESTATE = join(packageRoot, "fixtures/estate");

async function save(cwd, folder, options = {}) {
  await saveSeries({ migration: migrateWithGraph({ cwd, ...options }), cwd, written: false, stream: {} }, folder);
  return readdirSync(folder).sort();
}

/** The working files after `change` has had a fresh repository of them, and a folder for patches. */
async function treeAfter(files, change) {
  const cwd = folderWith(files);
  commitAll(cwd);
  await change(cwd, folderWith());
  return readTree(cwd);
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
    test(`git ${command} gives the bytes of --write: ${name}`, async () => {
      const patched = await treeAfter(files, async (cwd, patches) => {
        const series = (await save(cwd, patches, options)).map((patch) => join(patches, patch));
        git(cwd, [command, ...series]);
        if (command === "am") assert.is(git(cwd, ["log", "--format=%s"]).match(/^Migrate /gm).length, series.length);
      });
      assert.equal(patched, await treeAfter(files, (cwd) => migrateInPlace(cwd, options)));
    });
  }
}

test("the series is in migration order, and a message lists transforms, findings and state steps", () => {
  return treeAfter(ESTATE, async (cwd, patches) => {
    const names = await save(cwd, patches, { to: "opentofu", with: ["rename-resources"] });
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
  return treeAfter({ ...files, ...tags }, async (cwd, patches) => {
    symlinkSync("../a/shared.tf", join(cwd, "b/shared.tf"));
    assert.equal(await save(cwd, patches), ["0001-a-and-b.patch", "0002-c.patch"]);
    assert.match(readFileSync(join(patches, "0002-c.patch"), "utf8"), "diff --git a/c/env/a.tfvars");
  });
});

test("a new series replaces an earlier one, but nothing that was edited or written by others", () => {
  return treeAfter({ "a/main.tf": OUTPUT, "b/main.tf": OUTPUT }, async (cwd, patches) => {
    writeTree(patches, { "notes.txt": "mine" });
    await save(cwd, patches);
    assert.equal(await save(cwd, patches, { paths: ["b"] }), ["0001-b.patch", "notes.txt"]);

    const assertRefused = async () => {
      const before = readTree(patches);
      assert.match(await save(cwd, patches).catch(String), /0001-b.patch was not written by tflift/);
      assert.equal(readTree(patches), before);
    };
    appendFileSync(join(patches, "0001-b.patch"), "+edited\n");
    await assertRefused();
    writeTree(patches, { "0001-b.patch": "mine" });
    await assertRefused();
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

test("a full disk leaves the earlier series whole, and no new folder", async () => {
  const cwd = folderWith({ "a/main.tf": OUTPUT, "b/main.tf": OUTPUT });
  await save(cwd, join(cwd, "earlier"));
  writeTree(cwd, { "b/main.tf": `# ${"long ".repeat(2000)}\n${OUTPUT}` });
  const before = readTree(cwd);
  for (const folder of ["earlier", "new/series"]) {
    const { status, stderr } = tfliftOnFullDisk(cwd, ["--patch-dir", folder]);
    assert.is(status, 2);
    assert.match(stderr, "0002-b.patch could not be written");
    assert.equal(readTree(cwd), before);
  }
  assert.not(existsSync(join(cwd, "new")));
});

test.run();
