import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { respell } from "../../src/edit/edits.ts";
import { defineTransform } from "../../src/edit/transform.ts";
import requiredVersion from "../../transforms/requirements/required-version.ts";
import { runTransforms } from "../support/run-transforms.ts";
import { folderWith } from "../support/scratch.ts";

const needy = defineTransform({
  ...requiredVersion,
  id: "needy",
  marksDialect: false,
  visit: { number: (node, { change }) => change(node, respell(node, "2"), { needsVersion: "1.7" }) },
});
const MAIN = "locals {\n  a = 1\n}\n";
const stating = (constraint) => `terraform {\n  required_version = "${constraint}"\n}\n`;
const run = (cwd, options = {}) =>
  runTransforms([needy, requiredVersion], { cwd, to: "terraform", ...options }).migration;
const constraintsIn = ({ files }) =>
  files.flatMap(({ path, after }) =>
    [...after.matchAll(/required_version = "(.*)"/g)].map(([, constraint]) => `${basename(path)} ${constraint}`),
  );

test("a change's needed release becomes the floor, and upper bounds that admit it stay", () => {
  const raised = {
    "~> 0.11.0": ">= 1.7",
    ">= 0.13": ">= 1.7",
    "~> 1.3": ">= 1.7, < 2.0",
    ">= 1.0, < 1.10, != 1.8.1": ">= 1.7, < 1.10, != 1.8.1",
    "~> 1.5.0": ">= 1.7",
    "~> 1.9.0": "~> 1.9.0",
  };
  for (const [before, after] of Object.entries(raised))
    assert.equal(constraintsIn(run(folderWith({ "main.tf": stating(before) + MAIN }))), [`main.tf ${after}`], before);
});

test("a module with no constraint gets one, in either dialect", () => {
  for (const from of ["0.11", "0.12"])
    assert.equal(constraintsIn(run(folderWith({ "main.tf": MAIN }), { from })), ["versions.tf >= 1.7"]);
});

test("a shared constraint is not raised for one module's sake", () => {
  const folder = folderWith({ "shared.tf": stating(">= 1.0"), "a/main.tf": MAIN });
  symlinkSync("../shared.tf", join(folder, "a/shared.tf"));
  assert.equal(constraintsIn(run(folder)), ["versions.tf >= 1.7"]);
});

test("a version file that selects an older 1.x is a review", () => {
  const { findings } = run(folderWith({ "main.tf": stating(">= 1.0") + MAIN, ".terraform-version": "1.5.7\n" }));
  assert.match(findings[0].message, "needs release 1.7");
});

test.run();
