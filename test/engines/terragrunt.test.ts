/**
 * Converted fixtures on the real Terragrunt. Release 0.18 is not packaged, so a fixture's units.json says what it ran in
 * each unit, in order: the module, with the unit's files laid over it, and its arguments and environment.
 */
import { cpSync, existsSync, globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../../src/support/package.ts";
import { folderWith, migrateInPlace } from "../support/scratch.ts";
import { isSameValue, OFFLINE, parallelTest, programPath, readOutputs, runIn, terraform011 } from "./support/index.ts";

const test = suite("Terragrunt");
const FIXTURES = join(packageRoot, "fixtures/terragrunt/terragrunt");

type OldRun = { module: string; state: string; args?: string[]; env?: Record<string, string> };

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Applies each unit with 0.11 in a copy, and puts its state where it belongs in `folder` too. */
async function applyAsOldTerragrunt(input, units, folder) {
  const root = folderWith(input);
  const spelled = (text) => text.replaceAll("{root}", root);
  for (const [unit, { module, args = [], env = {}, state }] of Object.entries<OldRun>(units)) {
    const work = join(root, module);
    const own = readdirSync(join(root, unit), { withFileTypes: true }).filter((entry) => entry.isFile());
    for (const { name } of module === unit ? [] : own) cpSync(join(root, unit, name), join(work, name));
    mkdirSync(dirname(join(root, state)), { recursive: true });
    writeFileSync(
      join(work, "local_override.tf"),
      `terraform {\n  backend "local" {\n    path = "${join(root, state)}"\n  }\n}\n`,
    );
    await terraform011.init(work);
    const command = [programPath("terraform-0.11"), "apply", "-auto-approve", ...args.map(spelled)];
    const { status, stderr } = await runIn(OFFLINE, work, command, env);
    assert.is(status, 0, stderr);
    cpSync(join(root, state), join(folder, state));
  }
}

function terragrunt(folder, ...args) {
  const environment = { TG_TF_PATH: programPath("tofu"), TG_NO_COLOR: "true", TG_NON_INTERACTIVE: "true" };
  return runIn(OFFLINE, folder, [programPath("terragrunt"), ...args], environment);
}

/** What differs after `run --all apply`. */
async function differences(name, tamper = (_folder) => {}) {
  const input = join(FIXTURES, name, "input");
  const units = readJson(join(FIXTURES, name, "units.json"));
  const states = Object.values<OldRun>(units).map(({ state }) => state);
  const folder = folderWith(input);
  await applyAsOldTerragrunt(input, units, folder);
  const before = states.map((state) => ({
    ...readJson(join(folder, state)),
    outputs: readOutputs(join(folder, state)),
  }));

  migrateInPlace(folder, { to: "opentofu" });
  tamper(folder);
  const { status, stderr } = await terragrunt(folder, "run", "--all", "--", "apply");
  assert.is(status, 0, stderr);
  assert.not.match(stderr, /deprecat|anti-pattern/i);
  assert.equal(globSync("**/*.tfstate", { cwd: folder }).sort(), states.toSorted());
  return states.flatMap((state, index) => {
    const { version, lineage } = readJson(join(folder, state));
    if (version === before[index].version) return [`${state} was not used`];
    if (lineage !== before[index].lineage) return [`${state} was started anew`];
    return isSameValue(before[index].outputs, readOutputs(join(folder, state))) ? [] : [`${state} has other outputs`];
  });
}

for (const name of readdirSync(FIXTURES)) {
  if (existsSync(join(FIXTURES, name, "units.json"))) {
    parallelTest(test, `${name} gives the same outputs from the same states`, async () => {
      assert.equal(await differences(name), []);
    });
  } else if (name !== "to-0.12") {
    parallelTest(test, `${name} is valid and formatted`, async () => {
      const folder = folderWith(join(FIXTURES, name, "input"));
      migrateInPlace(folder, { to: "opentofu" });
      for (const command of [["validate"], ["fmt", "--check"]]) {
        const { status, stderr } = await terragrunt(folder, "hcl", ...command);
        assert.is(status, 0, stderr);
      }
    });
  }
}

parallelTest(test, "a unit with no source loses its state without the added remote_state", async () => {
  const dropRemoteState = (folder) => {
    const path = join(folder, "dns/terragrunt.hcl");
    writeFileSync(path, readFileSync(path, "utf8").replace(/^remote_state \{.*?^\}/ms, ""));
  };
  assert.equal(await differences("in-place-and-skipped", dropRemoteState), ["dns/terraform.tfstate was not used"]);
});

test.run();
