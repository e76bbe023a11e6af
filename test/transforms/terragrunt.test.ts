import { createHash } from "node:crypto";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, migrateInPlace, migrateTexts, readTree } from "../support/scratch.ts";

const INCLUDE = '  include {\n    path = "${find_in_parent_folders()}"\n  }\n';
const SOURCE = '  terraform {\n    source = "../../modules//app"\n  }\n';
const unit = (settings, variables = "") => `terragrunt = {\n${settings}}\n\n${variables}`;
const parentWith = (argument) =>
  unit(`  terraform {\n    extra_arguments "a" {\n      commands = ["apply"]\n      ${argument}\n    }\n  }\n`);

const ESTATE = {
  "live/terraform.tfvars": unit("  prevent_destroy = true\n"),
  "live/a/terraform.tfvars": unit(INCLUDE + SOURCE, 'name = "${a}"\n'),
  "live/b/terraform.tfvars": unit(INCLUDE + SOURCE, 'name = "b"\n'),
  "modules/app/main.tf": 'variable "name" {}\n\nvariable "tags" {\n  default = {}\n}\n',
};

const reviews = ({ findings }) =>
  findings.filter(({ severity }) => severity === "review").map(({ message, remedy }) => `${message} ${remedy}`);
const under = (prefix, texts) =>
  Object.entries(texts)
    .filter(([name]) => name.startsWith(prefix))
    .sort();

for (const [cause, files, options, review] of [
  ["one unit is given", {}, { paths: ["live/a", "modules"] }, /may not change live\/terraform\.tfvars, so the 3/],
  ["only the module is given", {}, { paths: ["modules"] }, /the 3 Terragrunt files that go together stay/],
  ["the module is not given", {}, { paths: ["live"] }, /may not change modules\/app\/main\.tf/],
  ["the module has an error", { "modules/app/x.tf": "output {" }, {}, /Resolve the findings of its module/],
  ["a new name is taken", { "live/root.hcl": "" }, {}, /root\.hcl, which exists/],
  [
    "an ignored file would be tracked",
    { ".gitignore": "live/b/*.tfvars\n" },
    { paths: [".", "live/b/terraform.tfvars"] },
    /would not ignore it as terragrunt\.hcl/,
  ],
] as const) {
  test(`units that go together all stay as they are if ${cause}`, () => {
    const input = { ...ESTATE, ...files, ".git/HEAD": "" };
    const result = migrateTexts(input, options);
    assert.equal(under("live/", result.texts), under("live/", input));
    assert.match(reviews(result).join("\n"), review);
  });
}

test("with the transform off, its files stay as they are", () => {
  assert.equal(under("live/", migrateTexts(ESTATE, { skip: ["terragrunt"] }).texts), under("live/", ESTATE));
});

test("a byte order mark, CRLF, tabs and no final line break give the same files", () => {
  const files = { ...ESTATE, "live/terraform.tfvars": parentWith('env_vars = { TF_VAR_name = "x" }') };
  const saved = (text) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n").replaceAll("  ", "\t")}`;
  const result = migrateTexts(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, saved(text)])));
  const words = (texts) =>
    under("live/", texts).map(([name, text]) => [name, String(text).trim().split(/\s+/).join(" ")]);
  assert.equal(words(result.texts), words(migrateTexts(files).texts));
  assert.not.match(result.texts["live/a/terragrunt.hcl"], /[^\r]\n/);
});

test("a variable that a script also sets in the environment stays in the variable file", () => {
  const { texts } = migrateTexts({ ...ESTATE, "run.sh": "export TF_VAR_name=x\n" });
  assert.is(texts["live/a/terraform.tfvars"], 'name = "$${a}"\n');
  assert.not.match(texts["live/a/terragrunt.hcl"], "inputs");
});

test("a unit's file goes on hiding its module's own", () => {
  const { texts } = migrateTexts({ ...ESTATE, "modules/app/terraform.tfvars": 'name = "module"\n' });
  assert.is(texts["live/b/terraform.tfvars"], 'name = "b"\n');
});

const FILES = 'required_var_files = ["${get_tfvars_dir()}/own.tfvars", "${get_parent_tfvars_dir()}/all.tfvars"]';

test("a shared map that units merge with different ones gets a review", () => {
  const result = migrateTexts({
    ...ESTATE,
    "live/terraform.tfvars": parentWith(FILES),
    "live/all.tfvars": 'tags = { all = "1" }\n',
    "live/a/own.tfvars": 'tags = { a = "1" }\n',
  });
  assert.is(result.texts["live/all.tfvars"], 'tags = { all = "1" }\n');
  assert.match(reviews(result).join(), "differ among the modules or units");
});

test("files that the environment chooses among take the keys of earlier options, and no others", () => {
  const { texts } = migrateTexts({
    ...ESTATE,
    "live/terraform.tfvars": parentWith(
      'required_var_files = ["${get_parent_tfvars_dir()}/all.tfvars", "${get_env("ENV", "dev")}.tfvars"]',
    ),
    "live/all.tfvars": 'tags = { all = "1" }\n',
    "live/a/terraform.tfvars": unit(INCLUDE + SOURCE, 'tags = { a = "1" }\n'),
    "live/a/dev.tfvars": 'tags = {\n  dev = "1"\n}\n',
    "live/a/prod.tfvars": 'tags = {\n  prod = "1"\n}\n',
  });
  assert.is(texts["live/a/prod.tfvars"], 'tags = {\n  all  = "1"\n  prod = "1"\n}\n');
});

test("a map in -var that 0.11 merged gets a review", () => {
  const result = migrateTexts({
    ...ESTATE,
    "live/terraform.tfvars": parentWith('arguments = ["-var", "size={web=2}"]'),
    "modules/app/size.tf": 'variable "size" {\n  default = { db = "1" }\n}\n',
  });
  assert.match(reviews(result).join(), 'Add these to it: db = "1"');
});

for (const [how, files] of Object.entries({
  "-var": { "live/terraform.tfvars": parentWith('arguments = ["-var", "rules=[{port=\\"80\\"}]"]') },
  env_vars: { "live/terraform.tfvars": parentWith('env_vars = { TF_VAR_rules = "[{port=\\"80\\"}]" }') },
  "an existing terragrunt.hcl": {
    "live/c/terragrunt.hcl":
      'terraform {\n  source = "../../modules//app"\n}\n\ninputs = {\n  rules = [{ port = "80" }]\n}\n',
  },
})) {
  test(`a value from ${how} shows what a variable takes`, () => {
    const estate = { ...ESTATE, "modules/app/rules.tf": 'variable "rules" {\n  default = ["none"]\n}\n' };
    const typeWith = (more) => migrateTexts({ ...estate, ...more }).texts["modules/app/rules.tf"];
    assert.match(typeWith({}), "list(string)");
    assert.match(typeWith(files), /any|list\(map/);
  });
}

test("files that are laid over a remote module get no file or required_providers of their own", () => {
  const { texts } = migrateTexts(
    {
      "app/terraform.tfvars": unit('  terraform {\n    source = "example.com/app.git"\n  }\n'),
      "app/extra.tf": 'resource "null_resource" "a" {}\n',
    },
    { to: "opentofu" },
  );
  assert.equal(Object.keys(texts), ["app/extra.tf", "app/terragrunt.hcl"]);
  assert.match(texts["app/extra.tf"], "required_version");
  assert.not.match(texts["app/extra.tf"], "required_providers");
});

test("a parent named terragrunt.tfvars becomes no unit, and any other keeps its name", () => {
  for (const [old, name] of [
    ["terragrunt.tfvars", "root.hcl"],
    ["common.tfvars", "common.hcl"],
  ]) {
    const include = `  include {\n    path = "\${find_in_parent_folders("${old}")}"\n  }\n`;
    const { texts } = migrateTexts({ [old]: unit("  prevent_destroy = true\n"), "a/terraform.tfvars": unit(include) });
    assert.is(texts[name], "prevent_destroy = true\n");
    assert.match(texts["a/terragrunt.hcl"], `find_in_parent_folders("${name}")`);
  }
});

test("a source that a container mounts is found by the end of its path", () => {
  const mounted = unit(`${INCLUDE}  terraform {\n    source = "/project/modules//app"\n  }\n`, 'tags = { a = "1" }\n');
  assert.match(migrateTexts({ ...ESTATE, "live/a/terraform.tfvars": mounted }).texts["live/a/terragrunt.hcl"], "tags");
});

test("what the cache folder breaks and no setting mends gets a review", () => {
  for (const [files, review] of [
    [{ "main.tf": 'output "a" {\n  value = "${file("../key")}"\n}\n' }, "leaves the repository"],
    [{ "main.tf": 'resource "local_file" "a" {\n  filename = "hosts"\n}\n' }, "writes its file there"],
    [
      { ".gitignore": "state.tf\n", "state.tf": 'terraform {\n  backend "local" {\n    path = "hush"\n  }\n}\n' },
      "path from a file that git ignores",
    ],
    [{ ".terraform/environment": "prod" }, "workspace select prod"],
    [{ "terraform.tfvars": parentWith('arguments = ["-state=a.tfstate"]') }, "path from extra_arguments"],
  ] as const) {
    const result = migrateTexts({ "main.tf": 'variable "a" {}\n', "terraform.tfvars": unit(""), ...files });
    assert.match(reviews(result).join(), review);
  }
});

test("a -var that a module does not declare gets a review", () => {
  const reviewsFor = (word) =>
    reviews(migrateTexts({ ...ESTATE, "live/terraform.tfvars": parentWith(`arguments = ["-var", "${word}"]`) }));
  assert.equal(reviewsFor("name=a"), []);
  assert.match(reviewsFor("bucket=a").join(), "does not declare bucket, such as modules/app");
});

test("a unit's file with a syntax error stops its module", () => {
  const broken = unit(INCLUDE + SOURCE, "name = [\n");
  const { texts, findings } = migrateTexts({ ...ESTATE, "live/b/terraform.tfvars": broken });
  assert.equal(texts, { ...ESTATE, "live/b/terraform.tfvars": broken });
  assert.is(findings.find(({ severity }) => severity === "error").path, "live/b/terraform.tfvars");
});

test("a unit that is left over finds a parent that is converted already", () => {
  const left = { "live/c/terraform.tfvars": unit(INCLUDE + SOURCE, 'name = "c"\n') };
  const { texts } = migrateTexts({ ...migrateTexts(ESTATE).texts, ...left });
  assert.is(texts["live/c/terragrunt.hcl"], texts["live/b/terragrunt.hcl"].replace('"b"', '"c"'));
});

test("a reader finds the module behind a unit's state by the key in remote_state", () => {
  const state = (key) => `  remote_state {\n    backend = "s3"\n    config {\n      key = "${key}"\n    }\n  }\n`;
  const reader = (key) =>
    migrateTexts({
      "live/a/terraform.tfvars": unit(state("${path_relative_to_include()}/one") + SOURCE),
      "modules/app/main.tf": 'terraform {\n  backend "s3" {}\n}\n\noutput "ids" {\n  value = ["a"]\n}\n',
      "reader/main.tf": `data "terraform_remote_state" "x" {\n  backend = "s3"\n  config {\n    key = "${key}"\n  }\n}\n\noutput "ids" {\n  value = ["\${data.terraform_remote_state.x.ids}"]\n}\n`,
    }).texts["reader/main.tf"];
  assert.match(reader("one"), "value = data.terraform_remote_state.x.outputs.ids\n");
  assert.match(reader("another"), "flatten(");
});

test("vendor-modules migrates a fetched source with the unit's values, and copies nothing that a run left there", () => {
  const cache = "live/a/.terragrunt-cache/unit/source";
  const remote = unit(
    '  terraform {\n    source = "git::https://example.com/infra.git//app?ref=v1"\n  }\n',
    'tags = {\n  a = "1"\n}\n',
  );
  const folder = folderWith({
    "live/a/terraform.tfvars": remote,
    "live/b/terraform.tfvars": remote,
    "live/a/secret.auto.tfvars": 'password = "hush"\n',
    [`${cache}/app/main.tf`]: 'terraform {\n  backend "s3" {}\n}\n\nvariable "tags" {\n  default = { d = "1" }\n}\n',
    [`${cache}/app/secret.auto.tfvars`]: 'password = "hush"\n',
    [`${cache}/app/key.pem`]: "hush",
    [`${cache}/.terragrunt-source-version`]: createHash("sha1").update("ref=v1").digest("base64url"),
  });
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(join(folder, cache, "app/key.pem"), tomorrow, tomorrow);
  const result = migrateInPlace(folder, { with: ["vendor-modules"] });
  const texts = readTree(folder);
  assert.equal(reviews(result), []);
  assert.equal(
    under("vendored/", texts).map(([name]) => name),
    ["vendored/infra-v1/app/main.tf"],
  );
  assert.match(texts["vendored/infra-v1/app/main.tf"], "map(string)");
  assert.is(
    texts["live/b/terragrunt.hcl"],
    'terraform {\n  source = "../../vendored//infra-v1/app"\n}\n\ninputs = {\n  tags = {\n    d = "1"\n    a = "1"\n  }\n}\n',
  );
});

test.run();
