/** Every way to get a migration ends in the same files as `--write`. */

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { TextDocument } from "vscode-languageserver-textdocument";
import { FORMATS, migrateWithGraph, readConfig, renderReport, saveSeries } from "../../src/index.ts";
import { packageRoot } from "../../src/support/package.ts";
import { FULL_CLIENT, withEditor } from "../lsp/client.ts";
import { git } from "../support/git.ts";
import { folderWith, readTree, repositoryWith } from "../support/scratch.ts";
import { OUTPUT, tflift } from "./support.ts";

const test = suite("every interface");

const config = (options = {}) => ({ ".tflift.json": JSON.stringify({ to: "opentofu", ...options }) });
const unit = (settings) => `terragrunt = {\n${settings}}\n\nname = "a"\n`;
const SOURCE = '  terraform {\n    source = "../..//code"\n  }\n';
const INCLUDE = '  include {\n    path = "${find_in_parent_folders()}"\n  }\n';
const STATE =
  '  remote_state {\n    backend = "s3"\n\n    config {\n      bucket = "b"\n      key    = "${path_relative_to_include()}"\n    }\n  }\n';

const EIP = 'resource "aws_eip" "nat" {\n  vpc = true\n}\n';
const PROVIDERS = {
  ...config({ providers: ["latest"] }),
  "net/main.tf": EIP,
  "net/versions.tf":
    'terraform {\n  required_version = ">= 1.6"\n\n  required_providers {\n    aws = {\n      source  = "hashicorp/aws"\n      version = "~> 5.0"\n    }\n  }\n}\n',
  "old/main.tf": `provider "aws" {\n  version = "~> 2.70"\n}\n\n${EIP}`,
};
const LONE_UNIT = {
  ...config(),
  "app/terraform.tfvars": unit(`  terraform {\n    source = "git::https://example.com/app.git"\n  }\n`),
};

const CASES = {
  "the estate": [
    { ...readTree(join(packageRoot, "fixtures/estate"), "utf8"), ...config({ with: ["rename-resources"] }) },
    ".gitlab-ci.yml",
  ],
  "--providers": [PROVIDERS, "net/versions.tf"],
  "Terragrunt's renames": [
    {
      ...config(),
      "code/main.tf": OUTPUT,
      "live/terraform.tfvars": `terragrunt = {\n${STATE}}\n`,
      "live/one/terraform.tfvars": unit(INCLUDE + SOURCE),
      "live/two/terraform.tfvars": unit(INCLUDE + SOURCE),
    },
    "live/root.hcl",
  ],
  "vendored modules": [
    {
      ...readTree(join(packageRoot, "fixtures/vendoring/vendor-modules/copied/input"), "utf8"),
      ...config({ with: ["vendor-modules"] }),
    },
    "prod/main.tf",
  ],
  "a unit with no code here": [LONE_UNIT, "app/terragrunt.hcl"],
};

const treeOf = (root) => readTree(root, "utf8");

function written(files) {
  const root = repositoryWith(files);
  tflift(root, ["--write"]);
  return treeOf(root);
}

function withSarifFixes(files, sarif) {
  const fixed = { ...files };
  const fixes = JSON.parse(sarif).runs[0].results.flatMap(({ fixes = [] }) => fixes);
  for (const change of fixes.flatMap((fix) => fix.artifactChanges)) {
    const name = decodeURIComponent(change.artifactLocation.uri);
    const edits = change.replacements.map(({ deletedRegion: region, insertedContent }) => ({
      range: {
        start: { line: region.startLine - 1, character: region.startColumn - 1 },
        end: { line: region.endLine - 1, character: region.endColumn - 1 },
      },
      newText: insertedContent.text,
    }));
    fixed[name] = TextDocument.applyEdits(TextDocument.create(name, "", 0, fixed[name] ?? ""), edits);
    if (fixed[name] === "") delete fixed[name];
  }
  return fixed;
}

for (const [name, [files, changed]] of Object.entries(CASES)) {
  test(`the preview, the patches and the reports agree with the write: ${name}`, async () => {
    const expected = written(files);
    assert.is.not(expected[changed], files[changed]);

    const cwd = repositoryWith(files);
    const migration = migrateWithGraph({ cwd, ...readConfig(join(cwd, ".tflift.json")) });
    const report = { migration, cwd, written: false, stream: {} };
    const texts = {};
    for (const format of FORMATS) texts[format] = [...(await renderReport(format, report))].join("");
    const patches = folderWith();
    await saveSeries(report, patches);

    const applied = (args, input) => {
      const root = repositoryWith(files);
      git(root, ["apply", ...args], { input });
      return treeOf(root);
    };
    assert.equal(applied([], texts.diff), expected);
    assert.equal(
      applied(
        [],
        JSON.parse(texts.json)
          .files.map(({ diff }) => diff)
          .join(""),
      ),
      expected,
    );
    assert.equal(applied(readdirSync(patches).map((patch) => join(patches, patch))), expected);
    assert.equal(withSarifFixes(files, texts.sarif), expected);
    assert.match(texts.html, changed);
    // CI services can only mark files as they are now.
    const marked = JSON.parse(texts.gitlab).map(({ location }) => location.path);
    const toChange = JSON.parse(texts.gitlab).filter(({ severity }) => severity === "minor");
    assert.ok(toChange.length > 0 && toChange.every(({ location }) => location.path in files));
    assert.equal(texts.github.match(/(?<=^::\w+ file=)[^,]+/gm), marked);
  });
}

test("the filter moves a file to the newest provider, and names a unit's new file", () => {
  const moved = tflift(repositoryWith(PROVIDERS), ["--stdin-filename", "net/main.tf"], { input: EIP });
  assert.is(moved.stdout, written(PROVIDERS)["net/main.tf"]);
  assert.match(moved.stderr, "[provider-upgrade]");

  const input = LONE_UNIT["app/terraform.tfvars"];
  const renamed = tflift(repositoryWith(LONE_UNIT), ["--stdin-filename", "app/terraform.tfvars"], { input });
  assert.is(renamed.stdout, written(LONE_UNIT)["app/terragrunt.hcl"]);
  assert.match(renamed.stderr, "rename this file to app/terragrunt.hcl");
});

for (const [name, files, open, transform] of [
  ["moves a module to the newest provider", PROVIDERS, "net/main.tf", "provider-upgrade"],
  ["moves a module from 0.11 to the newest provider", PROVIDERS, "old/main.tf", "provider-upgrade"],
  ["converts and renames a unit", LONE_UNIT, "app/terraform.tfvars", "terragrunt"],
]) {
  test(`the language server ${name}`, async () => {
    const folder = (tree) =>
      Object.entries(tree)
        .filter(([path, text]) => text && path.startsWith(open.slice(0, 4)))
        .sort();
    await withEditor(repositoryWith(files), FULL_CLIENT, async (editor) => {
      assert.ok((await editor.type(open)).some(({ code }) => code === transform));
      const [action] = await editor.actions(open, 0, ["source.migrateModule"]);
      assert.equal(folder({ ...files, ...(await editor.result(action)) }), folder(written(files)));
    });
  });
}

test("an editor's write of a folder converts a whole family of units", async () => {
  const [files] = CASES["Terragrunt's renames"];
  const root = repositoryWith(files);
  await withEditor(root, FULL_CLIENT, async (editor) =>
    assert.ok((await editor.request("tflift/write", "")).hasChanges),
  );
  assert.equal(treeOf(root), written(files));
});

test("an interrupted write is noticed where there are only units", () => {
  const root = repositoryWith(LONE_UNIT);
  writeFileSync(join(root, "app/.tflift-journal"), "");
  assert.match(tflift(root).stderr, "A write was interrupted");
});

test.run();
