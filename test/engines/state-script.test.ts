import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ENGINE_ENVIRONMENT } from "../../scripts/toolchain/offline.ts";
import { tflift } from "../cli/support.ts";
import {
  inScratchFolder,
  MIRROR,
  offline,
  opentofu,
  PLUGINS,
  programPath,
  terraform011,
  writeTree,
} from "./support/index.ts";

const APP = "it's an app";
const LAYERS = ["network", APP];
const STATES = { default: "terraform.tfstate", stage: "terraform.tfstate.d/stage/terraform.tfstate" };

const ESTATE = {
  "network/main.tf": `
terraform {
  backend "local" {}
}

resource "random_id" "1c" {
  count       = "\${terraform.workspace == "stage" ? 1 : 2}"
  byte_length = 4
}

output "ids" {
  value = ["\${random_id.1c.*.hex}"]
}
`,
  [`${APP}/main.tf`]: `
data "terraform_remote_state" "network" {
  backend = "local"

  config {
    path = "../network/\${terraform.workspace == "stage" ? "${STATES.stage}" : "${STATES.default}"}"
  }
}

module "2nd" {
  source  = "../modules/node"
  network = "\${data.terraform_remote_state.network.ids[0]}"
}
`,
  "modules/node/main.tf": `
variable "network" {}

data "template_file" "boot" {
  count    = 2
  template = "join $\${network}"

  vars {
    network = "\${var.network}"
  }
}

resource "null_resource" "3d" {
  triggers {
    boot = "\${data.template_file.boot.0.rendered}"
  }
}
`,
};

/** The ids of the managed resources, from a state of either format. */
function idsIn(path) {
  const { modules, resources } = JSON.parse(readFileSync(path, "utf8"));
  const old = modules?.flatMap((module) => Object.entries(module.resources)).filter(([key]) => !/^data\./.test(key));
  const later = resources?.filter(({ mode }) => mode === "managed").flatMap(({ instances }) => instances);
  return (old?.map(([, { primary }]) => primary.id) ?? later.map(({ attributes }) => attributes.id)).sort();
}

test("the script takes two layers with two workspaces from 0.11 to OpenTofu", () =>
  inScratchFolder(async (scratch) => {
    const estate = join(scratch, "estate");
    const paths = LAYERS.flatMap((layer) => Object.values(STATES).map((state) => join(estate, layer, state)));
    const texts = () => paths.map((path) => readFileSync(path, "utf8"));
    writeTree(estate, ESTATE);
    for (const folder of LAYERS.map((layer) => join(estate, layer))) {
      await terraform011.init(folder);
      await terraform011.apply(folder);
      await terraform011.run(folder, "workspace", "new", "stage");
      await terraform011.apply(folder);
    }
    const ids = paths.map(idsIn);
    const original = texts();
    assert.equal(
      ids.map(({ length }) => length),
      [2, 1, 1, 1],
    );

    const options = ["--to", "opentofu", "--with", "rename-resources"];
    writeTree(scratch, { "steps.sh": tflift(estate, ["steps", ...options]).stdout });
    const script = (phase, ...roots) => {
      const { status, stdout, stderr } = spawnSync(...offline("sh", ["../steps.sh", phase, ...roots]), {
        cwd: estate,
        encoding: "utf8",
        env: {
          ...ENGINE_ENVIRONMENT,
          TFLIFT_OLD: programPath("terraform-0.11"),
          TFLIFT_NEW: programPath("tofu"),
          TFLIFT_BACKUPS: "../backups",
          TF_CLI_ARGS_init: `-plugin-dir=${phase === "before" ? PLUGINS : MIRROR}`,
        },
      });
      return { status, printed: stdout + stderr };
    };
    const succeeds = (...args) => {
      const { status, printed } = script(...args);
      assert.is(status, 0, printed);
      return printed;
    };
    const stops = (pattern, ...args) => {
      const before = texts();
      const { status, printed } = script(...args);
      assert.match(printed, pattern);
      assert.is(status, 1);
      assert.equal(texts(), before, "a stop leaves the states alone");
    };

    stops(/There is no backup/, "after");
    writeTree(estate, { "network/new.tf": 'resource "random_id" "new" {\n  byte_length = 1\n}\n' });
    stops(/The old code plans changes/, "before");
    writeTree(estate, { "network/new.tf": "" });

    succeeds("before");
    succeeds("before", "network");
    const backups = LAYERS.flatMap((layer) =>
      Object.keys(STATES).map((name) => join(scratch, "backups", layer, `${name}.tfstate`)),
    );
    assert.equal(
      backups.map((path) => JSON.parse(readFileSync(path, "utf8"))),
      original.map((text) => JSON.parse(text)),
      "a second run keeps the first backups",
    );
    assert.is(statSync(backups[0]).mode & 0o077, 0);
    stops(/Is the new code in place/, "after");

    assert.is(tflift(estate, ["--write", ...options]).status, 0);
    assert.is(succeeds("after").match(/No resource changes/g).length, 4);
    const converted = texts();
    assert.not.match(converted.join(), /template|\/-\/(?!terraform)/);
    succeeds("after", APP);
    assert.equal(texts(), converted, "a second run writes nothing");
    assert.equal(
      readdirSync(join(estate, APP)).filter((name) => /\d\.backup$/.test(name)),
      [],
    );

    for (const folder of LAYERS.map((layer) => join(estate, layer))) {
      assert.equal(await opentofu.apply(folder), []);
      await opentofu.run(folder, "workspace", "select", "default");
      assert.equal(await opentofu.apply(folder), []);
    }
    assert.equal(paths.map(idsIn), ids);
  }));

test.run();
