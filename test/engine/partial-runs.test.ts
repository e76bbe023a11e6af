/** A run on part of a repository says what it left. */
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { migrateInPlace, migrateTexts, withFiles } from "../support/scratch.ts";

const call = (source) => `module "m" {\n  source = "${source}"\n  n      = "\${1 + 6}"\n}\n`;
const HALF = 'variable "n" {}\n\noutput "half" {\n  value = "${var.n / 2}"\n}\n';
const LAYERS = {
  "prod/main.tf": call("../modules/web"),
  "modules/web/main.tf": `${HALF}\n${call("../pool")}`,
  "modules/pool/main.tf": HALF,
};
const reviewsOf = ({ findings }) => findings.filter(({ severity }) => severity === "review");

for (const options of [{ root: ".", paths: ["prod"] }, { exclude: ["modules/"] }]) {
  test(`the children that ${JSON.stringify(options)} leaves on 0.11 are named at the call`, () => {
    const [review, ...others] = reviewsOf(migrateTexts(LAYERS, options));
    assert.equal([review.path, review.line, others], ["prod/main.tf", 1, []]);
    assert.match(review.message, "modules/web and modules/pool");
  });
}

test("they are named again until they are migrated, and then no more", () => {
  withFiles(LAYERS, (cwd) => {
    migrateInPlace(cwd, { root: ".", paths: ["prod"] });
    assert.is(reviewsOf(migrate({ cwd, paths: ["prod"] })).length, 1);
    assert.equal(reviewsOf(migrateInPlace(cwd, { from: "0.11", paths: ["prod", "modules/web", "modules/pool"] })), []);
    assert.equal(reviewsOf(migrate({ cwd, paths: ["prod"] })), []);
  });
});

test("a child that means the same on later engines is not named", () => {
  const files = {
    "prod/main.tf": 'module "m" {\n  source = "../m"\n}\n',
    "m/main.tf": 'output "a" {\n  value = "a"\n}\n',
  };
  assert.equal(reviewsOf(migrateTexts(files, { root: ".", paths: ["prod"] })), []);
});

test("a variable file outside the paths that needs migrating gets a review", () => {
  const files = {
    "app/main.tf": 'variable "tags" {\n  default = { a = "1" }\n}\n\noutput "tags" {\n  value = "${var.tags}"\n}\n',
    "envs/prod.tfvars": 'tags = { b = "2" }\n',
  };
  assert.equal(
    reviewsOf(migrateTexts(files, { root: ".", paths: ["app"] })).map(({ path }) => path),
    ["envs/prod.tfvars"],
  );
  assert.equal(reviewsOf(migrateTexts(files)), []);
});

test.run();
