import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { DIALECTS } from "../../src/support/migration.ts";
import { parse, parseTemplate } from "../../src/syntax/parse.ts";
import { ParseError } from "../../src/syntax/source-file.ts";
import { migrateTexts } from "../support/scratch.ts";
import { withCrlf } from "./forms.ts";
import { damaged, FIXTURE_FILES, FORM_FILES, respaced, settings } from "./mutations.ts";

const FILES = [...FIXTURE_FILES, ...FORM_FILES];
const MODERN = { name: "main.tf", text: readFileSync(new URL("modern.tf", import.meta.url), "utf8") };
const JSON_FILES = FILES.filter(({ name }) => name.endsWith(".json"));

const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === "error");

test("the readers give nodes that nest, or an error within the text", async () => {
  const property = fc.property(fc.oneof(damaged(FILES), damaged([MODERN]), damaged(JSON_FILES)), ({ text }) => {
    for (const dialect of DIALECTS) {
      const readers = [
        () => parse("", "configuration", dialect, text),
        () => parse("", "variables", dialect, text),
        () => parseTemplate("", dialect, text).file,
      ];
      for (const read of readers) {
        try {
          const { nodes, isJson } = read();
          const isAstray = ({ start, end, parent }) => parent && (start < parent.start || end > parent.end);
          assert.ok(isJson || !nodes.some(isAstray));
        } catch (error) {
          if (!(error instanceof ParseError)) throw error;
          assert.ok(error.offset >= 0 && error.offset <= text.length);
        }
      }
    }
  });
  await fc.assert(property, settings(1500));
});

test("damaged input is migrated or refused, and no transform throws", async () => {
  const property = fc.property(damaged(FILES), ({ name, text }) => {
    const migration = migrateTexts({ [name]: text });
    const errors = errorsOf(migration);
    assert.not.match(errors.map(({ message }) => message).join(), /failed here|Error:/);
    if (errors.length > 0) assert.equal(migration.files, []);
  });
  await fc.assert(property, settings(500));
});

test("whatever stands between tokens, no comment is lost and a second run changes nothing", async () => {
  const property = fc.property(respaced(FILES), ({ name, text }) => {
    const migration = migrateTexts({ [name]: text });
    assert.equal(errorsOf(migration), []);
    const after = Object.values(migration.texts).join("");
    for (const comment of text.match(/ c\d+\./g) ?? []) assert.ok(after.includes(comment), `${comment} is lost`);
    assert.equal(migrateTexts(migration.texts).files, []);
  });
  await fc.assert(property, settings(400));
});

test("CRLF, a BOM, tabs and a missing final newline change nothing else", async () => {
  const plain = FILES.filter(({ text }) => !/<<|\r|\t|\uFEFF/.test(text) && /\n {2}\S/.test(text));
  const withTabs = (text) => text.replace(/^(?: {2})+(?=\S)/gm, (indent) => "\t".repeat(indent.length / 2));
  const squeezed = (text) => text.replace(/[ \t]+/g, " ").trimEnd();
  const property = fc.property(fc.constantFrom(...plain), ({ name, text }) => {
    const migrated = (input) => migrateTexts({ [name]: input }).texts[name] ?? "";
    const expected = migrated(text);
    assert.fixture(migrated(withCrlf(text)), withCrlf(expected));
    assert.fixture(migrated(`\uFEFF${text}`).replace(/^\uFEFF/, ""), expected);
    assert.fixture(squeezed(migrated(withTabs(text))), squeezed(expected));
    assert.fixture(migrated(text.trimEnd()).trimEnd(), expected.trimEnd());
  });
  await fc.assert(property, settings(100));
});

test.run();
