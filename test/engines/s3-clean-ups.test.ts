/** The S3 clean-ups' fixtures as one root, applied to the AWS mock as they were, and planned as they become. */
import { cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../../src/support/package.ts";
import { inScratchFolder, migrateInPlace } from "../support/scratch.ts";
import { withAwsMock } from "./support/aws-mock.ts";

const FIXTURES = join(packageRoot, "fixtures/clean-ups");
const CASES = ["s3-bucket-split/common-settings", "s3-bucket-split/repeated", "s3-object/retyped"];
const PROVIDER =
  'provider "aws" {\n  region                  = "us-east-1"\n  s3_use_path_style       = true\n  skip_metadata_api_check = true\n}\n';

test("the split buckets plan only imports, and retyped objects are neither created nor destroyed", () =>
  withAwsMock(({ opentofu }) =>
    inScratchFolder(async (folder) => {
      for (const [index, name] of CASES.entries()) {
        cpSync(join(FIXTURES, name, "input"), folder, { recursive: true });
        renameSync(join(folder, "main.tf"), join(folder, `case-${index}.tf`));
      }
      writeFileSync(join(folder, "provider.tf"), PROVIDER);
      await opentofu.init(folder);
      await opentofu.apply(folder);

      const { findings } = migrateInPlace(folder, { to: "opentofu", with: ["s3-bucket-split", "s3-object"] });
      assert.equal(
        findings.filter(({ severity }) => severity !== "note"),
        [],
      );
      await opentofu.run(folder, "plan", "-out=plan");
      const plan = JSON.parse(await opentofu.run(folder, "show", "-json", "plan"));
      if (process.env.DUMP) writeFileSync(process.env.DUMP, await opentofu.run(folder, "show", "-no-color", "plan"));
      const kinds = plan.resource_changes
        .filter(({ mode }) => mode === "managed")
        .map(({ type, change }) => {
          const family = type.replace(/^aws_s3_bucket_(?!object).*/, "setting");
          return `${family}: ${change.importing ? "import, " : ""}${change.actions}`;
        });
      const counts = Object.entries(Object.groupBy(kinds, String)).map(([kind, all]) => [kind, all.length]);
      assert.equal(Object.fromEntries(counts), {
        "aws_s3_bucket: no-op": 8,
        "setting: import, no-op": 17,
        "aws_s3_bucket_object: forget": 3,
        "aws_s3_object: import, update": 3,
      });

      // The mock does not keep these settings. The folder is used again because init takes long.
      cpSync(join(FIXTURES, "s3-bucket-split/rare-settings/expected/main.tf"), join(folder, "rare.tf"));
      await opentofu.run(folder, "validate");
    }),
  ));

test.run();
