import { execFileSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateInPlace, migrateTexts, readTree, withFiles, writeTree } from "../support/scratch.ts";

const HALF = 'output "half" {\n  value = "${7 / 2}"\n}\n';
const AS_LEGACY = 'output "half" {\n  value = floor(7 / 2)\n}\n';
const AS_MODERN = 'output "half" {\n  value = 7 / 2\n}\n';
const MODERN_SIBLING = { "other.tf": "locals {\n  name = path.root\n}\n" };
const pinned = (constraint) => ({ "versions.tf": `terraform {\n  required_version = "${constraint}"\n}\n` });

const CASES = [
  ["no evidence", {}, {}, AS_LEGACY],
  ["--from 0.12", {}, { from: "0.12" }, AS_MODERN],
  ["a constraint that rules 0.11 out, which outranks --from", pinned(">= 0.12"), { from: "0.11" }, AS_MODERN],
  [
    "a constraint that admits only 0.11, beside newer syntax",
    { ...pinned("~> 0.11.0"), ...MODERN_SIBLING },
    {},
    AS_LEGACY,
  ],
  ["a constraint that admits both", pinned("~> 0.11"), {}, AS_LEGACY],
  ["a version file", { ".terraform-version": "1.5.7\n" }, {}, AS_MODERN],
  ["a lock file", { ".terraform.lock.hcl": "" }, {}, AS_MODERN],
  ["a sibling that only 0.11 reads", { ...MODERN_SIBLING, "old.tf": 'locals {\n  "a" = 1\n}\n' }, {}, AS_LEGACY],
  ["only a newer sibling", MODERN_SIBLING, {}, HALF],
  ["a newer sibling and --from 0.11", MODERN_SIBLING, { from: "0.11" }, AS_LEGACY],
];

for (const [name, others, options, expected] of CASES) {
  test(name, () => {
    const { texts, findings } = migrateTexts({ "main.tf": HALF, ...others }, options);
    assert.is(texts["main.tf"], expected);
    const reviews = findings.filter(({ severity }) => severity === "review");
    assert.equal(
      reviews.map(({ transform, remedy }) => transform === "dialect" && remedy.includes("--from")),
      expected === HALF ? [true] : [],
    );
  });
}

test("a caller that is still on 0.11 outweighs a newer sibling", () => {
  const caller = 'module "child" {\n  source = "./child"\n}\n';
  const { texts } = migrateTexts({
    "main.tf": caller,
    "child/main.tf": HALF,
    "child/other.tf": MODERN_SIBLING["other.tf"],
  });
  assert.is(texts["child/main.tf"], AS_LEGACY);
});

for (const [state, committed, expected] of [
  ["is not committed yet", 'locals {\n  name = "${path.root}"\n}\n', AS_LEGACY],
  ["was committed", MODERN_SIBLING["other.tf"], HALF],
]) {
  test(`a sibling whose newer syntax ${state}`, () => {
    withFiles({ "my module/main.tf": HALF, "my module/other.tf": committed }, (cwd) => {
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd });
      git("init", "--quiet");
      git("add", ".");
      git("commit", "--quiet", "--no-gpg-sign", "--message", "Start");
      writeTree(cwd, {
        "my module/other.tf": MODERN_SIBLING["other.tf"],
        "my module/new.tf": "locals {\n  b = path.cwd\n}\n",
      });
      migrateInPlace(cwd);
      assert.is(readTree(cwd)["my module/main.tf"], expected);
    });
  });
}

test.run();
