/** Names that lead to names: in long chains, and back to their start. */
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";

const printing = (name) => `output "line" {\n  value = "debug=\${${name}}"\n}\n`;
const errorsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity === "error").map(({ message }) => message);

test("a boolean is followed through thousands of locals", () => {
  const links = Array.from({ length: 5000 }, (_, index) => `  l${index + 1} = "\${local.l${index}}"\n`);
  const { texts } = migrateTexts({
    "main.tf": `${printing("local.l5000")}locals {\n  l0 = true\n${links.join("")}}\n`,
  });
  assert.match(texts["main.tf"], '"debug=${local.l5000 ? 1 : 0}"');
});

const STATE = "data.terraform_remote_state.a";
const state = (content) => `data "terraform_remote_state" "a" {\n  backend = "s3"\n  ${content}\n}\n`;

for (const [name, code, read] of [
  ["a local", 'locals {\n  a = "${local.a}"\n}\n', "local.a"],
  ["a local in strings and parentheses", 'locals {\n  a = "${("${local.a}")}"\n}\n', "local.a"],
  ["a remote state's key", state(`config {\n    key = "\${${STATE}.key}"\n  }`), `${STATE}.key`],
  ["a remote state's defaults", state(`defaults = "\${${STATE}.all}"`), `${STATE}.key`],
]) {
  test(`${name} that reads itself is migrated, and left for the engine to refuse`, () => {
    const migration = migrateTexts({ "main.tf": code + printing(read) });
    assert.equal(errorsOf(migration), []);
    assert.ok(migration.files.length > 0);
  });
}

test.run();
