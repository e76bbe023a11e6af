/** A state that 0.11 stored on the AWS mock under unusual settings, which OpenTofu has to find again. */
import { test } from "uvu";
import * as assert from "uvu/assert";
import { folderWith, migrateInPlace } from "../support/scratch.ts";
import { createStateStore, mockStateSettings, withAwsMock } from "./support/aws-mock.ts";

const MAIN = 'terraform {\n  backend "s3" {}\n}\n\noutput "stage" {\n  value = "${terraform.workspace}"\n}\n';
const SETTINGS = `${mockStateSettings("./app//x/../state").replace("dynamodb_table", "lock_table")}
workspace_key_prefix = "stages/"
encrypt = 1
kms_key_id = ""
`;

test("a migrated -backend-config file leads to the same state in each workspace", () =>
  withAwsMock(async (mock) => {
    const { terraform011, opentofu } = mock;
    const folder = folderWith({ "main.tf": MAIN, "backend.tfvars": SETTINGS });
    await createStateStore(mock);
    await terraform011.init(folder, "-backend-config=backend.tfvars");
    await terraform011.apply(folder);
    await terraform011.run(folder, "workspace", "new", "live");
    await terraform011.apply(folder);

    migrateInPlace(folder, { to: "opentofu" });
    await opentofu.init(folder, "-backend-config=backend.tfvars");
    for (const stage of ["default", "live"]) {
      await opentofu.run(folder, "workspace", "select", stage);
      assert.is(await opentofu.run(folder, "output", "-raw", "stage"), stage);
    }
  }));

test.run();
