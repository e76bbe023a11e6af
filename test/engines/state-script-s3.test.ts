import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import {
  createStateStore,
  idsIn,
  inScratchFolder,
  mockProvider,
  mockStateSettings,
  parallelTest,
  ScriptedEstate,
  withAwsMock,
  writeTree,
} from "./support/index.ts";

const test = suite("the state script on S3 with a lock table");

const LAYERS = ["network", "app"];
const WORKSPACES = ["default", "stage"];
const KEYS = LAYERS.flatMap((layer) => [`layers/${layer}`, `env:/stage/layers/${layer}`]);

const ESTATE = {
  "network/main.tf": `${mockProvider("sns")}
terraform {
  backend "s3" {
${mockStateSettings("layers/network")}
    encrypt                     = true
  }
}

variable "topics" {
  default = 2
}

resource "aws_sns_topic" "1st" {
  count = "\${var.topics}"
  name  = "\${terraform.workspace}-\${count.index}"
}

output "topic" {
  value = "\${aws_sns_topic.1st.0.arn}"
}
`,
  "network/stage.tfvars": "topics = 1\n",
  "app/main.tf": `
terraform {
  backend "s3" {
${mockStateSettings("layers/app")}
  }
}

data "terraform_remote_state" "network" {
  backend   = "s3"
  workspace = "\${terraform.workspace}"

  config {
${mockStateSettings("layers/network").replace(/^ *dynamodb_.*\n/gm, "")}
  }
}

data "template_file" "boot" {
  template = "notify $\${topic}"

  vars {
    topic = "\${data.terraform_remote_state.network.topic}"
  }
}

resource "random_id" "machine" {
  byte_length = 8

  keepers {
    boot = "\${data.template_file.boot.rendered}"
  }
}
`,
};

const rows = (result) => LAYERS.flatMap((layer) => WORKSPACES.map((workspace) => `${layer} ${workspace} ${result}`));

/** The estate applied with 0.11 in an account of its own, and taken through `before` and the write. */
function withWrittenEstate(work) {
  return withAwsMock((mock) =>
    inScratchFolder(async (scratch) => {
      const estate = new ScriptedEstate(scratch, ESTATE, ["--to", "opentofu", "--with", "rename-resources"], mock);
      const objects = () => Promise.all(KEYS.map((Key) => mock.call("s3", "get_object", { Bucket: "states", Key })));
      const states = async () => (await objects()).map(({ Body }) => Body);
      await createStateStore(mock);
      await estate.applyOld(LAYERS, WORKSPACES);
      const original = await states();
      estate.makeScript();
      await estate.passes("before");
      estate.write();
      await work({ estate, mock, objects, states, original });
    }),
  );
}

parallelTest(test, "two layers and two workspaces keep every id", () =>
  withWrittenEstate(async ({ estate, states, original }) => {
    assert.equal(await estate.passes("after"), rows("no change"));
    assert.equal(await estate.passes("apply"), rows("applied, no change"));
    const applied = await states();
    assert.equal(applied.map(idsIn), original.map(idsIn));
    assert.is(applied.flatMap(idsIn).length, 5);
    assert.not.match(applied.join(), /attributes_flat|template_file/);
  }),
);

parallelTest(test, "rollback restores every state, and 0.11 plans no change", () =>
  withWrittenEstate(async ({ estate, mock, objects, original }) => {
    await estate.passes("after");
    estate.restoreCode();
    assert.equal(await estate.passes("rollback"), rows("restored, no change"));
    const restored = await objects();
    assert.equal(
      restored.map(({ Body }) => JSON.parse(Body).modules),
      original.map((text) => JSON.parse(text).modules),
    );
    assert.is(restored[0].ServerSideEncryption, "AES256");
    await mock.terraform011.run(join(estate.folder, "app"), "plan", "-detailed-exitcode");
  }),
);

parallelTest(test, "invalid code in the last root leaves every state untouched", () =>
  withWrittenEstate(async ({ estate, states }) => {
    const before = await states();
    writeTree(estate.folder, { "app/more.tf": 'resource "random_id" "more" {\n  no_such_argument = 1\n}\n' });
    await estate.stops(/byte_length[\s\S]*app +- +STOPPED. The code cannot run/, "after");
    assert.equal(await states(), before);
  }),
);

test.run();
