import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { tflift } from "../cli/support.ts";
import { withFiles } from "../support/scratch.ts";
import { FORMS } from "./forms.ts";

const WITHOUT_NATIVE = `const Module = require("node:module");
const { require: load } = Module.prototype;
Module.prototype.require = function (name) {
  if (name !== "tree-sitter") return load.call(this, name);
  process.stderr.write("no native parser\\n");
  throw new Error(name);
};`;

test("without the native parser the result is the same", () => {
  const files = {
    "without-native.cjs": WITHOUT_NATIVE,
    "modern/main.tf": readFileSync(new URL("modern.tf", import.meta.url), "utf8"),
    "deep/main.tf": `locals {\n  a = "\${${"1 + ".repeat(900)}1}"\n}\n`,
    ...Object.fromEntries(FORMS.map(({ before }, index) => [`m${index}/main.tf`, before])),
  };
  withFiles(files, (folder) => {
    const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "without-native.cjs"))}` };
    const wasm = tflift(folder, ["--format", "json"], { env });
    assert.match(wasm.stderr, "no native parser");
    assert.is(wasm.status, 0);
    assert.is(wasm.stdout, tflift(folder, ["--format", "json"]).stdout);
  });
});

test.run();
