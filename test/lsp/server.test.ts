import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { OUTPUT, OUTPUT_MIGRATED, TEMPLATE } from "../cli/support.ts";
import { readTree, repositoryWith, writeTree } from "../support/scratch.ts";
import { FULL_CLIENT, withEditor } from "./client.ts";

const test = suite("language server");

const VERSIONS = {
  "versions.tf": "terraform {}\n",
  "other.tf": 'output "other" {\n  value = "${terraform.workspace}"\n}\n',
};
const lines = (diagnostics) => diagnostics.map(({ range }) => range.start.line).sort();

test("diagnostics follow the buffer, and a half-typed file gets one error", async () => {
  await withEditor(repositoryWith(VERSIONS), FULL_CLIENT, async (editor) => {
    const diagnostics = (await editor.type("unsaved.tf", OUTPUT)).filter(({ severity }) => severity === 3);
    const quotes = diagnostics.find(({ code }) => code === "interpolation");
    assert.equal(quotes.range, { start: { line: 5, character: 10 }, end: { line: 5, character: 23 } });
    assert.match(quotes.codeDescription.href, /^file:.*\/docs\/transforms\.md#interpolation$/);

    for (let length = 1; length < OUTPUT.length; length += 3) {
      const found = await editor.type("unsaved.tf", OUTPUT.slice(0, length));
      if (found.some(({ severity }) => severity === 1))
        assert.equal(
          found.map(({ code }) => code),
          ["syntax"],
        );
    }
    assert.is((await editor.type("unsaved.tf", 'output "a" {'))[0].severity, 1);
    const left = await editor.type("unsaved.tf", OUTPUT_MIGRATED);
    assert.equal(
      left.map(({ code }) => code),
      ["required-version"],
    );
    const [fix] = await editor.actions("unsaved.tf", 0, ["quickfix"]);
    assert.match((await editor.result(fix))["versions.tf"], "required_version");
  });
});

test("a quick fix makes one change, and fixAll the whole file", async () => {
  const text =
    'output "a" {\r\n  value = "${terraform.workspace}"\r\n}\r\n\r\noutput "b" {\r\n  value = "${terraform.workspace}"\r\n}';
  await withEditor(repositoryWith(VERSIONS), FULL_CLIENT, async (editor) => {
    await editor.type("main.tf", text);
    const [fix] = await editor.actions("main.tf", 1, ["quickfix"]);
    const once = text.replace('"${terraform.workspace}"', "terraform.workspace");
    assert.equal(await editor.result(fix), { "main.tf": once });

    const all = await editor.actions("main.tf", 0, ["source.fixAll"]);
    assert.equal(
      all.map(({ kind }) => kind),
      ["source.fixAll.tflift"],
    );
    assert.equal(await editor.result(all[0]), {
      "main.tf": once.replace('"${terraform.workspace}"', "terraform.workspace"),
    });

    const onSave = (kind) => editor.actions("main.tf", 0, [kind], 2);
    assert.equal([(await onSave("source.fixAll")).length, (await onSave("source.fixAll.tflift")).length], [0, 1]);

    await editor.type("main.tf", `\r\n${text}`);
    assert.match(await editor.result(fix).catch(String), "has changed");
  });
});

test("a fix that spans files edits an unsaved buffer, also for an editor with no optional features", async () => {
  await withEditor(repositoryWith(TEMPLATE), {}, async (editor) => {
    await editor.type("outputs.tf", `# unsaved\n${TEMPLATE["outputs.tf"]}`);
    await editor.type("main.tf");
    const fix = (await editor.actions("main.tf", 0)).find(({ title }) => title.includes("2 files"));
    assert.ok(fix.edit.changes);
    const texts = await editor.result(fix);
    assert.not.match(texts["main.tf"], "template_file");
    assert.match(texts["outputs.tf"], /^# unsaved\n.*templatefile\(/s);
  });
});

test("migrating the module gives what the batch gives, and leaves nested modules", async () => {
  const root = repositoryWith({ ...TEMPLATE, "nested/main.tf": OUTPUT });
  const before = readTree(root);
  const batch = migrate({ cwd: root }).files.filter(({ path }) => !path.includes("nested"));
  await withEditor(root, FULL_CLIENT, async (editor) => {
    await editor.type("outputs.tf");
    const [action] = await editor.actions("outputs.tf", 0, ["source.migrateModule"]);
    const expected = Object.fromEntries(batch.map(({ path, after }) => [path.slice(root.length + 1), after]));
    assert.equal(await editor.result(action), expected);
  });
  assert.equal(readTree(root), before);
});

test("ignore here goes above the argument, never into a heredoc, and silences the diagnostic", async () => {
  const text = 'output "a" {\n  value = <<EOT\nitems:\n${join(",", list("a"))}\nEOT\n}\n';
  await withEditor(repositoryWith(VERSIONS), FULL_CLIENT, async (editor) => {
    assert.ok(lines(await editor.type("main.tf", text)).includes(3));
    const ignore = (await editor.actions("main.tf", 3)).find(({ title }) => title.startsWith("Ignore"));
    const { "main.tf": ignored } = await editor.result(ignore);
    assert.match(ignored, /^output "a" \{\n {2}# tflift-ignore [\w-]+: reviewed\n {2}value = <<EOT\nitems:\n\$/);
    assert.not.ok(lines(await editor.type("main.tf", ignored)).includes(4));
  });
});

test("hover says what an expression gave on 0.11, only where that differs", async () => {
  const text = 'output "a" {\n  value = "${7 / 2}"\n}\n\noutput "b" {\n  value = "${terraform.workspace}"\n}\n';
  await withEditor(repositoryWith(VERSIONS), FULL_CLIENT, async (editor) => {
    await editor.type("main.tf", text);
    assert.match((await editor.hover("main.tf", { line: 1, character: 15 })).contents.value, "0.11");
    assert.is(await editor.hover("main.tf", { line: 5, character: 15 }), null);
  });
});

test("changes on disk are picked up, the config file's too", async () => {
  const root = repositoryWith({ ...VERSIONS, "main.tf": OUTPUT });
  await withEditor(root, FULL_CLIENT, async (editor) => {
    const onDisk = (name, text, message) => {
      writeFileSync(join(root, name), text);
      return editor.diagnostics("main.tf", (found) => message.test(found.map((one) => one.message).join()));
    };
    assert.ok((await editor.type("main.tf")).length > 1);
    assert.is((await onDisk("other.tf", "output {{", /not checked until other\.tf:1/)).length, 1);
    assert.is((await onDisk(".tflift.json", '{ "too": 1 }', /Unknown key "too"/)).length, 1);
    assert.equal(await onDisk(".tflift.json", '{ "exclude": ["*.tf"] }', /^$/), []);
  });
});

test("a change in a distant folder is picked up, also in one that is new", async () => {
  const root = repositoryWith({ "m/main.tf": OUTPUT });
  await withEditor(root, FULL_CLIENT, async (editor) => {
    const onDisk = (text, isBlocked) => {
      writeTree(root, { "m/env/new/prod.tfvars": text });
      return editor.diagnostics("m/main.tf", ([first]) => first?.message.includes("not checked") === isBlocked);
    };
    await editor.type("m/main.tf");
    assert.match((await onDisk("name = = 1\n", true))[0].message, "m/env/new/prod.tfvars:1");
    assert.ok((await onDisk('name = "a"\n', false)).length > 1);
  });
});

test("a file opened through a link is edited under the editor's name for it", async () => {
  const root = repositoryWith({ "real/main.tf": OUTPUT, "real/other.tf": VERSIONS["other.tf"] });
  symlinkSync("real", join(root, "link"));
  await withEditor(root, FULL_CLIENT, async (editor) => {
    await editor.type("link/main.tf");
    const [action] = await editor.actions("link/main.tf", 0, ["source.fixAll"]);
    assert.equal(await editor.result(action), { "link/main.tf": OUTPUT_MIGRATED });
  });
});

test("a lone carriage return does not shift the edits", async () => {
  const comment = "/* one\rtwo */\n";
  await withEditor(repositoryWith(VERSIONS), FULL_CLIENT, async (editor) => {
    await editor.type("main.tf", comment + OUTPUT);
    const [action] = await editor.actions("main.tf", 0, ["source.fixAll"]);
    assert.equal(await editor.result(action), { "main.tf": comment + OUTPUT_MIGRATED });
  });
});

test("a document on another host is passed over, and a bare percent sign is part of a name", async () => {
  const root = repositoryWith(VERSIONS);
  await withEditor(root, FULL_CLIENT, async (editor) => {
    editor.openAt("file://host/share/main.tf", OUTPUT);
    editor.openAt(`${pathToFileURL(root)}/100%.tf`, "output {{");
    const [{ message }] = await editor.type("main.tf", OUTPUT);
    assert.match(message, "not checked until 100%.tf:1");
  });
});

test.run();
