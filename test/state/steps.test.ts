import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { shellQuote } from "../../src/state/script.ts";
import { tflift } from "../cli/support.ts";
import { migrateInPlace, withFiles } from "../support/scratch.ts";

const ESTATE = {
  "root/main.tf": `
terraform {
  backend "s3" {}
}

provider "yandex" {}

module "1st" {
  source = "../node"
  name   = "a"
}
`,
  "node/main.tf": `
variable "name" {}

data "template_file" "boot" {
  template = "boot"
}

data "template_file" "2nd" {
  template = "again"
}

resource "null_resource" "3d" {
  triggers {
    boot = "\${data.template_file.boot.rendered} \${data.template_file.2nd.rendered} \${var.name}"
  }
}
`,
};

const stepsIn = (folder, options) =>
  migrate({ cwd: folder, with: ["rename-resources"], ...options }).stateSteps.map(
    ({ root, when, args }) => `${relative(folder, root)} ${when} ${args.join(" ")}`,
  );

const FOR_ANY_TARGET = [
  "root before state mv module.1st module._1st",
  "root before state mv module._1st.null_resource.3d module._1st.null_resource._3d",
  "root before state rm module._1st.data.template_file.2nd",
  "root after state rm module._1st.data.template_file.boot",
];

test("the route fits the target", () =>
  withFiles(ESTATE, (folder) => {
    assert.equal(stepsIn(folder, {}), FOR_ANY_TARGET);
    assert.equal(stepsIn(folder, { to: "opentofu" }), [
      ...FOR_ANY_TARGET,
      "root after state replace-provider -auto-approve -- -/null hashicorp/null",
      "root after state replace-provider -auto-approve -- -/yandex yandex-cloud/yandex",
    ]);
  }));

test("a root gets the steps of a child that is migrated alone", () =>
  withFiles(ESTATE, (folder) => {
    assert.ok(
      stepsIn(folder, { paths: ["node"], root: folder }).includes(
        "root after state rm module.1st.data.template_file.boot",
      ),
    );
  }));

test("a root that stays on 0.11 has no steps, and nor has one that is done", () =>
  withFiles(ESTATE, (folder) => {
    assert.equal(stepsIn(folder, { to: "opentofu", with: [] }), []);
    const { status, stdout, stderr } = tflift(folder, ["steps", "--to", "opentofu"]);
    assert.equal([status, stdout], [1, ""]);
    assert.match(stderr, "rename-resources");

    migrateInPlace(folder, { to: "opentofu", with: ["rename-resources"] });
    assert.equal(stepsIn(folder, { to: "opentofu" }), []);
  }));

test("code that went to 0.12 earlier still needs its providers' sources", () =>
  withFiles(ESTATE, (folder) => {
    migrateInPlace(folder, { with: ["rename-resources"] });
    assert.equal(
      stepsIn(folder, { to: "terraform" }).map((step) => step.split(" ").at(-1)),
      ["hashicorp/null", "yandex-cloud/yandex"],
    );
  }));

const rootWith = (text) => `terraform {\n  backend "s3" {}\n}\n\n${text}\n`;
const PLAIN = 'resource "null_resource" "a" {\n  triggers {\n    half = "${5 / 2}"\n  }\n}\n';

/** The folders in the script, in order. */
function steps(files, ...args) {
  const { status, stdout, stderr } = withFiles(files, (folder) =>
    tflift(folder, ["steps", "--to", "opentofu", ...args]),
  );
  return { status, stderr, stdout, roots: Array.from(stdout.matchAll(/^ {2}folder='(.*)'$/gm), ([, name]) => name) };
}

test("a root is left out if the target cannot load a provider that its module pins", () => {
  const { status, stderr, roots } = steps({
    "good/main.tf": rootWith(PLAIN),
    "stuck/main.tf": rootWith('module "a" {\n  source = "../child"\n}'),
    "child/main.tf": 'provider "aws" {\n  version = "~> 1.60"\n}\n',
  });
  assert.equal([status, roots], [1, ["good"]]);
  assert.match(stderr, /leaves out stuck:\n {2}child pins aws to "~> 1.60"/);
});

test("a root is left out if it calls a remote module for 0.11", () => {
  const source = "git::https://example.invalid/a.git?ref=v1";
  const { status, stderr, roots } = steps({
    "main.tf": rootWith(`module "a" {\n  source = "${source}"\n}`),
    ".terraform/modules/modules.json": JSON.stringify({ Modules: [{ Source: source, Dir: ".terraform/modules/1f" }] }),
    ".terraform/modules/1f/main.tf": PLAIN,
  });
  assert.equal([status, roots], [1, []]);
  assert.match(stderr, "calls module.a, a remote module for 0.11");
});

test("a root is left out if the paths leave its child on 0.11", () => {
  const files = {
    "prod/main.tf": rootWith('module "a" {\n  source = "../child"\n}'),
    "child/main.tf": PLAIN,
    ".git/HEAD": "",
  };
  const { status, stderr, roots } = steps(files, "prod");
  assert.equal([status, roots], [1, []]);
  assert.match(stderr, "child keeps code for 0.11");
  assert.equal(steps(files, "prod", "child").roots, ["prod"]);
});

const layers = (release) => ({
  ".git/HEAD": "",
  "app/main.tf": `terraform {\n  required_version = "${release}"\n}\n\ndata "terraform_remote_state" "net" {\n  backend = "s3"\n  config {\n    key = "net"\n  }\n}\n\noutput "id" {\n  value = "\${data.terraform_remote_state.net.id}"\n}\n`,
  "net/main.tf": 'terraform {\n  backend "s3" {\n    key = "net"\n  }\n}\n\noutput "id" {\n  value = "${1}"\n}\n',
});

test("a producer is left out if a reader that stays behind is pinned too low to read it", () => {
  const { status, stderr, roots } = steps(layers("0.11.7"), "net");
  assert.equal([status, roots], [1, []]);
  assert.match(stderr, /app reads its state.*0\.11\.15/);
  assert.equal(steps(layers("0.11.7")).roots, ["net", "app"]);
  assert.equal(steps(layers("~> 0.11.7"), "net").roots, ["net"]);
});

test("the script stops if its old engine is too old for a reader that stays behind", () =>
  withFiles(layers("~> 0.11.7"), (folder) => {
    writeFileSync(join(folder, "old"), "#!/bin/sh\necho Terraform v0.11.13\n", { mode: 0o755 });
    writeFileSync(join(folder, "steps.sh"), tflift(folder, ["steps", "--to", "opentofu"]).stdout);
    const env = { PATH: process.env.PATH, HOME: folder, TFLIFT_OLD: "./old" };
    const { status, stdout } = spawnSync("sh", ["steps.sh", "before", "net"], { cwd: folder, env, encoding: "utf8" });
    assert.match(stdout, /net +- +STOPPED. app reads this state.*0\.11\.14/);
    assert.is(status, 1);
  }));

test("a root with a backup keeps its way back, if it is left out or now passes for modern", () => {
  const files = {
    "infra/stuck/main.tf": rootWith('provider "aws" {\n  version = "~> 1.60"\n}'),
    "infra/converted/main.tf": rootWith('output "a" {\n  value = "${path.module}"\n}'),
    "infra/converted/.terraform.lock.hcl": "",
    "tflift-backups/infra/stuck/default.tfstate": '{"version": 3}',
    "tflift-backups/infra-123/converted/prod.tfstate": '{"version": 3}',
  };
  withFiles(files, (home) => {
    const options = { cwd: join(home, "infra"), env: { PATH: process.env.PATH, HOME: home }, encoding: "utf8" };
    const input = tflift(options.cwd, ["steps", "--to", "opentofu"], options).stdout;
    assert.is(input.match(/old_release='Terraform v0\.11\.'/g).length, 2);
    const rows = (phase) => spawnSync("sh", ["-s", phase], { ...options, input }).stdout;
    assert.is(rows("after").match(/left out: only "rollback" takes it/g).length, 2);
    assert.is(rows("rollback").match(/Cannot run terraform|and this needs Terraform v0\.11/g).length, 2);
  });
});

const unitWith = (settings) => `terragrunt = {\n${settings}\n}\n`;
const sourced = (source) => `terraform {\n  source = "${source}"\n}`;
const IN_S3 = 'remote_state {\n  backend = "s3"\n  config {\n    key = "a"\n  }\n}';

test("units come in the order of their dependencies, and an unsafe one is refused", () => {
  const { status, stderr, roots } = steps({
    "code/main.tf": rootWith(PLAIN),
    "stateless/main.tf": PLAIN,
    "a/terraform.tfvars": unitWith(`${sourced("../code")}\n${IN_S3}\ndependencies {\n  paths = ["../b"]\n}`),
    "b/terraform.tfvars": unitWith(`${sourced("git::https://example.invalid/b.git")}\n${IN_S3}`),
    "cached/terraform.tfvars": unitWith(sourced("../stateless")),
    "skipped/terraform.tfvars": unitWith(`${sourced("../code")}\nskip = true`),
  });
  assert.equal([status, roots], [1, ["b", "a"]]);
  assert.match(stderr, /leaves out cached:\n {2}Its state is in Terragrunt's cache/);
  assert.match(stderr, /leaves out skipped:\n {2}Terragrunt skips it/);
});

test("a unit whose backend a hook copies in has a state", () => {
  const hook =
    'terraform {\n  after_hook "c" {\n    commands = ["init-from-module"]\n    execute = ["cp", "${get_tfvars_dir()}/../common/backend.tf", "."]\n  }\n}';
  const { roots, stdout } = steps({
    "app/main.tf": PLAIN,
    "app/terraform.tfvars": unitWith(hook),
    "common/backend.tf": rootWith(""),
  });
  assert.equal(roots, ["app"]);
  assert.match(stdout, "backend='s3'");
});

test("a step that a change carries is run by the function that fits it", () => {
  const template = 'resource "template_file" "a" {\n  template = "a"\n}\n';
  assert.match(steps({ "main.tf": rootWith(template) }).stdout, "forget 'template_file.a'");
});

test("modules that each call the next twice get an answer, or a refusal that names the limit", () => {
  const levels = (last) => {
    const calls = (level) =>
      ["a", "b"].map((name) => `module "${name}" {\n  source = "../m${level + 1}"\n}\n`).join("");
    const files = Array.from({ length: 30 }, (_, level) => [`m${level}/main.tf`, calls(level)]);
    return { ...Object.fromEntries(files), "m30/main.tf": last };
  };
  assert.equal(steps(levels(PLAIN)).roots, ["m0"]);
  const { status, stderr } = steps(levels('data "template_file" "a" {\n  template = "a"\n}\n'));
  assert.is(status, 1);
  assert.match(stderr, "more than 100,000 addresses");
});

test("the shell reads a quoted name back as it was", async () => {
  const names = await fc.sample(fc.string({ unit: fc.constantFrom(..."a'\"$`\\ \n;*!я") }), { seed: 1, numRuns: 200 });
  const { stdout } = spawnSync("sh", ["-c", `printf '%s\\0' ${names.map(shellQuote).join(" ")}`], { encoding: "utf8" });
  assert.equal(stdout.split("\0").slice(0, -1), names);
});

test.run();
