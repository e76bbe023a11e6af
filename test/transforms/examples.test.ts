/** The example that `explain` and the docs show for each transform is what the transform does. */
import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PAGE, transformsPage } from "../../scripts/transform-docs.ts";
import { transforms } from "../../transforms/index.ts";
import { migrateTexts } from "../support/scratch.ts";

const REQUIREMENTS = ["required-version", "required-providers"];

/** A line such as `# terraform.tfvars` starts a file. With none, the example is main.tf. */
function filesOf(example) {
  const [first, ...rest] = example.split(/^# (\S*\.\S+|Makefile)\n/m);
  const files = first ? { "main.tf": first } : {};
  for (let index = 0; index < rest.length; index += 2) files[rest[index]] = `${rest[index + 1].trimEnd()}\n`;
  return files;
}

for (const { id, kind, targets, example } of transforms) {
  test(id, () => {
    const skip = REQUIREMENTS.includes(id) || id === "configuration-aliases" ? [] : REQUIREMENTS;
    const options = {
      to: targets?.at(-1),
      with: kind === "opt-in" ? [id] : [],
      skip,
      narrow: true,
      ...example.options,
    };
    const { texts, changes, findings } = migrateTexts(filesOf(example.before), options);
    const expected = filesOf(example.after);
    // The requirements of one example may go into a file that it does not show.
    if (!("versions.tf" in expected)) delete texts["versions.tf"];
    assert.equal(texts, expected);
    assert.ok(
      [...changes, ...findings].some(({ transform }) => transform === id),
      "the transform acts on its example",
    );
  });
}

test("docs/transforms.md is current: run `npm run docs`", () => {
  assert.is(readFileSync(PAGE, "utf8"), transformsPage());
});

test.run();
