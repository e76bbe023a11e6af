import { suite } from "uvu";
import * as assert from "uvu/assert";
import { inScratchFolder, writeTree } from "../support/scratch.ts";
import { terraform011, terraform012 } from "./support/engine.ts";
import { isSameValue } from "./support/values.ts";

const test = suite("the engine tests' own checks");

test("a replaced resource is seen, and a removed data source is not", () =>
  inScratchFolder(async (folder) => {
    const resource = 'resource "null_resource" "a" {\n  triggers = { on = true }\n}\n';
    writeTree(folder, { "main.tf": `${resource}data "null_data_source" "b" {}\n` });
    await terraform011.init(folder);
    await terraform011.apply(folder);
    writeTree(folder, { "main.tf": resource });
    await terraform012.init(folder);
    assert.equal(await terraform012.apply(folder), ["null_resource.a: Destroying", "null_resource.a: Creating"]);
    assert.equal(await terraform012.apply(folder), []);
  }));

test("an output may change its type, but not its text or shape", () => {
  assert.ok(isSameValue({ a: ["5", "1", "false"] }, { a: [5, true, false] }));
  assert.not(isSameValue("1", "true"));
  assert.not(isSameValue("3", 3.5));
  assert.not(isSameValue(["a"], [["a"]]));
  assert.not(isSameValue({ a: "x" }, { a: "x", b: "y" }));
  assert.not(isSameValue("", undefined));
});

test.run();
