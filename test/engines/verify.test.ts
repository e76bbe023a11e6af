import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { ENGINE_ENVIRONMENT } from "../../scripts/toolchain/offline.ts";
import { migrate } from "../../src/index.ts";
import { COMMAND } from "../cli/support.ts";
import { readTree } from "../support/scratch.ts";
import {
  applyMigration,
  inScratchFolder,
  MIRROR,
  offline,
  PLUGINS,
  parallelTest,
  programPath,
  terraform011,
  writeTree,
} from "./support/index.ts";

const test = suite("verify");

const PASSWORD = "correct-horse-battery";
const ENGINE = ["--engine", programPath("tofu"), "--plugin-dir", MIRROR, "--with", "rename-resources"];
const OLD_ENGINE = ["--old-engine", programPath("terraform-0.11"), "--old-plugin-dir", PLUGINS];

const ESTATE = {
  "root/main.tf": `
variable "backup" {
  default = true
}

variable "db_password" {}

variable "zones" {
  default = ["a", "b", "c"]
}

data "external" "lookup" {
  program = ["sh", "-c", "touch \\"$0\\"; echo '{\\"image\\": \\"42\\"}'", "\${var.marker}"]
}

variable "marker" {}

resource "null_resource" "values" {
  triggers {
    backup = "backup=\${var.backup}"
    quorum = "\${length(var.zones) / 2 + 1}"
    image  = "\${data.external.lookup.result["image"]}"
    script = "\${file("../shared/boot.sh")}"
    folder = "\${path.root}"
  }
}

resource "null_resource" "zone" {
  count = "\${length(var.zones)}"

  triggers {
    zone = "\${element(var.zones, count.index)}"
  }
}

resource "null_resource" "database" {
  triggers {
    url = "pg://app:\${var.db_password}@db"
  }
}

resource "local_file" "settings" {
  filename          = "settings.txt"
  sensitive_content = "classified text"
}

resource "random_id" "1c" {
  byte_length = 4
}

resource "null_resource" "doomed" {}

module "node" {
  source = "../node"
  name   = "web"
}

output "count" {
  value = "\${length(var.zones)}"
}

output "zones" {
  value = ["\${var.zones}"]
}

output "hidden" {
  value     = "for your eyes only"
  sensitive = true
}
`,
  "node/main.tf": `
variable "name" {}

data "template_file" "boot" {
  template = "hostname $\${name}"

  vars {
    name = "\${var.name}"
  }
}

resource "null_resource" "machine" {
  triggers {
    boot = "\${data.template_file.boot.rendered}"
  }
}
`,
  "shared/boot.sh": "echo hello\n",
};

/** With no address, any attempt to use it fails. */
const BACKEND = 'terraform {\n  backend "http" {}\n}\n';

function start(folder, args) {
  const temporary = join(folder, "tmp");
  mkdirSync(temporary, { recursive: true });
  const child = spawn(...offline(process.execPath, [...COMMAND, "verify", "root", "node", ...args]), {
    cwd: join(folder, "estate"),
    env: { ...ENGINE_ENVIRONMENT, TMPDIR: temporary, TSX_DISABLE_CACHE: "1" },
  });
  const leftovers = () => readdirSync(temporary).filter((name) => name.startsWith("tflift"));
  return { child, leftovers };
}

async function verify(folder, ...args) {
  const before = readTree(join(folder, "estate"));
  const { child, leftovers } = start(folder, [...ENGINE, "--format", "json", ...args]);
  let printed = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
  const [status] = await once(child, "close");
  assert.equal(readTree(join(folder, "estate")), before, "the user's folder stays as it is");
  assert.equal(leftovers(), []);
  assert.not.match(printed, new RegExp(`${PASSWORD}|classified|your eyes`));
  assert.not.equal(status, 2, printed);
  const report = JSON.parse(printed);
  const withVerdict = (verdict) =>
    report.subjects.filter((each) => each.verdict === verdict).map(({ address }) => address);
  return { status, report, withVerdict };
}

function withEstate(isApplied, work) {
  return inScratchFolder(async (folder) => {
    const root = join(folder, "estate", "root");
    const marker = join(root, "was-read");
    writeTree(join(folder, "estate"), ESTATE);
    writeTree(root, { "terraform.tfvars": `db_password = "${PASSWORD}"\nmarker = "${marker}"\n` });
    if (isApplied) {
      await terraform011.init(root);
      await terraform011.apply(root);
      cpSync(join(root, "terraform.tfstate"), join(folder, "pulled.tfstate"));
      for (const name of [marker, join(root, ".terraform")]) rmSync(name, { recursive: true });
    }
    writeTree(root, { "backend.tf": BACKEND });
    const edit = (name, ...pairs) => {
      const path = join(folder, "estate", name);
      for (const [old, replacement] of pairs) {
        const text = readFileSync(path, "utf8");
        assert.match(text, old);
        writeFileSync(path, text.replace(old, replacement));
      }
    };
    await work(folder, edit);
  });
}

parallelTest(test, "a correct migration has no difference, and drift is not taken for one", () =>
  withEstate(true, async (folder, edit) => {
    const clean = await verify(folder, "--state", "../pulled.tfstate");
    assert.equal([clean.status, clean.withVerdict("differs"), clean.withVerdict("unchecked")], [0, [], []]);
    assert.is(clean.withVerdict("same").length, 11);
    assert.equal(clean.withVerdict("retyped"), ["output.count"]);
    assert.match(clean.report.notChecked.join(), "data.external.lookup");

    edit("root/main.tf", ["byte_length = 4", "byte_length = 5"], ['"backup=', '"copy=']);
    const drifted = await verify(folder, "--state", "../pulled.tfstate", "--workspace", "stage", ...OLD_ENGINE);
    assert.equal(drifted.withVerdict("drift"), ["null_resource.values", "random_id._1c"]);
    assert.is(drifted.status, 0);
  }),
);

parallelTest(test, "every planted difference is found, with its values and its line", () =>
  withEstate(true, async (folder, edit) => {
    applyMigration(migrate({ cwd: join(folder, "estate"), to: "opentofu", with: ["rename-resources"] }));
    edit(
      "root/main.tf",
      [/backup = "backup=.*/, 'backup = "backup=${true}"'],
      [/quorum = .*/, "quorum = length(var.zones) / 2 + 1"],
      [/folder = .*/, "folder = path.root"],
      [/zone = .*/, 'zone = count.index == 1 ? "x" : var.zones[count.index]'],
      ["pg://app", "pg://admin"],
      ["classified text", "classified words"],
      ["byte_length = 4", "byte_length = 5"],
      ['"doomed"', '"unplanned"'],
      [/(output "zones" \{\s+value = ).*/, "$1[var.zones]"],
      [/(output "count" \{\s+value = ).*/, "$14"],
      ["for your eyes only", "for your eyes too"],
    );
    edit("node/main.tf", ["hostname", "host"]);
    edit("shared/boot.sh", ["hello", "goodbye"]);

    const { status, report } = await verify(folder, "--state", "../pulled.tfstate");
    const lines = readFileSync(join(folder, "estate/root/main.tf"), "utf8").split("\n");
    const differing = report.subjects.filter(({ verdict }) => verdict === "differs");
    const found = differing.flatMap(({ address, detail, differences }) =>
      address === "output.zones" || differences.length === 0
        ? [`${address} ${detail}`]
        : differences.map((each) => `${address} ${each.attribute} ${each.old} ${each.new}`),
    );
    assert.equal(found.sort(), [
      "local_file.settings sensitive_content (sensitive) (sensitive)",
      'module.node.null_resource.machine triggers.boot "hostname web" "host web"',
      "null_resource.database triggers.url (sensitive) (sensitive)",
      "null_resource.doomed would be destroyed",
      "null_resource.unplanned would be created",
      'null_resource.values triggers.backup "backup=1" "backup=true"',
      `null_resource.values triggers.folder "${folder}/estate/root" "."`,
      'null_resource.values triggers.quorum "2" "2.5"',
      'null_resource.values triggers.script "echo hello\\n" "echo goodbye\\n"',
      'null_resource.zone[1] triggers.zone "b" "x"',
      'output.count  "3" 4',
      "output.hidden  (sensitive) (sensitive)",
      "output.zones would change its shape",
      "random_id._1c byte_length 4 5",
    ]);
    assert.is(status, 1);
    const { source } = differing.flatMap((each) => each.differences).find((each) => /quorum/.test(each.attribute));
    assert.equal(source, { path: "root/main.tf", line: lines.findIndex((line) => /quorum/.test(line)) + 1 });
  }),
);

parallelTest(test, "with no state it compares the two plans, and counts what it could", () =>
  withEstate(false, async (folder, edit) => {
    edit("root/main.tf", [/ +image .*/, ""], [/( +quorum =)/, "    # tflift-ignore integer-division: planted\n$1"]);
    const { status, report, withVerdict } = await verify(folder, ...OLD_ENGINE);
    assert.equal([status, withVerdict("differs")], [1, ["null_resource.values"]]);
    const [{ attribute, old, new: planned }, ...others] = report.subjects.flatMap(({ differences }) => differences);
    assert.equal([attribute, old, planned, others], ["triggers.quorum", '"2"', '"2.5"', []]);
    assert.ok(report.coverage.compared > 0 && report.coverage.compared < report.coverage.total);
    assert.ok(withVerdict("unchecked").includes("output.zones"));
  }),
);

parallelTest(test, "a signal ends the engine and removes the copy", () =>
  withEstate(false, async (folder) => {
    const engine = join(folder, "slow-engine");
    const body = `[ "$1" != version ] || { echo "OpenTofu v1.11.5"; exit; }\necho $$ >"${folder}/pid"\nkill -TERM $PPID\nexec sleep 60`;
    writeFileSync(engine, `#!/bin/sh\n${body}\n`);
    chmodSync(engine, 0o755);
    const { child, leftovers } = start(folder, ["--engine", engine, "--with", "rename-resources"]);
    assert.equal(await once(child, "exit"), [143, null]);
    assert.equal(leftovers(), []);
    assert.throws(() => process.kill(Number(readFileSync(join(folder, "pid"), "utf8")), 0), /ESRCH/);
  }),
);

test.run();
