import { test } from "uvu";
import * as assert from "uvu/assert";
import { MAX_FILE_BYTES, MAX_NESTING, MAX_TOKENS, MAX_TREE_DEPTH } from "../../src/syntax/limits.ts";
import { migrateTexts } from "../support/scratch.ts";

const local = (value) => `variable "a" {}\nlocals {\n  v = ${value}\n}\noutput "o" {\n  value = "\${local.v}"\n}\n`;
const nested = (open, inner, close) => (depth) => open.repeat(depth) + inner + close.repeat(depth);
const interpolated = (shape) => (size) => `"\${${shape(size)}}"`;
const times = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");

function errorsFor(text, name = "main.tf") {
  const { findings, files } = migrateTexts({ [name]: text });
  const errors = findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
  assert.is(files.length === 0, errors.length > 0);
  return errors.join();
}

const NESTINGS = {
  lists: nested("[", '"${var.a}"', "]"),
  maps: nested("{ k = ", '"${var.a}"', " }"),
  blocks: (depth) => `{ ${nested("k { ", "", " }")(depth)} }`,
  strings: nested('"x${', "var.a", '}"'),
  calls: interpolated(nested("list(", "var.a", ")")),
  parentheses: interpolated(nested("(", "var.a / 2", ")")),
  negations: interpolated(nested("!", "var.a", "")),
  conditions: interpolated(nested("(var.a ? ", "true", ' : "x")')),
  elements: interpolated(nested("element(list(", "var.a", "), var.a)")),
};

for (const [name, shape] of Object.entries(NESTINGS)) {
  test(`${name} nest up to the limit, and no further`, () => {
    const levels = name === "elements" ? MAX_NESTING / 2 : MAX_NESTING;
    assert.is(errorsFor(local(shape(levels - 4))), "");
    assert.match(errorsFor(local(shape(50_000))), `more than ${MAX_NESTING} levels`);
  });
}

const CHAINS = {
  sums: "var.a + ",
  comparisons: "var.a == ",
  conjunctions: "var.a && ",
  conditionals: "var.a ? true : ",
};

for (const [name, link] of Object.entries(CHAINS)) {
  test(`${name} chain up to the limit, and no further`, () => {
    const chain = (length) => local(`"\${${link.repeat(length)}var.a}"`);
    assert.is(errorsFor(chain(MAX_TREE_DEPTH - 10)), "");
    assert.match(errorsFor(chain(MAX_TREE_DEPTH * 20)), `more than ${MAX_TREE_DEPTH} `);
  });
}

test("a chain of divisions does not double in length with each link", () => {
  const { texts } = migrateTexts({ "main.tf": local(`"\${${"var.a / ".repeat(30)}2}"`) });
  assert.not.match(texts["main.tf"], '"${');
  assert.ok(texts["main.tf"].length < 3000);
});

test("steps and labels have a limit too", () => {
  assert.match(errorsFor(local(`var.a${"[0]".repeat(50_000)}`)), "which is the limit");
  assert.match(errorsFor(`m ${'"k" '.repeat(50_000)}{}`, "terraform.tfvars"), "which is the limit");
});

test("JSON nests up to the limit", () => {
  const json = (depth) => `{"locals":{"v":${nested("[", '"$$"', "]")(depth)}},"terraform":{}}`;
  assert.is(errorsFor(json(MAX_NESTING - 4), "main.tf.json"), "");
  assert.match(errorsFor(json(50_000), "main.tf.json"), `more than ${MAX_NESTING} levels`);
});

test("a file that is too large or too dense is refused", () => {
  assert.match(errorsFor(" ".repeat(MAX_FILE_BYTES + 1)), "larger than 16 MB");
  assert.match(errorsFor("a { b = 1 }\n".repeat(MAX_TOKENS / 5)), "2 million");
});

test("values are followed through thousands of locals, in either order", () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `  a${index + 1} = "\${local.a${index}}"\n`);
  for (const chain of [lines, lines.toReversed()]) {
    const text = `locals {\n  a0 = ["x"]\n${chain.join("")}}\noutput "o" {\n  value = ["\${local.a3000}"]\n}\n`;
    assert.match(migrateTexts({ "main.tf": text }).texts["main.tf"], "value = local.a3000\n");
  }
});

test("more items than a call can take as arguments overflow nothing", () => {
  const count = 130_000;
  assert.is(errorsFor(local(`"\${list(${"1,".repeat(count)}1)}"`)), "");
  assert.is(errorsFor(`{"locals":{"v":"${times(count / 2, () => "$$${1}")}"},"terraform":{}}`, "main.tf.json"), "");
});

test("long strings overflow no regular expression", () => {
  const count = 1_000_000;
  assert.is(errorsFor(local(`"${"\\x41".repeat(count)}"`)), "");
  assert.is(errorsFor(`# ${"x".repeat(count * 8)}\n${local("1")}`), "");
  assert.is(errorsFor(`{"locals":{"v":"${"\\n".repeat(count * 5)}"},"terraform":{}}`, "main.tf.json"), "");
});

test.run();
