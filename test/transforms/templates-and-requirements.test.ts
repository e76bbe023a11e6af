import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateInPlace, migrateTexts, readTree, withFiles } from "../support/scratch.ts";

const template = (text, vars) => `data "template_file" "t" {\n  template = ${text}\n\n  vars {\n    ${vars}\n  }\n}\n`;
const FROM_FILE = '"${file("${path.module}/t.tpl")}"';
const READER = 'output "o" {\n  value = "${data.template_file.t.rendered}"\n}\n';
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

test("a number becomes a string exactly where the template can tell", () => {
  const isConverted = (text) =>
    migrateTexts({ "main.tf": template(FROM_FILE, 'n = "${1 + 1}"') + READER, "t.tpl": text }).texts[
      "main.tf"
    ].includes("tostring(1 + 1)");
  const telling = ["${n}", 'a${n == "2"}', "a${length(n)}", "a${jsonencode([n])}", "%{ if n }a%{ endif }", "a${!n}"];
  const blind = ["a${n}", "a${n * 2}", "a${upper(n)}", 'a${n > 1 ? n : "b"}', "$${n == 1}"];
  assert.equal(telling.filter(isConverted), telling);
  assert.equal(blind.filter(isConverted), []);
});

test("a template stays while its reader is outside the given paths", () => {
  const files = { "a.tf": template('"a$${n}"', "n = 1"), "b.tf": READER };
  const { texts, withheld } = migrateTexts(files, { paths: ["a.tf"] });
  assert.match(texts["a.tf"], 'data "template_file" "t"');
  assert.ok(withheld.some(({ transform }) => transform === "template-file"));
});

test("a reader in JSON gets a local", () => {
  const reader = '{ "output": { "o": { "value": "${data.template_file.t.rendered}" } } }\n';
  const { texts } = migrateTexts({ "a.tf": template('"a$${n}"', "n = 1"), "b.tf.json": reader });
  assert.is(texts["a.tf"], 'locals {\n  t = "a1"\n}\n');
  assert.match(texts["b.tf.json"], '"${local.t}"');
});

test("an inline heredoc keeps its indent, and in a CRLF file its line feeds", () => {
  const main = template("<<-EOT\n    a $${n}\n      b\n    EOT", "n = 1") + READER;
  assert.match(migrateTexts({ "main.tf": main }).texts["main.tf"], "<<-EOT\n    a 1\n      b\n    EOT\n");
  const crlf = migrateTexts({ "main.tf": main.replaceAll("\n", "\r\n") });
  assert.equal(errorsOf(crlf), []);
  assert.match(crlf.texts["main.tf"], '"a 1\\n  b\\n"');
});

test("a template whose name starts with a digit is converted, not renamed", () => {
  const main = (template('"a$${n}"', "n = 1") + READER + READER.replace('"o"', '"p"'))
    .replace('"t"', '"1t"')
    .replaceAll(".t.", ".1t.");
  const result = migrateTexts({ "main.tf": main });
  assert.equal(errorsOf(result), []);
  assert.match(result.texts["main.tf"], "value = local.template_1t");
});

test("a shared file is widened once, and gets no module's providers", () => {
  const files = {
    "shared.tf": 'terraform {\n  required_version = "~> 0.11.0"\n}\n\nprovider "null" {\n  version = "~> 2.1"\n}\n',
    "a/main.tf": 'resource "random_pet" "a" {}\n',
    "b/main.tf": 'resource "local_file" "b" {}\n',
  };
  withFiles(files, (folder) => {
    for (const name of ["a", "b"]) symlinkSync("../shared.tf", join(folder, name, "shared.tf"));
    assert.equal(errorsOf(migrateInPlace(folder)), []);
    const texts = readTree(folder);
    assert.is(texts["shared.tf"], files["shared.tf"].replace("~> 0.11.0", ">= 0.12.26"));
    assert.match(texts["a/versions.tf"], "hashicorp/random");
    assert.not.match(texts["b/versions.tf"], "hashicorp/random");
    assert.equal(migrateInPlace(folder).files, []);
  });
});

test("without required-providers, the pin stays and the version is still written", () => {
  const main = 'provider "null" {\n  version = "~> 2.1"\n}\n';
  const { texts } = migrateTexts({ "main.tf": main }, { skip: ["required-providers"] });
  assert.equal(texts, { "main.tf": main, "versions.tf": 'terraform {\n  required_version = ">= 0.12.26"\n}\n' });
});

test("a terraform block that is empty or on one line takes both requirements", () => {
  for (const block of [
    "terraform {}",
    'terraform { required_version = "0.11.14" }',
    'terraform { backend "local" {} }',
  ]) {
    const result = migrateTexts({ "main.tf": `${block}\n\nresource "null_resource" "a" {}\n` });
    assert.equal(errorsOf(result), []);
    assert.match(
      result.texts["main.tf"],
      /^terraform \{\n {2}required_version = ">= 0.12.26"\n\n(?: {2}backend "local" \{\}\n\n)? {2}required_providers \{\n {4}null = \{\n {6}source {2}= "hashicorp\/null"\n {6}version = "~> 2.1"\n {4}\}\n {2}\}\n\}\n/,
    );
  }
});

test("a wrong namespace is corrected while its host is dropped", () => {
  const main =
    'terraform {\n  required_version = ">= 1.0"\n\n  required_providers {\n    yandex = {\n      source = "registry.terraform.io/hashicorp/yandex"\n    }\n  }\n}\n';
  assert.match(migrateTexts({ "main.tf": main }, { to: "opentofu" }).texts["main.tf"], '"yandex-cloud/yandex"');
});

test("variables are renamed in JSON and in override files", () => {
  const result = migrateTexts({
    "main.tf.json": '{ "variable": { "count": { "default": "1" } }, "output": { "o": { "value": "${var.count}" } } }\n',
    "override.tf": 'variable count {\n  default = "2"\n}\n',
    "terraform.tfvars.json": '{ "count": "3" }\n',
  });
  assert.equal(errorsOf(result), []);
  assert.not.match(Object.values(result.texts).join(""), /\bcount\b/);
  assert.is(result.texts["terraform.tfvars.json"], '{ "instance_count": "3" }\n');
});

test("count on a call stays where a 0.11 child has no such variable", () => {
  const main = 'module "m" {\n  source = "./m"\n  count  = 2\n}\n';
  assert.is(migrateTexts({ "main.tf": main, "m/main.tf": 'variable "a" {}\n' }).texts["main.tf"], main);
});

test("a -backend-config file that git ignores stays, with a review that quotes nothing of it", () => {
  const settings = 'secret_key = "hunter2"\nlock_table = "locks"\n';
  const files = {
    "main.tf": 'terraform {\n  backend "s3" {}\n}\n',
    "backend.hcl": settings,
    ".gitignore": "backend.hcl\n",
  };
  const { texts, findings } = migrateTexts(files);
  assert.is(texts["backend.hcl"], settings);
  assert.ok(findings.some(({ severity, transform }) => severity === "review" && transform === "backend-settings"));
  assert.not.match(JSON.stringify(findings), "hunter2");
});

test.run();
