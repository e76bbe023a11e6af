import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Engine, inScratchFolder, MIRROR, PLUGINS, ScriptedEstate, withAwsMock, writeTree } from "./support/index.ts";

const rootWith = (workspaces) => `terraform {
  backend "remote" {
    hostname     = "localhost:8000"
    organization = "example"

    workspaces {
      ${workspaces}
    }
  }
}

resource "random_id" "a" {
  byte_length = 4
}
`;

const CLI_CONFIG = `host "localhost:8000" {
  services = {
    "tfe.v2"   = "http://localhost:8000/api/v2/"
    "tfe.v2.1" = "http://localhost:8000/api/v2/"
    "state.v2" = "http://localhost:8000/api/v2/"
  }
}

credentials "localhost:8000" {
  token = "mock"
}
`;

const ROOTS = { "named/main.tf": rootWith('name = "single"'), "prefixed/main.tf": rootWith('prefix = "app-"') };
const rows = (result) => [`named default ${result}`, `prefixed prod ${result}`];

test("a remote backend with a prefix, and one that becomes a cloud block, have no default workspace", () =>
  withAwsMock((mock) =>
    inScratchFolder(async (scratch) => {
      const program = join(import.meta.dirname, "support/state-service.ts");
      const service = spawn(...mock.command(process.execPath, [program, "single", "app-prod"], "/"));
      using _ = { [Symbol.dispose]: () => service.stdin.end() };
      await once(service.stdout, "data");
      writeTree(scratch, { ".terraformrc": CLI_CONFIG });
      const place = { ...mock, environment: { ...mock.environment, TF_CLI_CONFIG_FILE: undefined, HOME: scratch } };
      const terraform011 = new Engine("Terraform 0.11", "terraform-0.11", PLUGINS, place);
      const opentofu = new Engine("OpenTofu", "tofu", MIRROR, place);
      const estate = new ScriptedEstate(scratch, ROOTS, ["--to", "opentofu", "--with", "cloud-block"], {
        terraform011,
        opentofu,
      });
      await estate.applyOld(["named"]);
      const prefixed = join(estate.folder, "prefixed");
      writeTree(prefixed, { ".terraform/environment": "prod" });
      await terraform011.run(prefixed, "init", `-plugin-dir=${PLUGINS}`);
      await terraform011.apply(prefixed);

      estate.makeScript();
      assert.equal(await estate.passes("before"), rows("backed up"));
      estate.write();
      assert.equal(await estate.passes("after"), rows("no change"));
      assert.equal(await estate.passes("apply"), rows("applied, no change"));
      estate.restoreCode();
      assert.equal(await estate.passes("rollback"), rows("restored, no change"));
    }),
  ));

test.run();
