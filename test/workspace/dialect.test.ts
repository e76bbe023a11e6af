import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { commitAll, git } from "../support/git.ts";
import {
  folderWith,
  migrateInPlace,
  migrateTexts,
  readTree,
  repositoryWith,
  withFiles,
  writeTree,
} from "../support/scratch.ts";

const HALF = 'output "half" {\n  value = "${7 / 2}"\n}\n';
const AS_LEGACY = 'output "half" {\n  value = floor(7 / 2)\n}\n';
const AS_MODERN = 'output "half" {\n  value = 7 / 2\n}\n';
const MODERN_SIBLING = { "other.tf": "locals {\n  name = path.root\n}\n" };
const pinned = (constraint) => ({ "versions.tf": `terraform {\n  required_version = "${constraint}"\n}\n` });

const CASES = [
  ["no evidence", {}, {}, AS_LEGACY],
  ["--from 0.12", {}, { from: "0.12" }, AS_MODERN],
  ["a constraint that rules 0.11 out, which outranks --from", pinned(">= 0.12"), { from: "0.11" }, AS_MODERN],
  [
    "a constraint that admits only 0.11, beside newer syntax",
    { ...pinned("~> 0.11.0"), ...MODERN_SIBLING },
    {},
    AS_LEGACY,
  ],
  [
    "a constraint whose key is spelled with an escape",
    { "versions.tf.json": String.raw`{ "terraform": { "required\u005fversion": ">= 0.12" } }` },
    {},
    AS_MODERN,
  ],
  ["a constraint that admits both", pinned("~> 0.11"), {}, AS_LEGACY],
  ["a version file", { ".terraform-version": "1.5.7\n" }, {}, AS_MODERN],
  ["a lock file", { ".terraform.lock.hcl": "" }, {}, AS_MODERN],
  ["a sibling that only 0.11 reads", { ...MODERN_SIBLING, "old.tf": 'locals {\n  "a" = 1\n}\n' }, {}, AS_LEGACY],
  ["only a newer sibling", MODERN_SIBLING, {}, HALF],
  ["a newer sibling and --from 0.11", MODERN_SIBLING, { from: "0.11" }, AS_LEGACY],
];

for (const [name, others, options, expected] of CASES) {
  test(name, () => {
    const { texts, findings } = migrateTexts({ "main.tf": HALF, ...others }, options);
    assert.is(texts["main.tf"], expected);
    const reviews = findings.filter(({ severity }) => severity === "review");
    assert.equal(
      reviews.map(({ transform, remedy }) => transform === "dialect" && remedy.includes("--from")),
      expected === HALF ? [true] : [],
    );
  });
}

test("a caller that is still on 0.11 outweighs a newer sibling", () => {
  const caller = 'module "child" {\n  "source" = "./child"\n}\n';
  const { texts } = migrateTexts({
    "main.tf": caller,
    "child/main.tf": HALF,
    "child/other.tf": MODERN_SIBLING["other.tf"],
  });
  assert.is(texts["child/main.tf"], AS_LEGACY);
});

for (const [state, committed, expected] of [
  ["is not committed yet", 'locals {\n  name = "${path.root}"\n}\n', AS_LEGACY],
  ["was committed", MODERN_SIBLING["other.tf"], HALF],
]) {
  test(`a sibling whose newer syntax ${state}`, () => {
    withFiles({ "my module/main.tf": HALF, "my module/other.tf": committed }, (cwd) => {
      commitAll(cwd);
      writeTree(cwd, {
        "my module/other.tf": MODERN_SIBLING["other.tf"],
        "my module/new.tf": "locals {\n  b = path.cwd\n}\n",
      });
      migrateInPlace(cwd);
      assert.is(readTree(cwd)["my module/main.tf"], expected);
    });
  });
}

/** Both dialects accept it, and nothing in it is in the style of 0.11. */
const PLAIN = 'output "half" {\n  value = "half: ${7 / 2}"\n}\n';
const STALE = { ".terraform-version": "0.11.14\n" };
const beside = (text) => ({ "m/other.tf": text });
const callerWith = (constraint) => ({ "main.tf": 'module "m" {\n  source = "./m"\n}\n', ...pinned(constraint) });

const LATER_SIGNS = {
  "a caller's constraint": callerWith(">= 1.5"),
  "a caller's provider": {
    "main.tf": 'provider "aws" {\n  version = "~> 5.0"\n}\n\nmodule "m" {\n  source = "./m"\n}\n',
  },
  "a child's constraint": {
    ...beside('module "c" {\n  source = "./c"\n}\n'),
    "m/c/versions.tf": pinned(">= 1.3")["versions.tf"],
  },
  "a provider's source": beside('terraform {\n  required_providers {\n    a = { source = "b/a" }\n  }\n}\n'),
  "a provider's version": beside('provider "google" {\n  version = ">= 4.0"\n}\n'),
  "a sensitive variable": beside('variable "a" {\n  sensitive = true\n}\n'),
  "a variable that is not nullable": beside('variable "a" {\n  nullable = false\n}\n'),
  terraform_data: beside('resource "terraform_data" "a" {}\n'),
  for_each: beside('resource "null_resource" "a" {\n  for_each = toset([])\n}\n'),
  "a later provider's type": beside('resource "aws_s3_bucket_acl" "a" {}\n'),
  "an argument that was a block": beside(
    'resource "kubernetes_pod" "a" {\n  spec {\n    container {\n      resources {\n        limits = {\n          cpu = "1"\n        }\n      }\n    }\n  }\n}\n',
  ),
  "a state": { "m/terraform.tfstate": '{\n  "version": 4,\n  "terraform_version": "1.9.0"\n}\n' },
  "a workspace's state": { "m/terraform.tfstate.d/blue/terraform.tfstate": '{"version":4}' },
  "a Terragrunt unit": { "live/terragrunt.hcl": 'terraform {\n  source = "../m"\n}\n' },
  "a test": { "m/main.tftest.hcl": "" },
  "a nearer version file": { "m/.tool-versions": "nodejs 0.10.0\nterraform 1.9.8\n" },
};

for (const [sign, files] of Object.entries(LATER_SIGNS)) {
  for (const [against, others, options] of [
    ["nothing", {}, {}],
    ["a stale version file", STALE, {}],
    ["a config file's from", {}, { from: "0.11", isFromDefault: true, paths: [".", "m"] }],
  ]) {
    test(`${sign} outweighs ${against}`, () => {
      const { texts, findings } = migrateTexts({ "m/main.tf": PLAIN, ...files, ...others }, options);
      assert.is(texts["m/main.tf"], PLAIN);
      assert.not(findings.some(({ transform, severity }) => transform === "dialect" && severity === "review"));
    });
  }
}

const QUOTED_TYPE = beside('variable "a" {\n  type = "string"\n}\n');
const NEIGHBOURS = Object.fromEntries(["a", "b", "c"].map((name) => [`${name}/main.tf`, MODERN_SIBLING["other.tf"]]));

for (const [name, text, others, options, outcome] of [
  ["nothing points either way", PLAIN, {}, {}, "0.11"],
  ["the state is 0.11's", PLAIN, { "m/terraform.tfstate": '{"version": 3}' }, {}, "0.11"],
  ["a version file above has moved on", PLAIN, { ".terraform-version": "1.9.0" }, {}, "0.12"],
  ["it has, but the style is old", HALF, { ".terraform-version": "1.9.0" }, {}, "doubt"],
  ["it has, to an engine that rejects the module", HALF, { ".terraform-version": "1.9.0", ...QUOTED_TYPE }, {}, "0.11"],
  ["a caller has moved on, but the style is old", HALF, callerWith(">= 1.5"), {}, "doubt"],
  ["a caller has only the mark of a run", PLAIN, callerWith(">= 0.12.26"), {}, "doubt"],
  ["--from names the module", HALF, callerWith(">= 1.5"), { from: "0.11", paths: ["m"] }, "0.11"],
  ["--from names only the tree", PLAIN, beside(MODERN_SIBLING["other.tf"]), { from: "0.11" }, "doubt"],
  ["the modules beside it are modern", PLAIN, NEIGHBOURS, {}, "doubt"],
]) {
  test(`${name}: ${outcome}`, () => {
    const { texts, findings } = migrateTexts({ "m/main.tf": text, ...others }, options);
    const isDoubted = findings.some(({ transform, severity }) => transform === "dialect" && severity === "review");
    assert.is(isDoubted ? "doubt" : texts["m/main.tf"].includes("floor") ? "0.11" : "0.12", outcome);
  });
}

const PRINTED_HALF = 'output "half" {\n  value = "size-${7 / 2}"\n}\n';
const MAP_AS_BLOCK = 'resource "null_resource" "a" {\n  triggers {\n    a = "b"\n  }\n}\n';
const OLD_STYLE = 'output "root" {\n  value = "${path.root}"\n}\n';

for (const [name, files] of Object.entries({
  "0.11's syntax under a later constraint": {
    "m/main.tf": MAP_AS_BLOCK + PRINTED_HALF,
    "m/pin.tf": pinned(">= 0.12")["versions.tf"],
  },
  "the old style in the same file": { "m/main.tf": OLD_STYLE + PRINTED_HALF, ...callerWith(">= 1.5") },
  "the old style in another file": { "m/main.tf": PRINTED_HALF, ...beside(OLD_STYLE), ...callerWith(">= 1.5") },
})) {
  test(`a dialect review can still be answered after a write, given ${name}`, () => {
    const folder = repositoryWith(files);
    const reviews = () => migrateInPlace(folder).findings.filter(({ transform }) => transform === "dialect");
    assert.equal([reviews().length, reviews().length], [1, 1]);
    assert.is(readTree(folder)["m/main.tf"], files["m/main.tf"]);
    migrateInPlace(folder, { from: "0.11", paths: ["m"] });
    assert.match(readTree(folder)["m/main.tf"], "size-${floor(7 / 2)}");
  });
}

test("a dialect review that a comment accepts holds back only its argument", () => {
  const accepted = HALF.replace("  value", "  # tflift-ignore dialect: it is even in practice\n  value");
  const { texts, findings } = migrateTexts({ "main.tf": MAP_AS_BLOCK + accepted, ...pinned(">= 0.12") });
  assert.is(texts["main.tf"], MAP_AS_BLOCK.replace("triggers", "triggers =") + accepted);
  assert.equal(findings, []);
});

test("a block with the name of a map, in a type that no schema has, stays a block in modern code", () => {
  const text =
    'resource "a_app" "a" {\n  metadata {\n    name = "a"\n  }\n\n  configuration = {\n    a = "b"\n  }\n}\n';
  const files = { "m/main.tf": text, ...LATER_SIGNS["a provider's source"] };
  assert.equal(migrateTexts(files).files, []);
});

for (const [name, text, others] of [
  ["modern neighbours", 'resource "a_rule" "a" {\n  configuration = {\n    target = "ip"\n  }\n}\n', NEIGHBOURS],
  [
    "modern neighbours and an old schema",
    'resource "cloudflare_page_rule" "a" {\n  actions = {\n    ssl = "full"\n  }\n}\n',
    NEIGHBOURS,
  ],
  [
    "a name that the old schema lacks",
    'resource "cloudflare_page_rule" "a" {\n  actions = {\n    later = true\n  }\n}\n',
    {},
  ],
  [
    "a dialect in doubt",
    `resource "cloudflare_page_rule" "a" {\n  actions = {\n    ssl = "full"\n  }\n}\n\nlocals {\n  a = path.root\n  b = "\${path.cwd}"\n}\n`,
    {},
  ],
]) {
  test(`what a newer provider takes as an argument stays one, given ${name}`, () => {
    assert.match(migrateTexts({ "m/main.tf": text, ...others }).texts["m/main.tf"], " = {\n");
  });
}

test("a caller that was migrated since the last commit says nothing of its child", () => {
  const folder = repositoryWith({ "root/main.tf": 'module "m" {\n  source = "../m"\n}\n', "m/main.tf": HALF });
  commitAll(folder);
  migrateInPlace(folder, { paths: ["root"] });
  migrateInPlace(folder);
  assert.is(readTree(folder)["m/main.tf"], AS_LEGACY);
});

test("a module that one run left unfinished is marked by the next, after a commit", () => {
  const folder = repositoryWith({
    "main.tf": 'module "m" {\n  source = "./m"\n  count  = 1\n}\n',
    "m/main.tf": 'variable "count" {}\n\noutput "size" {\n  value = "${var.count}"\n}\n',
  });
  migrateInPlace(folder, { paths: ["m"] });
  commitAll(folder);
  migrateInPlace(folder);
  assert.match(readTree(folder)["m/versions.tf"], "required_version");
});

test("reading the last commit of a partial clone fetches nothing", () => {
  const origin = repositoryWith({ "other.tf": "locals {\n  a = 1\n}\n" });
  commitAll(origin);
  git(origin, ["config", "uploadpack.allowFilter", "true"]);
  const clone = folderWith();
  git(clone, ["clone", "--quiet", "--no-checkout", "--filter=blob:none", `file://${origin}`, "."]);
  const trace = join(folderWith(), "fetched");
  git(clone, ["config", "remote.origin.uploadpack", `touch '${trace}'; git upload-pack`]);
  writeTree(clone, { "main.tf": HALF, ...MODERN_SIBLING });
  migrate({ cwd: clone });
  assert.not(existsSync(trace));
  git(clone, ["cat-file", "blob", "HEAD:other.tf"]);
  assert.ok(existsSync(trace), "git itself would have fetched");
});

test.run();
