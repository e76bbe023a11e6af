/** No text of a file that git ignores reaches another file or any output. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import * as tflift from "../../src/index.ts";
import { splitIntoPatches } from "../../src/output/patches/series.ts";
import { packageRoot } from "../../src/support/package.ts";
import { folderWith, readTree } from "../support/scratch.ts";

const SECRET = "hunter2secret";
const OPT_INS = tflift.transforms.filter(({ kind }) => kind === "opt-in").map(({ id }) => id);

/** Each fixture that has several files, with each of its files in turn. */
const CASES = globSync("fixtures/*/*/*/input", { cwd: packageRoot })
  .sort()
  .flatMap((input) => {
    const names = globSync("**/*.{tf,tfvars,hcl,tpl,json}", { cwd: join(packageRoot, input) }).sort();
    return names.length > 1 ? names.map((name) => ({ input, name })) : [];
  });

/** Names, such as a provider's or a module's source, say what the code is and may be shown. */
const HIDINGS = {
  "in every value": (text) =>
    text.replace(
      /(?<!\b(?:source|type|backend|version|provider)"?\s*[=:]\s*)(?<=[=:[,]\s*)"(?=[^"\n]*")/g,
      `"${SECRET}`,
    ),
  "beside what 0.11 read differently": (text) =>
    text.replace(/(?<!\b(?:source|type|backend|version|provider)\s*)=\s*"/g, `= "${SECRET}%{$$$$`),
  "in comments": (text) => text.replace(/^(?=.*=)/gm, `# ${SECRET}\n`),
  "in a syntax error": (text) => `${text}\nx = <<${SECRET}\n`,
};

async function everythingShown(cwd, options) {
  const migration = tflift.migrateWithGraph({ ...options, cwd });
  const report = { migration, cwd, written: false, stream: {} };
  const inventory = tflift.inventory({ ...options, cwd });
  const formats = await Promise.all(
    tflift.FORMATS.map(async (each) => [each, [...(await tflift.renderReport(each, report))]]),
  );
  const { script, ...rest } = tflift.migrateWithScript({ ...options, cwd }, { program: ["tflift"], args: [] });
  return {
    ...Object.fromEntries(formats),
    api: [migration, rest],
    summary: [tflift.describeFindings(report), tflift.describeWithheld(report), tflift.describeSummary(report)],
    patches: splitIntoPatches(migration, migration.graph),
    inventory: [tflift.inventoryJson(inventory, cwd), tflift.inventoryTable(inventory, cwd, {})],
    script,
  };
}

async function leaksOf({ input, name }, hiding, options) {
  const files = readTree(join(packageRoot, input), "utf8");
  const hidden = HIDINGS[hiding](readFileSync(join(packageRoot, input, name), "utf8"));
  const cwd = folderWith({ ...files, [name]: hidden, ".gitignore": `/${name}\n` });
  return Object.entries(await everythingShown(cwd, options)).flatMap(([output, shown]) => {
    const leak = new RegExp(`.{0,80}${SECRET}.{0,40}`, "i").exec(JSON.stringify(shown ?? ""));
    return leak ? [`${output}: ${leak[0]}`] : [];
  });
}

const OPTIONS = [{}, { to: "opentofu", with: OPT_INS, providers: ["latest"] }];

test("whichever file is ignored, and wherever its secret stands, no output shows it", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...CASES),
    fc.constantFrom(...Object.keys(HIDINGS)),
    fc.constantFrom(...OPTIONS),
    async (...args) => assert.equal(await leaksOf(...args), []),
  );
  await fc.assert(property, { seed: 14, numRuns: 200 });
});

test("the same secret shows where the file is not ignored", async () => {
  const cwd = folderWith({ "main.tf": `output "a" {\n  value = "\${upper("${SECRET}")}"\n}\n` });
  assert.match(JSON.stringify(await everythingShown(cwd, {})), SECRET);
});

test.run();
