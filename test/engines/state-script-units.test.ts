import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { COMMAND } from "../cli/support.ts";
import {
  idsIn,
  inScratchFolder,
  MIRROR,
  OFFLINE,
  PLUGINS,
  programPath,
  runIn,
  ScriptedEstate,
  writeTree,
} from "./support/index.ts";

const unit = (module, more, values) => `terragrunt = {
  include {
    path = "\${find_in_parent_folders()}"
  }

  terraform {
    source = "../../modules//${module}"
  }
${more}}

${values}
`;

const ESTATE = {
  ".git/HEAD": "",
  "live/terraform.tfvars": `terragrunt = {
  remote_state {
    backend = "local"

    config {
      path = "\${get_parent_tfvars_dir()}/../../states/\${path_relative_to_include()}.tfstate"
    }
  }
}
`,
  "live/app/terraform.tfvars": unit("node", '\n  dependencies {\n    paths = ["../network"]\n  }\n', "size = 5"),
  "live/network/terraform.tfvars": unit("node", "", "size = 3"),
  "live/zone/terraform.tfvars": "terragrunt = {}\n\nbytes = 2\n",
  "live/zone/main.tf": 'variable "bytes" {}\n\nresource "random_id" "a" {\n  byte_length = "${var.bytes}"\n}\n',
  "modules/node/main.tf": `terraform {
  backend "local" {}
}

variable "size" {}

data "template_file" "boot" {
  template = "quorum \${var.size / 2}"
}

resource "null_resource" "a" {
  triggers {
    boot = "\${data.template_file.boot.rendered}"
  }
}
`,
};

/** Terragrunt 0.18 is on no channel that the tests install from. This does what it did for these three units. */
const STAND_IN = `#!/bin/sh
[ "$1" != --version ] || { echo "terragrunt version v0.18.7"; exit; }
if grep -q source terraform.tfvars; then
  state=$PWD/../../../states/\${PWD##*/}.tfstate
  mkdir -p .terragrunt-cache/old && cp ../../modules/node/main.tf terraform.tfvars .terragrunt-cache/old && cd .terragrunt-cache/old
  [ "$1" != init ] || set -- "$@" "-backend-config=path=$state"
fi
[ "$1" = init ] || [ -d .terraform/plugins ] || [ "$TERRAGRUNT_AUTO_INIT" != false ] || exit 1
exec "$TERRAGRUNT_TFPATH" "$@"
`;

const UNITS = ["live/network", "live/app", "live/zone"];
const STATES = ["states/network.tfstate", "states/app.tfstate", "estate/live/zone/terraform.tfstate"];
const rows = (result) => UNITS.map((name) => `${name} default ${result}`);

test("units are verified, go through today's Terragrunt in the order of their dependencies, and come back", () =>
  inScratchFolder(async (scratch) => {
    const estate = new ScriptedEstate(scratch, ESTATE, ["--to", "opentofu"]);
    const old = join(scratch, "terragrunt-0.18");
    writeTree(scratch, { "terragrunt-0.18": STAND_IN, "states/.keep": "" });
    chmodSync(old, 0o755);
    Object.assign(estate.environment, { TFLIFT_OLD_TERRAGRUNT: old, TFLIFT_NEW_TERRAGRUNT: programPath("terragrunt") });
    for (const folder of UNITS.map((name) => join(estate.folder, name))) {
      for (const args of [
        ["init", `-plugin-dir=${PLUGINS}`],
        ["apply", "-auto-approve"],
      ])
        await runIn(OFFLINE, folder, [old, ...args], { TERRAGRUNT_TFPATH: programPath("terraform-0.11") });
    }
    const ids = () => STATES.map((name) => idsIn(readFileSync(join(scratch, name), "utf8")));
    const original = ids();
    assert.is(original.flat().length, 3);

    const engines = [
      "--engine",
      programPath("tofu"),
      "--plugin-dir",
      MIRROR,
      "--terragrunt",
      programPath("terragrunt"),
    ];
    const oldEngine = ["--old-engine", programPath("terraform-0.11"), "--old-plugin-dir", PLUGINS];
    const { stdout, stderr } = await runIn(OFFLINE, estate.folder, [
      process.execPath,
      ...COMMAND,
      "verify",
      ...engines,
      ...oldEngine,
    ]);
    assert.equal(stdout.replace(/ +/g, " ").split("\n").slice(-4, -1), rows("no difference: 1 same"), stdout + stderr);
    assert.is(stdout.match(/beside Terraform v0\.11/g).length, 3, stdout);

    estate.makeScript();
    assert.equal(await estate.passes("before"), rows("backed up"));
    await estate.stops(/reads terragrunt\.hcl, which is not here/, "after");
    estate.write();
    assert.equal(await estate.passes("after"), rows("no change"));
    assert.equal(await estate.passes("apply"), rows("applied, no change"));
    assert.equal(ids(), original);

    estate.restoreCode();
    for (const name of UNITS) rmSync(join(estate.folder, name, "terragrunt.hcl"));
    assert.equal(await estate.passes("rollback"), rows("restored, no change"));
  }));

test.run();
