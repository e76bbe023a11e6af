import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { migrateTexts, withFiles } from "../support/scratch.ts";

const OLD = 'output "o" {\n  value = "${upper("a")}"\n}\n';
const NEW = 'output "o" {\n  value = upper("a")\n}\n';

/** The existing files that a run would change, and its findings but for notes. */
function outcome(files, { links = {}, cwd = ".", paths = ["."] } = {}) {
  return withFiles(files, (folder) => {
    for (const [name, target] of Object.entries<string>(links)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      symlinkSync(target, join(folder, name));
    }
    const migration = migrate({ paths, cwd: join(folder, cwd) });
    const named = (status) =>
      migration.files.filter((file) => file.status === status).map(({ path }) => relative(folder, path));
    const findings = migration.findings
      .filter(({ severity }) => severity !== "note")
      .map(({ severity, path, line, message }) => `${severity} ${relative(folder, path)}:${line} ${message}`);
    return { changed: named("modified"), created: named("created"), findings };
  });
}

test("links to folders are not followed, so loops end", () => {
  const links = { "a/self": ".", "a/up": "..", one: "two", two: "one" };
  assert.equal(outcome({ "a/main.tf": OLD }, { links }).changed, ["a/main.tf"]);
});

test("a link that leads nowhere stops its module, as it stops the engines", () => {
  for (const links of [{ "a/x.tf": "gone.tf" }, { "a/x.tf": "x.tf" }]) {
    const { changed, findings } = outcome({ "a/main.tf": OLD, "b/main.tf": OLD }, { links });
    assert.equal(changed, ["b/main.tf"]);
    assert.match(findings.join(), /^error a\/x\.tf:1 This link leads to no file/);
  }
});

test("an editor's lock file, and a link to variables that this machine lacks, stop nothing", () => {
  const links = { ".#main.tf": "user@host.1", "secret.auto.tfvars": "/nowhere/secret.tfvars" };
  assert.equal(outcome({ "main.tf": OLD }, { links }).changed, ["main.tf"]);
});

test("a link that leaves the given paths is never written, and its module is not marked", () => {
  const files = { "repo/main.tf": OLD, "outside/shared.tf": 'locals {\n  a = "x",\n}\n' };
  const { changed, created, findings } = outcome(files, {
    links: { "repo/shared.tf": "../outside/shared.tf" },
    cwd: "repo",
  });
  assert.equal([changed, created], [["repo/main.tf"], []]);
  assert.match(findings.join(), /^review outside\/shared\.tf:2 .*link/);
});

test("a file that modules share is changed once, and each module is marked", () => {
  const links = { "a/shared.tf": "../common/shared.tf", "b/shared.tf": "../common/shared.tf" };
  const { changed, created } = outcome({ "common/shared.tf": OLD }, { links });
  assert.equal(changed, ["common/shared.tf"]);
  assert.equal(created, ["a/versions.tf", "b/versions.tf", "common/versions.tf"]);
});

test("a link to a file of another kind of name is migrated as what the link says", () => {
  const { changed } = outcome({ "shared/common.hcl": OLD }, { links: { "a/common.tf": "../shared/common.hcl" } });
  assert.equal(changed, ["shared/common.hcl"]);
});

test("modules that call each other, themselves, or nothing are migrated", () => {
  const calling = (source) =>
    `variable "v" {}\nmodule "m" {\n  source = "${source}"\n  v = "\${var.v}"\n}\noutput "o" {\n  value = "\${module.m.o}"\n}\n`;
  const files = {
    "a/m.tf": calling("../b"),
    "b/m.tf": calling("../a"),
    "c/m.tf": calling("./"),
    "d/m.tf": calling("../x"),
  };
  const { changed, findings } = outcome(files);
  assert.equal(changed, Object.keys(files));
  assert.equal(findings, []);
});

test("a missing template is no error", () => {
  const text = 'data "template_file" "t" {\n  template = "${file("${path.module}/gone.tpl")}"\n}\n';
  const { changed, findings } = outcome({ "main.tf": text });
  assert.equal(changed, ["main.tf"]);
  assert.not.match(findings.join(), "error");
});

test("empty files, and a folder named like a file, are passed over", () => {
  const files = { "main.tf": OLD, "empty.tf": "", "blank.tf.json": "\n", "terraform.tfvars": "", "x.tf/main.tf": OLD };
  const { changed, findings } = outcome(files);
  assert.equal([changed, findings], [["main.tf", "x.tf/main.tf"], []]);
});

test("a file that is not UTF-8 gets an error that says where, and other modules proceed", () => {
  const { changed, findings } = outcome({
    "binary/main.tf": Buffer.from([0x1f, 0x8b, 0, 0xff]),
    "good/main.tf": OLD,
    "latin/main.tf": Buffer.from(`${OLD}# caf\xe9\n`, "latin1"),
    "unmarked/main.tf": Buffer.from(OLD, "utf16le"),
    "wide/main.tf": Buffer.from(`\uFEFF${OLD}`, "utf16le"),
  });
  assert.equal(changed, ["good/main.tf"]);
  assert.match(findings[0], /^error binary\/main\.tf:1 .*not UTF-8/);
  assert.match(findings[1], /^error latin\/main\.tf:4 .*not UTF-8/);
  assert.match(findings[2], /^error unmarked\/main\.tf:1 .*U\+0000/);
  assert.match(findings[3], /^error wide\/main\.tf:1 .*not UTF-8/);
});

test("a path is taken as it is if it exists, and as a glob if not", () => {
  const files = { "[a] {b,c}/main.tf": OLD, "a/main.tf": OLD, "сеть (прод)/модуль.tf": OLD, "!x*/main.tf": OLD };
  for (const name of Object.keys(files)) assert.equal(outcome(files, { paths: [dirname(name)] }).changed, [name]);
  assert.equal(outcome(files, { paths: ["*/мод*.tf"] }).changed, ["сеть (прод)/модуль.tf"]);
  assert.equal(outcome(files, { cwd: "[a] {b,c}", paths: ["*.tf"] }).changed, ["[a] {b,c}/main.tf"]);
  assert.throws(() => outcome(files, { paths: ["gone"] }), /gone names no folder/);
});

test("a glob does not reach what is ignored or fetched", () => {
  const files = { ".gitignore": "old/", "a/main.tf": OLD, "old/main.tf": OLD, "node_modules/x/main.tf": OLD };
  for (const glob of ["**/*.tf", "*"]) assert.equal(outcome(files, { paths: [glob] }).changed, ["a/main.tf"]);
});

test("Windows separators work in a path and in a module's source", () => {
  assert.equal(outcome({ "a/b/main.tf": OLD }, { paths: ["a\\b"] }).changed, ["a/b/main.tf"]);
  const { texts } = migrateTexts({
    "main.tf": 'module "m" {\n  source = ".\\\\child"\n  v = "a"\n}\n',
    "child/main.tf": 'variable "v" {\n  default = 1\n}\n',
  });
  assert.match(texts["child/main.tf"], "= string");
});

test(".gitignore is read as git reads it", () => {
  const files = {
    ".git/info/exclude": "private/\n",
    ".gitignore": "\uFEFF/top.tf\r\n# note\r\nbuild/ \r\n*.gen.tf\r\n!keep.gen.tf\r\n**/deep/**\r\n\\#hash.tf\r\n",
    "a/.gitignore": "!*.gen.tf\nlocal.tf",
  };
  const ignored = ["top.tf", "build/m.tf", "x.gen.tf", "b/deep/c/m.tf", "#hash.tf", "a/local.tf", "private/m.tf"];
  const kept = ["a/top.tf", "a/x.gen.tf", "keep.gen.tf", "local.tf"];
  for (const name of [...ignored, ...kept]) files[name] = OLD.replace('"o"', `"o${name.length}"`);
  assert.equal(outcome(files).changed, kept);
  assert.equal(outcome(files, { paths: ["build"] }).changed, ["build/m.tf"]);
  assert.equal(outcome(files, { paths: ["top.tf"] }).changed, ["top.tf"]);
});

test("an ignored variable file informs the types, is not changed, and is reported if it needs to be", () => {
  const files = {
    ".gitignore": "*.tfvars\n",
    "main.tf": 'variable "v" {\n  default = { a = "x" }\n}\n',
    "terraform.tfvars": 'v {\n  a = ["x"]\n}\n',
  };
  const { texts, findings } = migrateTexts(files);
  assert.match(texts["main.tf"], "= any");
  assert.is(texts["terraform.tfvars"], files["terraform.tfvars"]);
  assert.ok(findings.some(({ path, severity }) => path === "terraform.tfvars" && severity === "review"));
  assert.equal(outcome(files, { paths: [".", "terraform.tfvars"] }).changed, ["main.tf", "terraform.tfvars"]);
});

test("a variable file in another folder finds its module, however it is saved", () => {
  const saved = {
    "env/a.tfvars": '\uFEFFv = {\r\n  a = ["x"]\r\n  b = ["y"]\r\n}',
    "env/b.tfvars": '    v = {\n      a = ["x"]\n    }\n',
    "env/c.tfvars.json": JSON.stringify({ v: { a: ["x"] } }, null, 4),
    "env/d.tfvars.json": JSON.stringify({ v: { a: ["x"] } }),
  };
  for (const [name, text] of Object.entries(saved)) {
    const { texts } = migrateTexts({ "app/main.tf": 'variable "v" {\n  default = { a = "x" }\n}\n', [name]: text });
    assert.match(texts["app/main.tf"], "= any", name);
  }
});

test("a fetched module is read for its types, and never changed", () => {
  const fetched = 'output "ids" {\n  value = ["${list("a")}"]\n}\n';
  const files = {
    "main.tf": 'module "m" {\n  source = "git::https://example.com/m"\n}\nlocals {\n  a = ["${module.m.ids}"]\n}\n',
    ".terraform/modules/1a/main.tf": fetched,
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Source: "git::https://example.com/m", Key: "1.m;", Dir: ".terraform/modules/1a", Root: "" }],
    }),
  };
  const { texts } = migrateTexts(files);
  assert.match(texts["main.tf"], "a = module.m.ids\n");
  assert.is(texts[".terraform/modules/1a/main.tf"], fetched);
});

test("a file that changes between two runs of one process is read again", () => {
  withFiles({ "main.tf": OLD }, (folder) => {
    const path = join(folder, "main.tf");
    assert.is(migrate({ cwd: folder }).files[0].after, NEW);
    writeFileSync(path, readFileSync(path, "utf8").replace('"a"', '"b"'));
    assert.is(migrate({ cwd: folder }).files[0].after, NEW.replace('"a"', '"b"'));
  });
});

test.run();
