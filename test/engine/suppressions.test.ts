import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";

const FILE = `‹file›
variable "v" {}

‹block›
locals { ‹brace›
  ‹above›
  a = "\${var.v}" ‹beside›
  b = [
    ‹inside›
    "\${var.v}",
  ] ‹after›
  c = "\${var.v}"
}

output "d" {
  value = "\${var.v}"
}
`;

/** Which of a, b, c and d keep their quotes when the comment stands at that place. */
function keptBy(place, comment = "# tflift-ignore interpolation: reviewed", lineEnd = "\n") {
  const text = FILE.replace(`‹${place}›`, comment)
    .replace(/ *‹\w+›/g, "")
    .replaceAll("\n", lineEnd);
  const { texts, findings } = migrateTexts({ "main.tf": text });
  assert.not.ok(findings.some(({ severity }) => severity !== "note"));
  const uses = texts["main.tf"].match(/\{?var\.v/g);
  return [..."abcd"].filter((_, index) => uses[index].startsWith("{")).join("");
}

test("a comment covers what it stands above, beside or in", () => {
  const expected = { block: "abc", brace: "abc", above: "a", beside: "a", inside: "b", after: "b" };
  for (const [place, kept] of Object.entries(expected)) {
    assert.is(keptBy(place), kept, place);
    assert.is(keptBy(place, undefined, "\r\n"), kept, `${place}, with CRLF`);
  }
});

test("it may take any form of comment, several IDs or none, and needs no reason", () => {
  const forms = [
    "// tflift-ignore interpolation",
    "/* tflift-ignore interpolation */",
    "#tflift-ignore layout, interpolation: see: this",
    "## tflift-ignore: all",
    "# tflift-ignore interpolation: first\n  # another comment",
  ];
  for (const comment of forms) assert.is(keptBy("above", comment), "a", comment);
  assert.is(keptBy("above", "# tflift-ignore layout"), "");
  assert.is(keptBy("above", "# see tflift-ignore"), "");
});

test("a file's comment covers it from anywhere", () => {
  assert.is(keptBy("file", "# tflift-ignore-file interpolation"), "abcd");
  assert.is(keptBy("after", "# tflift-ignore-file"), "abcd");
});

test("an unknown ID is reported", () => {
  const { findings } = migrateTexts({ "main.tf": "# tflift-ignore quotes\nlocals {}\n" });
  assert.ok(findings.some(({ message, line }) => message.includes('no transform named "quotes"') && line === 1));
});

test("`only` and `skip` leave the required transforms on, unless the run is only a preview", () => {
  const files = { "main.tf": 'locals {\n  a = "${upper("$$")}",\n}\n' };
  const result = (options) => migrateTexts(files, options).texts["main.tf"];
  assert.is(result({ only: ["interpolation"] }), 'locals {\n  a = upper("$")\n}\n');
  assert.is(result({ skip: ["interpolation"] }), 'locals {\n  a = "${upper("$")}"\n}\n');
  assert.throws(() => result({ skip: ["layout"] }), /only a preview can skip it/);
  assert.is(result({ only: ["interpolation"], narrow: true }), 'locals {\n  a = upper("$$"),\n}\n');
});

test.run();
