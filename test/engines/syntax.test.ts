import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";
import { FORMS, withCrlf } from "../syntax/forms.ts";
import { damaged, FORM_FILES, respaced, settings } from "../syntax/mutations.ts";
import { inScratchFolder, opentofu, parallelTest, terraform011, terraform012, writeTree } from "./support/index.ts";
import { assertSameInfrastructure } from "./support/same-infrastructure.ts";

for (const [lineEnds, save] of Object.entries({ LF: (text) => text, CRLF: withCrlf })) {
  parallelTest(test, `every form keeps its value, with ${lineEnds}`, () =>
    inScratchFolder(async (folder) => {
      const calls = FORMS.map(({ name, before }, index) => {
        writeTree(folder, { [`m${index}/main.tf`]: save(before) });
        const output = `output "f${index}_${name.replace(/\W+/g, "_")}" {\n  value = "\${module.m${index}.o}"\n}\n`;
        return `module "m${index}" {\n  source = "./m${index}"\n}\n${output}`;
      });
      writeTree(folder, { "main.tf": calls.join("") });
      await assertSameInfrastructure(folder);
    }),
  );
}

/** The files, by index, that the engine cannot parse. */
async function unparsed(engine, texts) {
  return inScratchFolder(async (folder) => {
    writeTree(folder, Object.fromEntries(texts.map((text, index) => [`f${index}.tf`, text])));
    const { stderr } = await engine.attempt(folder, "fmt", "-no-color", "-write=false", "-list=false");
    return [...stderr.matchAll(/on f(\d+)\.tf line/g)].map(([, index]) => Number(index));
  });
}

function isValidOn011(text) {
  return inScratchFolder(async (folder) => {
    writeTree(folder, { "main.tf": text });
    return (await terraform011.attempt(folder, "validate", "-check-variables=false")).status === 0;
  });
}

parallelTest(test, "whatever 0.11 accepts becomes text that later engines parse", async () => {
  const inputs = (await fc.sample(fc.oneof(damaged(FORM_FILES), respaced(FORM_FILES)), settings(500))).map(
    ({ text }) => text,
  );
  const results = inputs.map((input) => {
    const { texts, findings } = migrateTexts({ "main.tf": input });
    return findings.some(({ severity }) => severity === "error") ? undefined : texts["main.tf"];
  });
  assert.ok(results.filter((text) => text !== undefined).length > inputs.length / 2);
  const control = 'locals { a = "1", b = "2" }\n';
  const faults = [];
  for (const engine of [terraform012, opentofu]) {
    const indexes = new Set(await unparsed(engine, [...results.map((text) => text ?? ""), control]));
    assert.ok(indexes.delete(results.length), `${engine.name} did not reject the control`);
    for (const index of indexes) {
      if (await isValidOn011(inputs[index])) faults.push([engine.name, inputs[index], results[index]]);
    }
  }
  assert.equal(faults, []);
});

parallelTest(test, "OpenTofu parses the sample of modern code", async () => {
  const text = readFileSync(join(import.meta.dirname, "../syntax/modern.tf"), "utf8");
  assert.equal(await unparsed(opentofu, [text]), []);
});

test.run();
