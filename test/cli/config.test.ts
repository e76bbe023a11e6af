import { join } from "node:path";
import { Command } from "commander";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { addMigrationOptions, resolveOptions } from "../../src/cli/options.ts";
import { findConfig } from "../../src/config/find.ts";
import { readConfig } from "../../src/config/read.ts";
import { UsageError } from "../../src/support/migration.ts";
import { transforms } from "../../transforms/index.ts";
import { folderWith, repositoryWith } from "../support/scratch.ts";

const test = suite("config");

const read = (text) => readConfig(join(folderWith({ ".tflift.json": text }), ".tflift.json"));

function resolved(paths, args) {
  return resolveOptions(addMigrationOptions(new Command().exitOverride()).parse(args, { from: "user" }), paths);
}

test("reads a file with a BOM, CRLF, comments and a trailing comma", () => {
  const config = read(
    '\uFEFF{\r\n  // Почему\r\n  "to": "opentofu",\r\n  "from": 0.11,\r\n  "exclude": ["старое/"],\r\n}',
  );
  assert.equal([config.to, config.from, config.exclude], ["opentofu", "0.11", ["старое/"]]);
  assert.is(read("").to, undefined);
});

for (const [text, message] of [
  ['{\n  "target": "opentofu"\n}', /json:2:3: Unknown key "target"\. Use one of: to, from/],
  ['{ "to": "tofu" }', /json:1:9: Unknown target "tofu"/],
  ['{ "skip": ["nothing"] }', /json:1:12: Unknown transform "nothing"/],
  ['{ "exclude": "vendor" }', /json:1:14: Expected a list/],
  ['{ "exclude": [1] }', /json:1:15: Expected a path/],
  ['{ "to": "0.12", "to": "opentofu" }', /json:1:17: The key "to" is given twice/],
  ['{\n  "to": "0.12"\n  "from": "0.11"\n}', /json:3:3: Not valid JSON: comma expected/],
  ["[]", /json:1:1: Expected an object/],
  [Buffer.from("\uFEFF{}", "utf16le"), /not UTF-8/],
]) {
  test(`refuses with ${message}`, () => {
    assert.throws(
      () => read(text),
      (error) => error instanceof UsageError && message.test(error.message),
    );
  });
}

test("is found upwards, from a file that does not exist too, but not above the git root", () => {
  const root = folderWith({ ".tflift.json": "{}", "a/b/main.tf": "", "clone/.git/HEAD": "" });
  assert.is(findConfig(join(root, "a/b/new/new.tf")), join(root, ".tflift.json"));
  assert.is(findConfig(join(root, "clone")), undefined);
});

test("paths and patterns count from the file's folder", () => {
  const config = JSON.stringify({ schemas: ["s\\aws.json"], exclude: ["old/", "/a", "b/c", "!keep.tf"] });
  const root = repositoryWith({ "infra [1]/.tflift.json": config });
  const { schemas, exclude } = readConfig(join(root, "infra [1]/.tflift.json"));
  assert.equal(schemas, [join(root, "infra [1]/s/aws.json")]);
  const folder = "/infra \\[1\\]";
  assert.equal(exclude, [`${folder}/**/old/`, `${folder}/a`, `${folder}/b/c`, `!${folder}/**/keep.tf`]);
});

test("flags add to the lists, and win a conflict", async () => {
  const [a, b, c] = transforms.map(({ id }) => id);
  const root = folderWith({
    ".tflift.json": JSON.stringify({ to: "opentofu", skip: [a, b], with: [c], exclude: ["x"] }),
  });
  const options = await resolved([root], ["--to", "terraform", "--with", a, "--skip", c, "--exclude", "y"]);
  assert.equal([options.to, options.skip, options.with, options.exclude], ["terraform", [b, c], [a], ["x", "y"]]);
});

test("paths with different config files are refused", async () => {
  const root = folderWith({ "a/.tflift.json": "{}", "b/main.tf": "" });
  const error = await resolved([join(root, "a"), join(root, "b")], []).catch((reason) => reason);
  assert.match(error.message, "different config files");
});

test.run();
