import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { runPhases } from "../../src/engine/run.ts";
import { stateScriptOf } from "../../src/state/script.ts";
import { phases } from "../../transforms/index.ts";
import { idsIn, inScratchFolder, parallelTest, ScriptedEstate, terraform011, writeTree } from "./support/index.ts";

const test = suite("the state script on local states");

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

parallelTest(test, "two layers with two workspaces go from 0.11 to OpenTofu, and back", () =>
  inScratchFolder(async (scratch) => {
    const estate = new ScriptedEstate(scratch, ESTATE, ["--to", "opentofu", "--with", "rename-resources"]);
    const paths = LAYERS.flatMap((layer) => Object.values(STATES).map((state) => join(estate.folder, layer, state)));
    const texts = () => paths.map((path) => readFileSync(path, "utf8"));
    const stops = async (pattern, ...args) => {
      const before = texts();
      await estate.stops(pattern, ...args);
      assert.equal(texts(), before, "a stop leaves the states alone");
    };
    await estate.applyOld(LAYERS, ["default", "stage"]);
    const original = texts();
    assert.equal(
      original.map((text) => idsIn(text).length),
      [2, 1, 1, 1],
    );
    estate.makeScript();

    const extra = (text) => writeTree(estate.folder, { "network/new.tf": text });
    const RESOURCE = 'resource "random_id" "new" {\n  byte_length = 1\n}\n';
    await stops(/There is no backup/, "after");
    extra(RESOURCE);
    await stops(/network +stage +STOPPED. The old code plans changes/, "before");
    extra("");

    await estate.passes("before");
    assert.equal(await estate.passes("before", "network"), [
      "network default backed up already",
      "network stage backed up already",
    ]);
    const backups = LAYERS.flatMap((layer) =>
      Object.keys(STATES).map((name) => join(estate.backups(), layer, `${name}.tfstate`)),
    );
    assert.equal(
      backups.map((path) => JSON.parse(readFileSync(path, "utf8"))),
      original.map((text) => JSON.parse(text)),
      "a second run keeps the first backups",
    );
    for (const path of [backups[0], join(estate.backups(), "before.log")]) assert.is(statSync(path).mode & 0o077, 0);
    await stops(/Is the new code in place/, "after");

    estate.write();
    await stops(/Has the phase "after" run/, "apply");
    assert.equal(await estate.passes("after"), rowsFor(LAYERS, "no change"));
    const converted = texts();
    assert.not.match(converted.join(), /template|\/-\/(?!terraform)/);
    await estate.passes("after", APP);
    assert.equal(texts(), converted, "a second run writes nothing");
    assert.equal(
      readdirSync(join(estate.folder, APP)).filter((name) => /\d\.backup$/.test(name)),
      [],
    );

    extra(RESOURCE);
    await stops(/network +default +STOPPED. It plans 1 to add/, "apply");
    extra("");
    assert.equal(await estate.passes("apply"), rowsFor(LAYERS, "applied, no change"));
    assert.equal(texts().map(idsIn), original.map(idsIn));
    assert.not.match(texts().join(), "attributes_flat");

    await stops(/Put the old code in place first/, "rollback");
    estate.restoreCode();
    const [last] = texts();
    writeTree("", { [paths[0]]: last.replace(/"serial": ?\d+/, '"serial": 99') });
    await stops(/network +default +STOPPED. The state was written since/, "rollback");
    writeTree("", { [paths[0]]: last });
    assert.equal(await estate.passes("rollback"), rowsFor(LAYERS, "restored, no change"));
    assert.equal(texts().map(idsIn), original.map(idsIn));
    assert.not(existsSync(join(estate.folder, "network/.terraform.lock.hcl")), "nothing says that the code is modern");
  }),
);

function rowsFor(roots, result) {
  return roots.flatMap((root) => Object.keys(STATES).map((workspace) => `${root} ${workspace} ${result}`));
}

const SINGLE = { "main.tf": 'resource "random_id" "1st" {\n  byte_length = "${8}"\n}\n' };
const OPTIONS = ["--to", "opentofu", "--with", "rename-resources"];
const stateOf = ({ folder }) => readFileSync(join(folder, "terraform.tfstate"), "utf8");

/** Two repositories with one name, whose user has one home folder. */
async function namesakes(scratch) {
  const estates = ["a", "b"].map((name) => new ScriptedEstate(join(scratch, name), SINGLE, OPTIONS));
  for (const estate of estates) {
    estate.environment.HOME = scratch;
    await estate.applyOld(["."]);
    estate.makeScript();
  }
  return estates;
}

parallelTest(test, "repositories of one name never get each other's backups", () =>
  inScratchFolder(async (scratch) => {
    const [a, b] = await namesakes(scratch);
    const ids = idsIn(stateOf(a));
    await a.passes("before");
    await b.passes("before");
    assert.equal(await a.passes("rollback"), [". default restored, no change"]);
    assert.equal(idsIn(stateOf(a)), ids);

    for (const estate of [a, b]) estate.environment.TFLIFT_BACKUPS = join(scratch, "shared");
    await a.passes("before");
    await b.stops(/is the backup of another state/, "before");
    await b.stops(/is the backup of another state/, "rollback");
  }),
);

parallelTest(test, "backups that 0.1 made are found, even one that it set aside", () =>
  inScratchFolder(async (scratch) => {
    const [a, b] = await namesakes(scratch);
    const [first, second] = [a, b].map(stateOf);
    for (const { folder } of [a, b]) await terraform011.run(folder, "state", "mv", "random_id.1st", "random_id._1st");
    const { serial, lineage } = JSON.parse(stateOf(b));
    writeTree(join(scratch, "tflift-backups/estate"), {
      "default.tfstate.1234567": first,
      "default.tfstate": second,
      "default.ready": `"serial":${serial}"lineage":"${lineage}"\n`,
      "workspaces.list": "default\n",
    });

    assert.equal(await a.passes("rollback"), [". default restored, no change"]);
    assert.equal(idsIn(stateOf(a)), idsIn(first));
    b.write();
    assert.equal(await b.passes("after"), [". default no change"]);
    b.restoreCode();
    await b.passes("rollback");
    assert.equal(JSON.parse(stateOf(b)).modules, JSON.parse(second).modules);
  }),
);

parallelTest(test, "0.11's init does not empty a local state in a fresh clone", () =>
  inScratchFolder(async (scratch) => {
    const backend = 'terraform {\n  backend "local" {\n    path = "terraform.tfstate"\n  }\n}\n';
    const estate = new ScriptedEstate(scratch, { ...SINGLE, "backend.tf": backend }, OPTIONS);
    await estate.applyOld(["."]);
    const ids = idsIn(stateOf(estate));
    rmSync(join(estate.folder, ".terraform"), { recursive: true });
    estate.makeScript();
    assert.equal(await estate.passes("before"), [". default backed up, and prepared"]);
    estate.write();
    await estate.passes("after");
    estate.restoreCode();
    await estate.passes("rollback");
    assert.equal(idsIn(stateOf(estate)), ids);
  }),
);

parallelTest(test, "the steps that a change carries are run, each once", () =>
  inScratchFolder(async (scratch) => {
    const estate = new ScriptedEstate(scratch, { "main.tf": SINGLE["main.tf"].replace("1st", "a") }, OPTIONS);
    await estate.applyOld(["."]);
    const stateSteps = [
      { root: estate.folder, when: "before", args: ["state", "rm", "random_id.a"] },
      { root: estate.folder, when: "after", args: ["import", "random_id.a", "AAAAAAAAAAE"] },
    ];
    const run = { ...runPhases(phases, { cwd: estate.folder, to: "opentofu" }), stateSteps };
    writeTree(scratch, { "steps.sh": stateScriptOf(run, estate.folder, { program: [], args: [] }).script });
    await estate.passes("before");
    await estate.passes("before");
    estate.write();
    for (const _ of [1, 2]) assert.equal(await estate.passes("after"), [". default no change"]);
    assert.equal(idsIn(stateOf(estate)), ["AAAAAAAAAAE"]);
  }),
);

test.run();
