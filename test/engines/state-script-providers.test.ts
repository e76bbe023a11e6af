import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { addToMirror, installProvider } from "../../scripts/toolchain/conda.ts";
import { MAJOR_RELEASES } from "../../src/analysis/schema/majors.ts";
import { COMMAND } from "../cli/support.ts";
import {
  Engine,
  idsIn,
  inScratchFolder,
  OFFLINE,
  PROVIDERS,
  programPath,
  runIn,
  ScriptedEstate,
  terraform011,
} from "./support/index.ts";

const OPTIONS = ["--to", "opentofu", "--providers", "latest"];
const STATES = ["terraform.tfstate", "terraform.tfstate.d/stage/terraform.tfstate"];

const ESTATE = {
  "app/main.tf":
    'variable "bytes" {\n  default = 4\n}\n\nmodule "name" {\n  source = "../name"\n  bytes  = "${var.bytes}"\n}\n\noutput "name" {\n  value = "${module.name.suffix}"\n}\n',
  "app/stage.tfvars": "bytes = 2\n",
  "name/main.tf":
    'variable "bytes" {}\n\nresource "random_id" "a" {\n  byte_length = "${var.bytes}"\n}\n\noutput "suffix" {\n  value = "${random_id.a.b64}"\n}\n',
};

// The newest random provider refuses a state in 0.11's form, and has no b64.
test("verify and the script go from 0.11 to the newest provider, with one write of the code", () =>
  inScratchFolder(async (scratch) => {
    const mirror = join(scratch, "mirror");
    const newest = MAJOR_RELEASES.random.at(-1);
    for (const version of [PROVIDERS.random, newest])
      addToMirror(mirror, "random", version, installProvider("random", version));
    const opentofu = new Engine("OpenTofu", "tofu", mirror);
    const estate = new ScriptedEstate(scratch, ESTATE, OPTIONS, { terraform011, opentofu });
    const ids = () => STATES.map((name) => idsIn(readFileSync(join(estate.folder, "app", name), "utf8")));
    await estate.applyOld(["app"], ["default", "stage"]);
    const original = ids();

    const verify = async (...args) => {
      const command = [
        ...COMMAND,
        "verify",
        ...OPTIONS,
        "--engine",
        programPath("tofu"),
        "--plugin-dir",
        mirror,
        ...args,
      ];
      const { status, stdout, stderr } = await runIn(OFFLINE, estate.folder, [process.execPath, ...command]);
      assert.is(status, 0, stdout + stderr);
      return stdout;
    };
    assert.match(await verify(), /Not checked:\n {2}The move of random to a later major.*--online/);
    const online = await verify("--online");
    assert.match(online, ": 2 same.");
    assert.not.match(online, /later major|nothing was refreshed/);

    estate.makeScript();
    await estate.passes("before");
    estate.write();
    estate.environment.TF_CLI_ARGS_init = `-backend-config="workspace_dir=terraform.tfstate.d" -plugin-dir=${mirror}`;
    assert.equal(await estate.passes("after"), ["app default no change", "app stage no change"]);
    await estate.passes("apply");
    assert.match(readFileSync(join(estate.folder, "app/.terraform.lock.hcl"), "utf8"), `"${newest}"`);
    assert.equal(ids(), original);

    estate.restoreCode();
    delete estate.environment.TF_CLI_ARGS_init;
    await estate.passes("rollback");
  }));

test.run();
