/** A module's variables are its interface: what it becomes must not rest on the callers that happen to be in sight. */
import { test } from "uvu";
import * as assert from "uvu/assert";
import { migrateTexts } from "../support/scratch.ts";

const moduleWith = (declaration, expression) =>
  `variable "in" {\n  ${declaration}\n}\n\noutput "out" {\n  value = "${expression}"\n}\n`;
const callWith = (value, name = "a") =>
  `module "${name}" {\n  source = "./child"\n  in = ${value}\n}\n\noutput "${name}" {\n  value = "x\${module.${name}.out}"\n}\n`;

const MODULES = [
  ["default = true", "on=${var.in}", ["false", "1", '"0"']],
  ["default = true", "${var.in ? 1 : 2}", ['"false"', "0"]],
  ['default = "true"', "${var.in ? 1 : 2}", ["false", "1"]],
  ["default = 3", "${var.in / 2}", ["8", '"-8"', "true"]],
  ["default = 3", "v${var.in}", ['"5.10"', "false"]],
  ['type = "string"', "${var.in}", ["true", "4"]],
  ['type = "string"', "${var.in == 1 ? 1 : 2}", ["true", "0"]],
  ["default = []", "${length(var.in)}", ['["a"]', "[{ a = 1 }]"]],
  ["default = {}", "${jsonencode(var.in)}", ["{ a = 1 }", "{ a = true }"]],
  ["default = {}", '${lookup(var.in, "a", "0") == 1}', ["{ a = true }"]],
];

for (const [declaration, expression, values] of MODULES) {
  test(`${declaration} with ${expression} is migrated alike with and without a caller`, () => {
    const child = { "child/main.tf": moduleWith(declaration, expression) };
    const alone = migrateTexts(child).texts["child/main.tf"];
    for (const value of values)
      assert.fixture(migrateTexts({ ...child, "main.tf": callWith(value) }).texts["child/main.tf"], alone, value);
  });
}

test("callers that use both spellings keep the variable a string, and are respelled", () => {
  const { texts } = migrateTexts({
    "child/main.tf": moduleWith("default = false", "on=${var.in}"),
    "main.tf": callWith("true") + callWith('"true"', "b"),
  });
  assert.match(texts["child/main.tf"], 'type    = string\n  default = "0"');
  assert.equal(texts["main.tf"].match(/(?<=in += ).*/g), ['"1"', '"true"']);
});

test("a caller's value is converted to the variable's new type", () => {
  const given = (declaration, expression, value) =>
    /in += (.*)/.exec(
      migrateTexts({ "child/main.tf": moduleWith(declaration, expression), "main.tf": callWith(value) }).texts[
        "main.tf"
      ],
    )[1];
  assert.is(given("default = true", "on=${var.in}", "1"), "true");
  assert.is(given("default = 3", "${var.in + 1}", "true"), "1");
});

test("a boolean is converted although its variable's file was migrated first", () => {
  const files = {
    "variables.tf": 'variable "on" {\n  default = true\n}\n',
    "main.tf": 'locals {\n  a = "x${var.on}"\n}\n',
  };
  const first = migrateTexts(files, { paths: ["variables.tf"] }).texts;
  assert.match(first["variables.tf"], "= bool");
  assert.match(migrateTexts(first, { from: "0.11" }).texts["main.tf"], "x${var.on ? 1 : 0}");
});

test("a switch that was made a bool by hand still passes its comparison", () => {
  const files = {
    "variables.tf": 'variable "on" {\n  type = bool\n  default = true\n}\n',
    "main.tf": 'locals {\n  a = "${var.on == "true" ? 1 : 0}"\n}\n',
  };
  assert.match(migrateTexts(files, { from: "0.11" }).texts["main.tf"], "a = var.on ? 1 : 0");
});

test("a use is found although the value comes back to its module through another call", () => {
  const { texts } = migrateTexts({
    "child/main.tf": `variable "in" {}\nvariable "own" {}\noutput "out" {\n  value = "\${var.in != "" ? var.in : var.own}"\n}\noutput "json" {\n  value = "\${jsonencode(var.in)}"\n}\n`,
    "main.tf": `module "a" {\n  source = "./child"\n  in = "x"\n  own = true\n}\nmodule "b" {\n  source = "./child"\n  in = "\${module.a.out}"\n  own = ""\n}\n`,
  });
  assert.match(texts["main.tf"], /own += "1"/);
});

test("a module gets one note, and none once it is migrated", () => {
  const files = { "a.tf": moduleWith("default = true", "on=${var.in}"), "b.tf": 'variable "n" {\n  default = 2\n}\n' };
  const notesFor = (each) => migrateTexts(each).findings.filter(({ transform }) => transform === "variable-types");
  const [note, ...others] = notesFor(files);
  assert.equal(others, []);
  assert.match(note.message, /Now bool.*: in\.\n- Now number.*: n\./);
  assert.equal(notesFor(migrateTexts(files).texts), []);
});

test("the note lists a variable that is read through a function, or converted on its way to an output", () => {
  const noteFor = (...parts) =>
    migrateTexts({ "main.tf": moduleWith(...parts) }).findings.find(({ transform }) => transform === "variable-types")
      .message;
  assert.match(noteFor('type = "string"', "${1 - lower(lower(var.in))}"), /may be refused: in\./);
  assert.match(noteFor("default = false", '${path.module == "" ? "none" : var.in}'), /now counts as 1 or 0.*: in\./);
});

test("thirty levels of modules, each calling the next twice, are followed to the bottom", () => {
  const level = (index) =>
    ["a", "b"].map((name) => `module "${name}" {\n  source = "../m${index + 1}"\n  on = "\${var.on}"\n}\n`).join("");
  const files = Object.fromEntries(
    Array.from({ length: 31 }, (_, index) => [
      `m${index}/main.tf`,
      `variable "on" {\n  default = true\n}\n${index < 30 ? level(index) : ""}output "o" {\n  value = "${index < 30 ? "${module.a.o}${module.b.o}" : "on=${var.on}"}"\n}\n`,
    ]),
  );
  const { texts } = migrateTexts(files);
  assert.match(texts["m30/main.tf"], "on=${var.on ? 1 : 0}");
  assert.equal(
    Object.keys(files).filter((name) => !texts[name].includes("default = true")),
    [],
  );
});

test.run();
