import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { TARGETS } from "../../src/support/migration.ts";
import { migrateTexts } from "../support/scratch.ts";
import { withCrlf } from "./forms.ts";

const MODERN = readFileSync(new URL("modern.tf", import.meta.url), "utf8");

function assertLeftAlone(files, options = {}) {
  const { texts, findings } = migrateTexts(files, options);
  for (const [name, text] of Object.entries(files)) assert.fixture(texts[name], text as string);
  assert.equal(findings, []);
}

test("code for later engines stays byte for byte, for every target", () => {
  for (const to of TARGETS) assertLeftAlone({ "main.tf": MODERN }, { to });
  assertLeftAlone({ "main.tofu": MODERN });
  assertLeftAlone({ "main.tf": `\uFEFF${withCrlf(MODERN).trimEnd()}` });
});

test("it needs no required_version to be known for what it is", () => {
  const unpinned = MODERN.replace(/ +required_version.*\n/, "");
  const { texts, findings } = migrateTexts({ "main.tf": unpinned });
  assert.fixture(texts["main.tf"].replace(/ +required_version.*\n\n?/, ""), unpinned);
  assert.equal(findings, []);
});

test("each block stays as it is in a file of its own", () => {
  const blocks = MODERN.split(/(?<=^\}\n)\n/m);
  assertLeftAlone(Object.fromEntries(blocks.map((block, index) => [`${index}.tf`, block])));
});

test("a half-converted file is finished argument by argument", () => {
  const { texts, findings } = migrateTexts({
    "main.tf": `resource "null_resource" "a" {
  triggers {
    old  = "echo $$ \${upper("a")}"
    new  = lower("echo $$")
    loop = "%{for x in ["a"]}\${x}%{endfor}"
  }

  lifecycle {
    precondition {
      condition     = true
      error_message = "Never."
    }
  }
}
`,
  });
  assert.match(texts["main.tf"], 'triggers = {\n    old  = "echo $ ${upper("a")}"\n    new  = lower("echo $$")\n');
  assert.match(texts["main.tf"], 'loop = "%{for x in ["a"]}${x}%{endfor}"');
  assert.match(texts["main.tf"], "precondition {");
  assert.not.ok(findings.some(({ severity }) => severity === "error"));
});

test.run();
