import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";

const MODULE = `variable "db" {
  default = { user = "app" }
}

resource "null_resource" "a" {
  triggers {
    db = "\${jsonencode(var.db)}"
  }
}
`;
const MAP = 'db {\n  host = "prod"\n}\n';
const NOTES = "owner {\n}\n";
const MERGED = 'db = {\n  user = "app"\n  host = "prod"\n}\n';

const serious = ({ findings }) => findings.filter(({ severity }) => severity !== "note");

/** All that a run hands on, but for the file itself. */
function allBut(name, { texts, findings, changes }) {
  return JSON.stringify([{ ...texts, [name]: "" }, findings, changes]);
}

test("a map in an ignored file is not merged into a tracked one", () => {
  const result = migrateTexts({
    ".gitignore": "terraform.tfvars\n",
    "main.tf": MODULE,
    "terraform.tfvars": 'db = { hushkey = "hushvalue" }\n',
    "prod.auto.tfvars": MAP,
    "prod.tfvars": MAP,
  });
  assert.not.match(allBut("terraform.tfvars", result), "hush");
  for (const name of ["prod.auto.tfvars", "prod.tfvars"]) assert.is(result.texts[name], MERGED);
  assert.match(serious(result).find(({ path }) => path === "prod.auto.tfvars").message, "its keys are not copied");
});

test("clean-ups write nothing that they read in an ignored file", () => {
  const main = `terraform {
  required_version = ">= 1.1"
}

variable "names" {
  type = list(string)
}

variable "disk" {
  type = any
}

resource "null_resource" "a" {
  count    = length(var.names)
  triggers = { name = var.names[count.index], size = var.disk.size }
}
`;
  const files = { "main.tf": main, "terraform.tfvars": 'names = ["hushname"]\ndisk = { size = 1, hushkey = "a" }\n' };
  const options = { to: "terraform", with: ["for-each", "object-types"] };
  const tracked = allBut("terraform.tfvars", migrateTexts(files, options));
  for (const text of ["hushname", "hushkey"]) assert.match(tracked, text);
  assert.not.match(allBut("terraform.tfvars", migrateTexts({ ...files, ".gitignore": "*.tfvars\n" }, options)), "hush");
});

test("an ignored file does not get a name that git would track", () => {
  const files = { ".gitignore": "*.tfvars\n", "main.tf": MODULE, "a.tfvars": '{ "db": { "user": "hush" } }\n' };
  const result = migrateTexts(files, { paths: [".", "a.tfvars"] });
  assert.not.match(allBut("a.tfvars", result), "hush");
  assert.match(serious(result)[0].remedy, "Add a.tfvars.json to .gitignore");
});

for (const [script, command, path] of [
  ["app/Makefile", "plan:\n\tterraform plan -var-file=prod.vars\n", "app/prod.vars"],
  ["app/Makefile", "VARS := prod.vars\nplan:\n\tterraform plan -var-file $(VARS)\n", "app/prod.vars"],
  ["app/Makefile", 'plan:\r\n\tterraform plan -var-file="envs/$(ENV)"\r\n', "app/envs/prod"],
  ["bin/deploy", 'cd app\nterraform apply -var-file="$ROOT/envs/${1}.hcl"\n', "envs/prod.hcl"],
  [".github/workflows/ci.yml", "run: terraform plan -var-file=${{ matrix.env }}.conf\n", "app/prod.conf"],
  ["atlantis.yaml", 'extra_args: ["-var-file", "prod.vars"]\n', "app/prod.vars"],
]) {
  test(`${script} makes a variable file of ${path}`, () => {
    const others = {
      "app/envs/README": "Values for each environment.\n",
      "app/envs/notes": NOTES,
      "app/other.txt": MAP,
    };
    const result = migrateTexts({ "app/main.tf": MODULE, [script]: command, [path]: MAP, ...others });
    assert.is(result.texts[path], MERGED);
    assert.is(result.texts["app/envs/notes"], NOTES);
    assert.is(result.texts["app/other.txt"], MAP);
    assert.equal(serious(result), []);
  });
}

test("a passed file may be given as a path, and no other may", () => {
  const files = { "main.tf": MODULE, "run.sh": "terraform plan -var-file=a.vars\n", "a.vars": MAP, "b.vars": MAP };
  assert.is(migrateTexts(files, { paths: ["main.tf", "a.vars"] }).texts["a.vars"], MERGED);
  assert.throws(() => migrateTexts(files, { paths: ["b.vars"] }), /b\.vars is not a \.tf/);
});

test("an encrypted variable file stops its module, unless it is excluded", () => {
  const files = { "main.tf": MODULE, "secret.tfvars": Buffer.from("\0GITCRYPT\0\xff\xfe", "latin1") };
  assert.is(serious(migrateTexts(files))[0].severity, "error");
  const result = migrateTexts(files, { exclude: ["secret.tfvars"] });
  assert.equal(serious(result), []);
  assert.match(result.texts["versions.tf"], "required_version");
});

test.run();
