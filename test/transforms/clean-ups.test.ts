/** How the clean-ups' passes join the migration. The fixtures show what each one writes. */
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { packageRoot } from "../../src/support/package.ts";
import { cleanUps } from "../../transforms/clean-ups/index.ts";
import { migrateInPlace, migrateTexts, readTree, withFiles } from "../support/scratch.ts";

const CLEAN_UPS = cleanUps.map(({ id }) => id);
const ALL = { to: "opentofu", with: ["rename-resources", ...CLEAN_UPS] };

const COUNTED = `variable "names" {
  default = ["b", "a"]
}

resource "null_resource" "it" {
  count = "\${length(var.names)}"

  triggers {
    name = "\${var.names[count.index]}"
  }
}
`;

test("one run gives the same as migrating first and cleaning up afterwards, and the next changes nothing", () => {
  const after = (...runs) =>
    withFiles(join(packageRoot, "fixtures/estate"), (folder) => {
      for (const options of runs) migrateInPlace(folder, options);
      assert.equal(migrate({ ...ALL, cwd: folder }).files, []);
      // Only a run that starts from 0.11 knows that this module's states have instances with no index.
      const { "modules/node-pool/main.tf": _, ...others } = readTree(folder);
      return others;
    });
  const atOnce = after(ALL);
  assert.match(atOnce["layers/apps/main.tf"], "for_each = toset(var.services)");
  assert.match(atOnce["layers/compute/main.tf"], 'module.node_pool["db"]');
  assert.equal(atOnce, after({ to: "opentofu", with: ["rename-resources"] }, ALL));
});

test("findings and changes point into the file as it was read", () => {
  const { findings, changes } = migrateTexts({ "main.tf": COUNTED }, ALL);
  const note = findings.find(({ transform }) => transform === "for-each");
  assert.equal([note.line, note.column, note.excerpt], [6, 3, '  count = "${length(var.names)}"']);
  assert.is(changes.find(({ transform }) => transform === "for-each").line, 6);
});

test("CRLF and a BOM change nothing else", () => {
  const saved = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const calls = '# One.\nmodule "a" {\n  source = "./m" # here\n}\n\n# Two.\nmodule "b" {\n  source = "./m"\n}\n';
  const locals = 'locals {\n  a = "x"\n\n  # Again.\n  b = "x"\n}\n';
  const main = `${calls}\n${locals}\n${COUNTED}`;
  const migrated = (text) => migrateTexts({ "main.tf": text, "m/main.tf": 'variable "v" {\n  default = 1\n}\n' }, ALL);
  const plain = migrated(main);
  assert.equal(plain.files.find(({ path }) => !path.includes("/m/")).transforms.slice(-3), [
    "merge-locals",
    "for-each",
    "module-for-each",
  ]);
  assert.fixture(
    migrated(saved(main)).texts["main.tf"].replace("\uFEFF", ""),
    plain.texts["main.tf"].replaceAll("\n", "\r\n"),
  );
});

test("a module that stays on 0.11 is left, with the reason", () => {
  const { texts, findings } = migrateTexts(
    { "main.tf": COUNTED },
    { to: "opentofu", only: ["for-each"], narrow: true },
  );
  assert.is(texts["main.tf"], COUNTED);
  assert.match(findings.find(({ transform }) => transform === "for-each").message, "leaves its module on 0.11");
});

test("a default does not give the keys where Terragrunt may override it", () => {
  const { texts, findings } = migrateTexts({ "main.tf": COUNTED, "terragrunt.hcl": "inputs = {}\n" }, ALL);
  assert.match(texts["main.tf"], "count = length(var.names)");
  assert.match(findings.find(({ transform }) => transform === "for-each").message, "Terragrunt");
});

test("joining two pairs of calls never makes a cycle between the pairs", () => {
  const call = (name, source, input) => `module "${name}" {\n  source = "./${source}"\n  v      = ${input}\n}\n\n`;
  const child = 'variable "v" {}\n\noutput "v" {\n  value = var.v\n}\n';
  const main =
    call("a1", "a", 1) + call("a2", "a", "module.b2.v") + call("b1", "b", "module.a1.v") + call("b2", "b", 2);
  const { texts } = migrateTexts({ "main.tf": main, "a/main.tf": child, "b/main.tf": child }, { ...ALL, from: "0.12" });
  assert.equal(texts["main.tf"].match(/^module "\w+"/gm), ['module "a"', 'module "b1"', 'module "b2"']);
});

test.run();
