/** The filter's promise: one file at a time, in any order, and then the batch, means what the batch alone means. */

import { cpSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as fc from "fast-check";
import glob from "fast-glob";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { folderWith, readTree } from "../support/scratch.ts";
import { runnableCases } from "./support/fixture-cases.ts";
import { applyMigration, inScratchFolder, opentofu, parallelTest, readOutputs, statePath } from "./support/index.ts";

const test = suite("one file at a time");

/** Each file holds something whose meaning another file decides, or that reads differently the second time. */
const ENTANGLED = {
  "versions.tf": 'terraform {\n  required_version = "~> 0.11.0"\n}\n',
  "variables.tf": `
variable "enabled" {
  default = true
}

variable "create" {
  default = "true"
}

variable "zones" {
  type = "list"
}

variable "size" {
  default = 7
}
`,
  "terraform.tfvars": 'zones = ["a", "b"]\n',
  "locals.tf": `
locals {
  half    = "\${7 / 2}"
  format  = "%{literal}"
  flag    = "flag-\${var.enabled}"
  escaped = "$\${not_a_variable}"
}
`,
  "division.tf": 'output "quotient" {\n  value = "q${length(var.zones) / 3}-${var.size / 2}"\n}\n',
  "main.tf": `
module "child" {
  source = "./child"
  on     = true
  names  = ["\${var.zones}", "c"]
}

data "template_file" "greeting" {
  count    = "\${var.create == "true" ? 1 : 0}"
  template = "\${file("\${path.module}/greeting.tpl")}"

  vars {
    on = "\${var.enabled}"
  }
}
`,
  "greeting.tpl": "on=${on}\n",
  "outputs.tf": `
output "locals" {
  value = "\${local.half} \${local.format} \${local.flag} \${local.escaped}"
}

output "child" {
  value = "\${module.child.text}"
}

output "greeting" {
  value = "\${join("", data.template_file.greeting.*.rendered)}"
}
`,
  "child/variables.tf": 'variable "on" {}\n\nvariable "names" {\n  type = "list"\n}\n',
  "child/outputs.tf":
    'output "text" {\n  value = "${var.on}:${var.on == "1" ? "one" : "other"}:${join(",", var.names)}"\n}\n',
};

const terraformFiles = (folder) => glob.sync("**/*.{tf,tfvars,tf.json}", { cwd: folder }).sort();

function assertOrderDoesNotMatter(input, options, numRuns) {
  return inScratchFolder(async (folder) => {
    const meanings = new Map();

    /** Equal trees mean the same, so the engine runs only on a tree that it has not seen. */
    function migrated(order) {
      rmSync(folder, { recursive: true, force: true });
      cpSync(input, folder, { recursive: true, verbatimSymlinks: true });
      const settings = { ...options, cwd: folder, root: folder };
      for (const path of order.map((name) => join(folder, name))) {
        applyMigration(migrate({ ...settings, paths: [path], buffers: new Map([[path, readFileSync(path, "utf8")]]) }));
      }
      applyMigration(migrate(settings));
      return JSON.stringify(Object.entries(readTree(folder, "utf8")).sort());
    }

    async function meaning(order) {
      const tree = migrated(order);
      if (!meanings.has(tree)) {
        await opentofu.initIfNeeded(folder);
        await opentofu.apply(folder);
        meanings.set(tree, readOutputs(statePath(folder)));
      }
      return meanings.get(tree);
    }

    const batch = migrated([]);
    const property = fc.asyncProperty(fc.shuffledSubarray(terraformFiles(input), { minLength: 1 }), async (order) => {
      if (migrated(order) === batch) return;
      const [actual, expected] = [await meaning(order), await meaning([])];
      assert.is(
        JSON.stringify(actual),
        JSON.stringify(expected),
        `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`,
      );
    });
    await fc.assert(property, { seed: 11, numRuns, includeErrorInReport: true, examples: [[terraformFiles(input)]] });
  });
}

parallelTest(test, "an entangled module", () => assertOrderDoesNotMatter(folderWith(ENTANGLED), {}, 25));

test("where nothing states the version, the batch asks rather than guesses", () => {
  const { "versions.tf": _, ...files } = ENTANGLED;
  const folder = folderWith(files);
  for (const path of ["locals.tf", "main.tf", "outputs.tf"].map((name) => join(folder, name))) {
    applyMigration(migrate({ cwd: folder, paths: [path], buffers: new Map([[path, readFileSync(path, "utf8")]]) }));
  }
  const asked = migrate({ cwd: folder }).findings.filter(({ severity }) => severity === "review");
  assert.equal(
    [...new Set(asked.map(({ transform, path }) => `${transform} ${basename(path)}`))],
    ["dialect division.tf"],
  );
});

for (const { name, input, options } of runnableCases()) {
  if (terraformFiles(input).length < 2 || options.paths !== undefined) continue;
  parallelTest(test, name, () => assertOrderDoesNotMatter(input, { from: "0.11", ...options }, 2));
}

test.run();
