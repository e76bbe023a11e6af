import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";
import { FORMS, withCrlf } from "./forms.ts";

const migrated = (text, name = "main.tf") => migrateTexts({ [name]: text }).texts;

for (const { name, before, after } of FORMS) {
  test(name, () => {
    const { texts, findings } = migrateTexts({ "main.tf": before });
    assert.fixture(texts["main.tf"], after);
    assert.equal(
      findings.filter(({ severity }) => severity !== "note"),
      [],
    );
    assert.equal(migrateTexts(texts).files, [], "a second run changes it");
    assert.fixture(migrated(`\uFEFF${before}`)["main.tf"], `\uFEFF${after}`);
    // 0.11 drops a heredoc's carriage returns, so with them a heredoc has to become a string.
    if (/<<|\r/.test(before) || !before.includes("\n")) return;
    assert.fixture(migrated(withCrlf(before))["main.tf"], withCrlf(after));
  });
}

test("a new line takes the file's indent, even as the first of the only block", () => {
  const { "main.tf": text } = migrated('\uFEFFvariable "a" {\n\tdefault = "x"\n}\n');
  assert.is(text, '\uFEFFvariable "a" {\n\ttype    = string\n\tdefault = "x"\n}\n');
});

test("integers keep all 64 bits", () => {
  const { "main.tf": text } = migrated("locals {\n  a = 0x7FFFFFFFFFFFFFFF\n  b = 0777777777777777777777\n}\n");
  assert.is(text, "locals {\n  a = 9223372036854775807\n  b = 9223372036854775807\n}\n");
});

test("a backend in the header of `terraform` is nested, and keeps its comments", () => {
  const { "main.tf": text } = migrated('terraform /* a */ Backend "local"\n{\n  path = "x" # b\n}\n');
  assert.is(text, '/* a */\nterraform {\n  backend "local" {\n    path = "x" # b\n  }\n}\n');
});

test("JSON loses its trailing commas, and its templates keep their text", () => {
  const texts = migrated('{"output":{"o":{"value":["$$ %{x} ${upper(\\"a\\")}",],},},}', "main.tf.json");
  assert.is(texts["main.tf.json"], '{"output":{"o":{"value":["$ %%{x} ${upper(\\"a\\")}"]}}}');
});

test("a variable file is no template, and loses names that no variable can have", () => {
  const { texts, findings } = migrateTexts({
    "main.tf": 'variable "s" {}\nvariable "m" {\n  type = "map"\n}\n',
    "terraform.tfvars": '"s" = "${a} $$ %{",\nm.x = "1"\nm {\n  a.b = "1"\n}',
  });
  assert.is(texts["terraform.tfvars"], 's = "$${a} $$ %%{"\nm = {\n  "a.b" = "1"\n}');
  assert.ok(findings.some(({ transform, line }) => transform === "map-keys" && line === 2));
});

test.run();
