/** Each clean-up's fixtures, planned by OpenTofu against the state that the code had before. */
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { packageRoot } from "../../src/support/package.ts";
import { cleanUps } from "../../transforms/clean-ups/index.ts";
import { applyMigration, inScratchFolder, opentofu, parallelTest, terraform011 } from "./support/index.ts";

const test = suite("clean-ups on OpenTofu");
const FIXTURES = join(packageRoot, "fixtures/clean-ups");

/** What a plan would do after the clean-up. Outputs change type on the way from 0.11, so there only resources count. */
function plannedChanges(id, name, tamper = (_folder) => {}) {
  const options = JSON.parse(readFileSync(join(FIXTURES, id, name, "options.json"), "utf8"));
  const isModern = options.from === "0.12";
  return inScratchFolder(async (folder) => {
    cpSync(join(FIXTURES, id, name, "input"), folder, { recursive: true });
    const earlier = isModern ? opentofu : terraform011;
    await earlier.init(folder);
    await earlier.apply(folder);

    const migration = migrate({ ...options, cwd: folder });
    assert.ok(migration.changes.some(({ transform }) => transform === id));
    applyMigration(migration);
    tamper(folder);
    if (!isModern) {
      // This fails on the old provider addresses, after it has set up the modules.
      await opentofu.init(folder).catch(() => {});
      for (const { args } of migration.stateSteps) await opentofu.run(folder, ...args);
    }
    await opentofu.init(folder);
    await opentofu.run(folder, "plan", "-out=plan");
    const plan = JSON.parse(await opentofu.run(folder, "show", "-json", "plan"));
    const outputs = Object.entries(isModern ? (plan.output_changes ?? {}) : {});
    const all = [...plan.resource_changes.map(({ address, change }) => [address, change]), ...outputs];
    return all.filter(([, { actions }]) => actions[0] !== "no-op").map(([address]) => address);
  });
}

// Those for S3 need the AWS mock, and have a test of their own.
for (const { id } of cleanUps.filter((each) => !each.id.startsWith("s3-"))) {
  for (const name of readdirSync(join(FIXTURES, id)).filter((each) => existsSync(join(FIXTURES, id, each, "expected"))))
    parallelTest(test, `${id}/${name} plans no change`, async () => assert.equal(await plannedChanges(id, name), []));
}

parallelTest(test, "the check notices a list in another order", async () => {
  const swap = (folder) => writeFileSync(join(folder, "terraform.tfvars"), 'zones = ["a", "c", "b"]\n');
  assert.ok((await plannedChanges("for-each", "references", swap)).length > 0);
});

test.run();
