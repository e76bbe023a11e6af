import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { parse } from "../../src/syntax/parse.ts";
import { Module } from "../../src/workspace/module.ts";
import { migrateTexts } from "../support/scratch.ts";

/** A module of these texts, and the names of those that it has had parsed. */
function moduleOf(texts) {
  const parsed = new Set();
  const load = (passes = () => true) => {
    const chosen = Object.entries(texts).filter(([, text]) => passes(text));
    for (const [name] of chosen) parsed.add(name);
    return { files: chosen.map(([name, text]) => parse(`/m/${name}`, "configuration", "0.11", text)), failures: [] };
  };
  return { module: new Module("/m", load, undefined), parsed };
}

test("finding an address parses only the files that may declare it", () => {
  const { module, parsed } = moduleOf({
    "a.tf": 'resource "aws_vpc" "main" {}',
    "b.tf": 'output "id" {\n  value = "${aws_vpc.main.id}"\n}',
    "c.tf": 'resource "aws_vpc" "main_2" {}',
  });
  assert.is(module.find("aws_vpc.main").file.path, "/m/a.tf");
  assert.equal([...parsed], ["a.tf"]);
});

test("an address has the same definitions before and after the whole module is read", async () => {
  const name = fc.constantFrom("a", "a-b", "a.b", "b_a", "имя", "1a", String.raw`\u0061`, String.raw`a\"`);
  const block = fc
    .tuple(name, fc.nat(5))
    .map(
      ([name, form]) =>
        [
          `output "${name}" {}`,
          `data "t" "${name}" {}`,
          `resource "t" /* */ "${name}" "extra" {}`,
          `locals {\n  "${name}" = 1\n}`,
          `variable {\n  "${name}" = {}\n}`,
          `{"variable": {"${name}": {}}}`,
        ][form],
    );
  const texts = fc.dictionary(fc.constantFrom("a_override.tf", "b.tf", "c.tf", "override.tf"), block);
  const placesOf = (module, address) => module.definitions(address).map(({ file }) => file.path);
  await fc.assert(
    fc.property(texts, (files) => {
      const whole = moduleOf(files).module;
      for (const { address } of whole.declarations)
        assert.equal(placesOf(moduleOf(files).module, address), placesOf(whole, address), address);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a producer's readable files still give the types of its outputs", () => {
  const { texts } = migrateTexts({
    "net/main.tf": 'output "ids" {\n  value = ["a"]\n}\n',
    "net/broken.tf": 'output "other" {\n',
    "app/main.tf": `data "terraform_remote_state" "net" {
  backend = "local"
  config {
    path = "../net/terraform.tfstate"
  }
}
locals {
  known   = ["\${data.terraform_remote_state.net.ids}"]
  unknown = ["\${data.terraform_remote_state.net.other}"]
}
`,
  });
  assert.match(texts["app/main.tf"], /known += data\.terraform_remote_state\.net\.outputs\.ids\n/);
  assert.match(texts["app/main.tf"], "unknown = flatten([data.terraform_remote_state.net.outputs.other])");
});

test.run();
