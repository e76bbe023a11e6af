import { spawnSync } from "node:child_process";
import { relative } from "node:path";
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

test("the shell reads a quoted name back as it was", async () => {
  const names = await fc.sample(fc.string({ unit: fc.constantFrom(..."a'\"$`\\ \n;*!я") }), { seed: 1, numRuns: 200 });
  const { stdout } = spawnSync("sh", ["-c", `printf '%s\\0' ${names.map(shellQuote).join(" ")}`], { encoding: "utf8" });
  assert.equal(stdout.split("\0").slice(0, -1), names);
});

test.run();
