/** What the engine does between phases, shown with small transforms of its own. */
import { basename, join, relative } from "node:path";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createFile, renameFile, rewrite } from "../../src/edit/edits.ts";
import { joinWindows } from "../../src/engine/join.ts";
import { runPhases } from "../../src/engine/run.ts";
import { phases } from "../../transforms/index.ts";
import { withFiles } from "../support/scratch.ts";

const LEGACY = 'locals {\n  a = "${upper(\n"a")}"\n\n  b = 1\n}\n';
const later = (id, visit, rest = {}) => ({
  name: id,
  readsResult: true,
  transforms: [{ id, kind: "default", visit }],
  ...rest,
});
const renaming = (from, to) =>
  later(`rename-${from}`, {
    file: (file, { change, module }) =>
      basename(file.path) === from && change(file.body, renameFile(file, join(module.folder, to))),
  });
const creating = (name, text) =>
  later("create", {
    module: ({ folder, files }, { change }) => change(files[0].body, createFile(join(folder, name), text)),
  });

function run(files, ...added) {
  return withFiles(files, (cwd) => {
    const { migration, stateSteps } = runPhases([...phases, ...added], { cwd });
    const name = (path) => path && relative(cwd, path);
    return {
      stateSteps,
      files: migration.files.map((file) => ({ ...file, path: name(file.path), renamedFrom: name(file.renamedFrom) })),
      findings: migration.findings.filter(({ transform }) => transform !== "dialect"),
    };
  });
}
const statusesOf = ({ files }) => files.map(({ status, renamedFrom, path }) => [status, renamedFrom ?? "", path]);

test("a later phase reads the result, and its findings and state steps reach the user's lines", () => {
  const step = { root: "/r", when: "after", args: ["state", "rm", "a.b"] };
  const bump = later("bump", {
    number: (node, { change }) =>
      change(node, rewrite(node, node.isLegacy ? "0" : "2"), {
        stateSteps: [step],
        note: { message: "m", remedy: "r" },
      }),
  });
  const { files, findings, stateSteps } = run({ "main.tf": `variable "v" {}\n\n${LEGACY}` }, bump);
  assert.match(files[0].after, "b = 2");
  assert.equal(stateSteps, [step]);
  const note = findings.find(({ transform }) => transform === "bump");
  assert.equal([note.line, note.excerpt], [7, "  b = 1"]);
});

test("what a later phase finds in a created file points at a file that the user has", () => {
  const advice = { message: "m", remedy: "r" };
  const look = later("look", {
    file: (file, { note }) => file.path.endsWith("versions.tf") && note(file.body, advice),
  });
  const { findings } = run({ "main.tf": LEGACY }, look);
  assert.is(basename(findings.find(({ transform }) => transform === "look").path), "main.tf");
});

test("a phase visits only the modules that it concerns", () => {
  const visited = [];
  const spy = later(
    "spy",
    { module: ({ folder }) => visited.push(basename(folder)) },
    { concerns: (texts) => texts.some((text) => text.includes("upper")) },
  );
  run({ "a/main.tf": LEGACY, "b/main.tf": "locals {\n  c = 1\n}\n" }, spy);
  assert.equal(visited, ["a"]);
});

test("a file that is changed and then renamed, even twice, is one renamed file", () => {
  const result = run({ "main.tf": LEGACY }, renaming("main.tf", "a.tf"), renaming("a.tf", "b.tf"));
  assert.equal(statusesOf(result), [
    ["renamed", "main.tf", "b.tf"],
    ["created", "", "versions.tf"],
  ]);
  assert.is(result.files[0].before, LEGACY);
});

test("a file that is created and then renamed is created under its last name", () => {
  assert.equal(statusesOf(run({ "main.tf": LEGACY }, renaming("versions.tf", "z.tf")))[1], ["created", "", "z.tf"]);
});

test("a rename overwrites nothing, whether the user or an earlier phase made it", () => {
  for (const taken of ["other.tf", "versions.tf"]) {
    const result = run({ "main.tf": LEGACY, "other.tf": "# Mine.\n" }, renaming("main.tf", taken));
    assert.equal(statusesOf(result), [
      ["modified", "", "main.tf"],
      ["created", "", "versions.tf"],
    ]);
  }
});

test("a created file is formatted, and refused if it does not parse", () => {
  const { files } = run({ "main.tf": LEGACY }, creating("new.tf", "locals {\nc=1\nlong=2\n}\n"));
  assert.is(files.find(({ path }) => path === "new.tf").after, "locals {\n  c    = 1\n  long = 2\n}\n");

  const broken = run({ "main.tf": LEGACY }, creating("new.tf", "locals {\n"));
  assert.not(broken.files.some(({ path }) => path === "new.tf"));
  assert.match(broken.findings.find(({ severity }) => severity === "error").message, "could not write new.tf");
});

test("outside the joined windows, the first text's lines pair up with the last's", async () => {
  const cuts = fc.array(fc.record({ skip: fc.nat(4), removed: fc.nat(3), added: fc.nat(3) }), { maxLength: 5 });
  const edit = (lines, all) => {
    const [after, windows] = [[], []];
    let at = 0;
    for (const { skip, removed, added } of all) {
      if (at + skip + removed > lines.length) break;
      after.push(...lines.slice(at, at + skip));
      windows.push({ beforeStart: at + skip, beforeCount: removed, afterStart: after.length, afterCount: added });
      after.push(...Array(added).fill("new"));
      at += skip + removed;
    }
    return { after: [...after, ...lines.slice(at)], windows };
  };
  const outside = (lines, windows, side) =>
    lines.filter(
      (_, at) => !windows.some((w) => at >= w[`${side}Start`] && at < w[`${side}Start`] + w[`${side}Count`]),
    );
  const lines = Array.from({ length: 25 }, (_, index) => index);
  const property = fc.property(cuts, cuts, (a, b) => {
    const first = edit(lines, a);
    const second = edit(first.after, b);
    const windows = joinWindows(first.windows, second.windows);
    assert.equal(outside(second.after, windows, "after"), outside(lines, windows, "before"));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.run();
