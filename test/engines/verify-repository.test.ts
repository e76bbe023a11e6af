import { existsSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { COMMAND } from "../cli/support.ts";
import {
  inScratchFolder,
  MIRROR,
  OFFLINE,
  opentofu,
  parallelTest,
  programPath,
  runIn,
  terraform011,
  writeTree,
} from "./support/index.ts";

const test = suite("verify on a repository");

function verify(folder, ...args) {
  const engine = ["--engine", programPath("tofu"), "--plugin-dir", MIRROR];
  return runIn(OFFLINE, folder, [process.execPath, ...COMMAND, "verify", ...engine, ...args]);
}

const ESTATE = {
  ".git/HEAD": "",
  "prod/main.tf":
    'variable "nodes" {\n  default = 4\n}\n\nmodule "web" {\n  source = "../web"\n  nodes  = "${var.nodes}"\n}\n',
  "prod/live.tfvars": "nodes = 7\n",
  "web/main.tf":
    'variable "nodes" {}\n\nresource "null_resource" "a" {\n  triggers = {\n    quorum = "${var.nodes / 2}"\n  }\n}\n',
  "dns/main.tf": 'resource "random_id" "zone" {\n  byte_length = 4\n}\n',
};

parallelTest(test, "every root is planned in its selected workspace, with the code that the paths give", () =>
  inScratchFolder(async (folder) => {
    writeTree(folder, ESTATE);
    const [prod, dns] = ["prod", "dns"].map((name) => join(folder, name));
    await terraform011.init(prod);
    await terraform011.run(prod, "workspace", "new", "live");
    await terraform011.apply(prod, "-var-file=live.tfvars");
    await terraform011.init(dns);
    await terraform011.apply(dns);
    writeTree(folder, { "broken/main.tf": 'resource "random_id" "a" {}\n' });

    // 0.11 finds its providers where its init did.
    const all = await verify(folder, "--old-engine", programPath("terraform-0.11"));
    assert.equal(all.stdout.replace(/ +/g, " ").split("\n").slice(-5, -1), [
      "ROOT WORKSPACE RESULT",
      "broken default NO PLAN",
      "dns default no difference: 1 same",
      "prod live no difference: 1 same",
    ]);
    assert.match(all.stdout, /workspace live with OpenTofu.*beside Terraform v0\.11/);
    assert.is(all.status, 2);

    const alone = await verify(folder, "prod");
    assert.match(alone.stdout, /triggers\.quorum: "3" -> "3\.5"[\s\S]*leave code for 0\.11 in web/);
    assert.is(alone.status, 1);
  }),
);

const MODERN = `
terraform {
  required_version = ">= 1.5"
}

variable "db_password" {}
variable "conn" {}
variable "owner" {}

resource "null_resource" "a" {
  triggers = {
    user_data = base64encode("pw=\${var.db_password} OLD")
    zipped    = base64gzip("\${var.db_password} OLD")
    query     = "https://h/?p=\${urlencode(var.db_password)}&OLD"
    json      = jsonencode({ p = var.db_password, n = "OLD" })
    conn      = "\${var.conn}/OLD"
    owner     = "\${upper(var.owner)} OLD"
    key       = "\${file("deploy.txt")} OLD"
    plain     = "OLD"
  }
}
`;

const CHECK = `
check "health" {
  data "external" "probe" {
    program = ["touch", "MARKER"]
  }

  assert {
    condition     = data.external.probe.result != null
    error_message = "Down."
  }
}
`;

parallelTest(test, "no secret is printed in any form, and a check's data source is not read", () =>
  inScratchFolder(async (folder) => {
    writeTree(folder, {
      ".git/HEAD": "",
      ".gitignore": "*.auto.tfvars\ndeploy.txt\n",
      "main.tf": MODERN,
      "terraform.tfvars": 'db_password = "FAKE&SECRET<1>/x"\nconn = "postgres://app:FAKESECRET2@db"\n',
      "mine.auto.tfvars": 'owner = "fake-owner"\n',
      "deploy.txt": "FAKE KEY\n",
    });
    await opentofu.init(folder);
    await opentofu.apply(folder);
    const marker = join(folder, "was-read");
    writeTree(folder, { "main.tf": MODERN.replaceAll("OLD", "NEW") + CHECK.replace("MARKER", marker) });

    const { subjects, notChecked } = JSON.parse((await verify(folder, "--format", "json")).stdout);
    const { differences } = subjects[0];
    assert.is(differences.length, 8);
    assert.equal(
      differences
        .filter((each) => each.old !== "(sensitive)" || each.new !== "(sensitive)")
        .map((each) => each.attribute),
      ["triggers.plain"],
    );
    assert.match(notChecked.join(), "check.health");
    assert.not(existsSync(marker));
  }),
);

test.run();
