import { spawnSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { pinsBelow } from "../../src/workspace/releases.ts";
import { commandsIn, problemOf } from "../../transforms/surroundings/commands.ts";
import { COMMAND } from "../cli/support.ts";
import { withFiles } from "../support/scratch.ts";

const found = (text) => commandsIn(text).map(({ subcommand, args }) => [subcommand, ...args].map((word) => word.text));

test("terraform is a command only where the shell would run it", () => {
  for (const text of [
    "cd terraform",
    "echo terraform plan",
    "# terraform plan",
    "./terraform plan",
    "tflint terraform",
  ])
    assert.equal(found(text), [], text);
  for (const lead of ["", "a && ", "if ! ", 'A="b c" ', "x=$(", "aws-vault exec prod -- ", "a\n  ", "sh -c '"])
    assert.equal(found(`${lead}terraform plan -out=a 2>&1 | tee log`), [["plan", "-out=a"]], lead);
  assert.equal(found('terraform -chdir=a apply -var "b=c d" \\\n  plan\nls'), [["apply", "-var", '"b=c d"', "plan"]]);
});

test("an output is a problem only where something reads it", () => {
  const isProblem = (text) => problemOf(commandsIn(text)[0], { isBefore013: true }) !== undefined;
  for (const text of [
    "terraform output",
    "terraform output a || true",
    "a=$(terraform output -raw a)",
    "terraform output -json | jq .a.value",
  ])
    assert.not(isProblem(text), text);
  for (const text of ["terraform output a > b", "a=`terraform output a`", "terraform output -json a | jq .value"])
    assert.ok(isProblem(text), text);
});

test("a pin is compared as far as it goes", () => {
  assert.equal(
    ["0.11.14", "latest:^0\\.11", "0.12.7", "0.12", "1.5.7", "latest", ">= 0.11"].map((pin) =>
      pinsBelow(pin, "0.12.26"),
    ),
    [true, true, true, false, false, false, false],
  );
});

test("the YAML reader loads only for a pipeline that names Terraform", () => {
  const spy =
    'process.on("exit", () => console.error("%s", Object.keys(require.cache).some((path) => /node_modules.yaml./.test(path))));';
  const loads = (pipeline, ...args) =>
    withFiles({ "main.tf": "", ".gitlab-ci.yml": pipeline, "spy.cjs": spy }, (cwd) => {
      const command = ["--require", "./spy.cjs", ...COMMAND, "--to", "opentofu", ...args];
      return spawnSync(process.execPath, command, { cwd, input: "", encoding: "utf8" }).stderr.endsWith("true\n");
    });
  const pipeline = "plan:\n  script: terraform plan\n";
  assert.equal(
    [loads(pipeline), loads("a: b\n"), loads(pipeline, "--stdin-filename", "main.tf")],
    [true, false, false],
  );
});

test.run();
