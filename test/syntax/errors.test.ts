import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";
import { withCrlf } from "./forms.ts";

/** `‸` marks where the error must point. */
const CASES: [string, string, string?][] = [
  ['locals {\n  a = ‸"open\n}\n', "string is never closed"],
  ['locals {\n  a = ‸"open\n  b = "x"\n}\n', "string is never closed"],
  ['locals ‸{\n  a = "1"\n', "`{` is never closed"],
  ['locals ‸{\n  a = "1"\n\noutput "o" {\n  value = "1"\n}\n', "`{` is never closed"],
  ['locals {\r  a = "1" ‸# one\r}\r', "end in a carriage return alone"],
  ['‸# Inputs\rvariable "a" {}\r', "hides the rest of the file"],
  ['locals {\n  a = "1"\n}\n‸}\n', "Expected an argument or a block, but found `}`"],
  ['locals {\n  a = ["1" ‸"2"]\n}\n', "Expected `,` or `]`"],
  ['locals {\n  a "1"‸\n  b = "2"\n}\n', "Expected `=` or `{`"],
  ['locals {\n  a‸\n  b = "2"\n}\n', "Expected `=` or `{`"],
  ['locals {\n  a =‸\n  b = "2"\n}\n', "Expected a value"],
  ["locals {\n  a = ‸}\n", "Expected a value"],
  ["locals {\n  a = ‸'x'\n}\n", "found `'`"],
  ["locals {\n  a = ‸“x”\n}\n", "U+201C"],
  ['locals {\n‸\u00a0 a = "x"\n}\n', "invisible character U+00A0"],
  ['locals {\n  a = "😀 C:‸\\dir"\n}\n', "`\\d` is not an escape"],
  ['locals {\n  a = "${var.a‸"\n}\n', "the `}` that ends the interpolation"],
  ['locals {\n  a = "${upper(var.a‸}"\n}\n', "Expected `,` or `)`"],
  ['locals {\n  a = "${var.a ? 1‸}"\n}\n', "the `:` of a conditional"],
  ['locals {\n  a = "${‸}"\n}\n', "Expected a value"],
  ["locals {\n  a = ‸<<EOF\ntext\n}\n", "never reaches a line with EOF"],
  ['locals {\n  a = "‸\\xff"\n}\n', "not UTF-8"],
  ['locals {\n  a = "‸\\x24{a}"\n}\n', "escaped `$`"],
  ['output "o" ‸= {\n}\n', "takes no `=`"],
  ["‸/* open\nlocals {}\n", "comment is never closed"],
  ['locals {\n‸<<<<<<< HEAD\n  a = "1"\n}\n', "unfinished merge"],
  ['{\n  "locals": {\n    "a": "1"\n    ‸"b": "2"\n  }\n}\n', "Expected `,` or `}`", "main.tf.json"],
  ['{\n  "locals": {\n    "a": ‸"${upper(}"\n  }\n}\n', "Expected a value", "main.tf.json"],
  ['a = "1"\nb = ‸?\n', "Expected a value", "terraform.tfvars"],
];

for (const [marked, cause, name = "main.tf"] of CASES) {
  test(JSON.stringify(marked), () => {
    const lines = marked.slice(0, marked.indexOf("‸")).split("\n");
    const text = marked.replace("‸", "");
    for (const saved of [text, withCrlf(text)]) {
      const { findings, files } = migrateTexts({ [name]: saved, "other.tf": 'variable "a" {\n  type = "list"\n}\n' });
      const [{ path, severity, line, column, message }] = findings;
      assert.match(message, cause);
      assert.equal([path, severity, line, column], [name, "error", lines.length, lines.at(-1).length + 1]);
      assert.equal(files, []);
    }
  });
}

test.run();
