/** Where a provider upgrade starts, and that it happens once. fixtures/providers has the rewrites. */
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate, UsageError } from "../../src/index.ts";
import { folderWith, migrateInPlace, migrateTexts, readTree } from "../support/scratch.ts";

const FIXTURES = join(import.meta.dirname, "../../fixtures/providers/provider-upgrade");
const LATEST = { to: "opentofu", providers: "latest" };

const pin = (version, name = "aws") => `terraform {
  required_version = ">= 1.6"

  required_providers {
    ${name} = {
      source  = "hashicorp/aws"${version ? `\n      version = "${version}"` : ""}
    }
  }
}
`;
const lock = (version) => `provider "registry.opentofu.org/hashicorp/aws" {\n  version = "${version}"\n}\n`;
const BACKEND = 'terraform {\n  backend "local" {}\n}\n';
const GROUP = `variable "name" {
  type = string
}

resource "aws_cloudwatch_log_group" "app" {
  name = var.name
}

resource "aws_eip" "nat" {
  vpc = true
}

output "arn" {
  value = aws_cloudwatch_log_group.app.arn
}
`;
const call = (source) => `module "logs" {\n  source = "${source}"\n  name   = "app"\n}\n`;
const rootOn = (version, folder) => ({
  [`${folder}/versions.tf`]: pin(version),
  [`${folder}/main.tf`]: `${BACKEND}\n${call("../logs")}`,
});
const LOGS = { "logs/main.tf": GROUP, "logs/versions.tf": pin(">= 2.0") };

const reviewsOf = ({ findings }) =>
  findings.filter(({ severity, transform }) => severity !== "note" && transform === "provider-upgrade");

/** What became of the log group's ARN. */
function outcomeOf(files, name = "main.tf", options = {}) {
  const result = migrateTexts(files, { ...LATEST, ...options });
  if (result.texts[name] === files[name]) return reviewsOf(result).length > 0 ? "left" : "left silently";
  return result.texts[name].includes(':*"') ? "appended" : "kept";
}

for (const [evidence, files, outcome] of [
  ["a pin on 2", { "versions.tf": pin("~> 2.70") }, "appended"],
  ["a pin on 3", { "versions.tf": pin("~> 3.0") }, "kept"],
  ["a range that is past the change", { "versions.tf": pin(">= 3.0, < 6.0") }, "kept"],
  ["a range across the change", { "versions.tf": pin(">= 2.0, < 4.0") }, "left"],
  ["a lock file on 2", { "versions.tf": pin(), ".terraform.lock.hcl": lock("2.70.0") }, "appended"],
  ["a lock file on 5", { "versions.tf": pin(">= 2.0"), ".terraform.lock.hcl": lock("5.1.0") }, "kept"],
  ["nothing", { "versions.tf": pin() }, "left"],
  ["the lower bound that marks a migrated module", { "versions.tf": pin(">= 2.7") }, "appended"],
  ["the same in a root", { "versions.tf": pin(">= 2.7"), "backend.tf": BACKEND }, "left"],
  ["any other lower bound", { "versions.tf": pin(">= 2.0") }, "left"],
]) {
  test(`the start, from ${evidence}`, () => assert.is(outcomeOf({ "main.tf": GROUP, ...files }), outcome));
}

test("the start, from the callers", () => {
  const outcomeWith = (...roots) => outcomeOf(Object.assign({}, LOGS, ...roots), "logs/main.tf");
  assert.is(outcomeWith(rootOn("~> 2.70", "prod")), "appended");
  assert.is(outcomeWith(rootOn("~> 3.0", "prod"), rootOn("~> 4.0", "stage")), "kept");
  assert.is(outcomeWith(rootOn("~> 2.70", "prod"), rootOn("~> 4.0", "stage")), "left");
  const marked = { "logs/versions.tf": pin(">= 2.7") };
  assert.is(outcomeWith(marked, rootOn("~> 3.0", "prod"), rootOn("~> 4.0", "stage")), "kept");
});

test("a module that is reached in 2^30 ways is asked about once", () => {
  const layers = Array.from({ length: 30 }, (_, depth) => depth).flatMap((depth) => {
    const calls = ["a", "b"].map((name) => `module "${name}" {\n  source = "../${name}${depth + 1}"\n}\n`);
    return ["a", "b"].map((name) => [
      `${name}${depth}/main.tf`,
      [pin(">= 3.0"), ...(depth < 29 ? calls : [])].join("\n"),
    ]);
  });
  assert.is(migrateTexts(Object.fromEntries(layers), LATEST).texts["a29/main.tf"], pin(">= 6.0"));
});

test("a root gets an upper bound, and a module that is called only a lower one", () => {
  const { texts } = migrateTexts({ ...LOGS, ...rootOn("~> 2.70", "prod") }, LATEST);
  assert.is(texts["prod/versions.tf"], pin("~> 6.0"));
  assert.is(texts["logs/versions.tf"], pin(">= 6.0"));
});

test("modules that name no provider get an entry for the pin", () => {
  const modern = 'terraform {\n  required_version = ">= 1.6"\n}\n';
  const files = {
    "logs/main.tf": GROUP,
    "logs/versions.tf": modern,
    "prod/main.tf": `${BACKEND}\n${call("../logs")}`,
    "prod/versions.tf": modern,
    "prod/.terraform.lock.hcl": lock("2.70.0"),
  };
  const { texts } = migrateTexts(files, LATEST);
  assert.is(texts["prod/versions.tf"], pin("~> 6.0"));
  assert.is(texts["logs/versions.tf"], pin(">= 6.0"));
  assert.match(texts["logs/main.tf"], ':*"');
});

test("a pin that later engines cannot load needs no review once it moves", () => {
  const files = {
    "main.tf": 'provider "aws" {\n  version = "1.60.0"\n  region  = "${var.region}"\n}\n\nvariable "region" {}\n',
  };
  const severitiesWith = (options) => migrateTexts(files, options).findings.map(({ severity }) => severity);
  assert.ok(severitiesWith({ to: "opentofu" }).includes("review"));
  assert.not.ok(severitiesWith(LATEST).includes("review"));
});

test("a provider under another local name moves, and a stranger under this one does not", () => {
  const resource = 'resource "aws_eip" "nat" {\n  provider = amazon\n  vpc      = true\n}\n';
  assert.match(
    migrateTexts({ "main.tf": resource, "versions.tf": pin("~> 5.0", "amazon") }, LATEST).texts["main.tf"],
    "domain",
  );
  const stranger = { "main.tf": GROUP, "versions.tf": pin("~> 2.70").replace("hashicorp", "example") };
  assert.equal(migrateTexts(stranger, LATEST).files, []);
});

for (const given of ["prod", "logs"]) {
  test(`modules that call each other stay together when only ${given} is given`, () => {
    const result = migrateTexts({ ...LOGS, ...rootOn("~> 2.70", "prod") }, { ...LATEST, root: ".", paths: [given] });
    assert.equal(result.files, []);
    assert.is(reviewsOf(result).length, 1);
    assert.match(reviewsOf(result)[0].message, "logs, prod");
  });
}

test("a module that cannot be read keeps those that call it where they are", () => {
  const files = { ...LOGS, ...rootOn("~> 2.70", "prod"), "logs/broken.tf": "resource {{{\n" };
  const result = migrateTexts(files, LATEST);
  assert.is(result.texts["prod/versions.tf"], files["prod/versions.tf"]);
  assert.ok(reviewsOf(result).length > 0);
});

test("one file gets what is safe to repeat, and the folder later gets the rest once", () => {
  const files = { "main.tf": GROUP, "versions.tf": pin("~> 2.70") };
  const folder = folderWith(files);
  const first = migrateInPlace(folder, { ...LATEST, paths: ["main.tf"] });
  assert.equal(readTree(folder), { ...files, "main.tf": GROUP.replace("vpc = true", 'domain = "vpc"') });
  assert.match(reviewsOf(first)[0].message, "versions.tf");
  migrateInPlace(folder, { ...LATEST, paths: ["versions.tf"] });
  assert.is(readTree(folder)["versions.tf"], files["versions.tf"]);
  migrateInPlace(folder, LATEST);
  assert.equal(readTree(folder), migrateTexts(files, LATEST).texts);
});

test("code is never moved back", () => {
  assert.is(outcomeOf({ "main.tf": GROUP, "versions.tf": pin("~> 5.0") }, "main.tf", { providers: "aws@4" }), "left");
});

for (const name of ["from-0.11", "every-read", "final-dot", "dynamic-json-overrides", "one-major"]) {
  test(`one run gives the same code as a run for each step: ${name}`, () => {
    const [atOnce, byStep] = [1, 2].map(() => folderWith(join(FIXTURES, name, "input")));
    migrateInPlace(atOnce, LATEST);
    for (const providers of [undefined, "aws@3", "aws@4", "aws@5", "latest"])
      migrateInPlace(byStep, { ...LATEST, providers });
    const expected = readTree(atOnce);
    for (const [file, text] of Object.entries(readTree(byStep))) assert.fixture(text, expected[file], file);
  });

  test(`CRLF and tabs give the same code: ${name}`, () => {
    const files = readTree(join(FIXTURES, name, "input"), "utf8");
    const saved = (text) =>
      text.replaceAll(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2)).replaceAll("\n", "\r\n");
    const { texts } = migrateTexts(
      Object.fromEntries(Object.entries(files).map(([file, text]) => [file, saved(text)])),
      LATEST,
    );
    const clean = migrateTexts(files, LATEST).texts;
    for (const file of Object.keys(files)) assert.fixture(texts[file], saved(clean[file]), file);
  });
}

for (const [options, message] of [
  [{ providers: "latest" }, "needs --to"],
  [{ to: "opentofu", providers: "aws@9" }, "Its majors are: 2, 3"],
  [{ to: "opentofu", providers: "aws@5.1" }, "Its majors are"],
  [{ to: "opentofu", providers: ["aws@5", "awz"] }, 'cannot move "awz"'],
]) {
  test(`${JSON.stringify(options)} is refused`, () => {
    assert.throws(
      () => migrate({ cwd: folderWith({ "main.tf": GROUP }), ...options }),
      (error) => error instanceof UsageError && error.message.includes(message),
    );
  });
}

for (const [read, start, expected] of [
  ["KEY.definition", "5", "one(KEY.definition)"],
  ["KEY.definition.value", "5", "KEY.definition[0].value"],
  ['KEY.definition["value"]', "5", 'KEY.definition[0]["value"]'],
  ["KEY.definition[*].value", "5", "KEY.definition[*].value"],
  ["one(KEY.definition)", "5", "one(KEY.definition)"],
  ["KEY.definition", "6", "KEY.definition"],
]) {
  test(`a block that became a list, read as ${read} on aws ${start}`, () => {
    const main = (value) =>
      `resource "aws_verifiedpermissions_schema" "app" {\n  policy_store_id = "a"\n}\n\noutput "schema" {\n  value = ${value.replace("KEY", "aws_verifiedpermissions_schema.app")}\n}\n`;
    const { texts } = migrateTexts({ "main.tf": main(read), "versions.tf": pin(`~> ${start}.0`) }, LATEST);
    assert.is(texts["main.tf"], main(expected));
  });
}

test("a list of one that became an object is still a list where it is read whole", () => {
  const main = (value) =>
    `resource "helm_release" "app" {\n  name  = "a"\n  chart = "b"\n}\n\noutput "all" {\n  value = ${value}\n}\n`;
  const versions = pin("~> 2.0", "helm").replace("hashicorp/aws", "hashicorp/helm");
  const { texts } = migrateTexts({ "main.tf": main("helm_release.app.metadata"), "versions.tf": versions }, LATEST);
  assert.is(texts["main.tf"], main("helm_release.app.metadata[*]"));
});

test("a list of images gets the owners that every later major requires", () => {
  const main = (filter) =>
    `data "aws_ami_ids" "all" {\n  filter {\n    name   = "${filter}"\n    values = ["amazon"]\n  }\n}\n`;
  const moved = (filter) => migrateTexts({ "main.tf": main(filter), "versions.tf": pin("~> 1.60") }, LATEST);
  assert.match(moved("owner-alias").texts["main.tf"], 'owners = ["amazon"]');
  assert.match(reviewsOf(moved("name"))[0].message, "looks up no AMI without owners");
});

test("a block that became a list of lists is not read whole in silence", () => {
  const main = `resource "aws_resiliencehub_resiliency_policy" "app" {\n  name = "a"\n  tier = "Critical"\n}\n\noutput "policy" {\n  value = aws_resiliencehub_resiliency_policy.app.policy\n}\n`;
  const [review] = reviewsOf(migrateTexts({ "main.tf": main, "versions.tf": pin("~> 5.0") }, LATEST));
  assert.match(review.message, "policy is now a list of one object, and so are the blocks within it.");
});

test.run();
