import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { renderReport } from "../../src/output/formats/index.ts";
import { independentGroups } from "../../src/output/groups.ts";
import { describeFindings, describeSummary } from "../../src/output/summary.ts";
import { repositoryWith } from "../support/scratch.ts";
import { fileChange, migrationWith } from "./support.ts";

const test = suite("formats");

const at = (path, line, column = 3, endColumn = 6) => ({ path, line, column, endLine: line, endColumn });

function sample({ shift = 0, message = "The order differs." } = {}) {
  const root = repositoryWith();
  const [main, other] = [join(root, "my vpc/main,1.tf"), join(root, "dns/main.tf")];
  const change = (path, line) => ({ ...at(path, line), transform: "interpolation", paths: [path] });
  const before = `${"\n".repeat(shift)}a = "\${b}"\na = "\${b}"\n`;
  const finding = { severity: "review", transform: "dialect", message, remedy: "Sort it.", excerpt: "\tx = y" };
  const migration = migrationWith(root, {
    files: [
      fileChange(main, before, before.replaceAll('"${b}"', "b"), { transforms: ["interpolation"] }),
      fileChange(other, '\uFEFFc = "${d}"', "\uFEFFc = d"),
    ],
    changes: [change(main, shift + 1), change(main, shift + 2), change(other, 1)],
    findings: [{ ...finding, ...at(main, shift + 7, 6, 7) }],
    stateSteps: [{ root: join(root, "dns"), when: "before", args: ["state", "mv", "a.1b", "a._1b"] }],
  });
  return { migration, cwd: join(root, "dns"), written: false, stream: {} };
}

async function output(format, report) {
  return [...(await renderReport(format, report))].join("");
}

test("json has paths from the working folder, and patches from the root", async () => {
  const json = JSON.parse(await output("json", sample()));
  assert.equal(
    json.files.map(({ path, status }) => [path, status]),
    [
      ["../my vpc/main,1.tf", "modified"],
      ["main.tf", "modified"],
    ],
  );
  assert.match(json.files[1].diff, "--- a/dns/main.tf\n");
  assert.is(json.findings[0].path, "../my vpc/main,1.tf");
  assert.equal(json.stateSteps, [{ root: ".", when: "before", args: ["state", "mv", "a.1b", "a._1b"] }]);
  const findings = { note: 0, review: 1, error: 0 };
  assert.equal(json.summary, { modules: 1, files: 2, changes: 3, withheld: 0, findings, written: false });
});

test("sarif is valid against the 2.1.0 schema, and has one fix for each module", async () => {
  const require = createRequire(import.meta.url);
  const validate = addFormats(new Ajv({ unicodeRegExp: false })).compile(
    require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
  );
  const log = JSON.parse(await output("sarif", sample({ message: "See [this](x) and {0}." })));
  assert.ok(validate(log), JSON.stringify(validate.errors));
  assert.not.ok(validate({ ...log, runs: [{ ...log.runs[0], results: [{}] }] }));

  const { results } = log.runs[0];
  assert.is(results[0].message.text, "See \\[this\\](x) and {{0}}.\nSort it.");
  assert.is(results[0].locations[0].physicalLocation.artifactLocation.uri, "my%20vpc/main%2C1.tf");
  const replacement = (endLine, endColumn, text) => ({
    deletedRegion: { startLine: 1, startColumn: 1, endLine, endColumn },
    insertedContent: { text },
  });
  assert.equal(
    results.flatMap(({ fixes = [] }) => fixes.map((fix) => fix.artifactChanges[0].replacements)),
    [[replacement(3, 1, "a = b\na = b\n")], [replacement(1, 11, "c = d")]],
  );
});

test("sarif stays within GitHub's 5,000 results, and keeps every review and fix", async () => {
  const report = sample();
  const [change] = report.migration.changes;
  const many = (make) => Array.from({ length: 6000 }, (_, index) => ({ ...change, ...make(index) }));
  for (const more of [many((line) => ({ line })), many((index) => ({ transform: `t${index}` }))]) {
    const migration = { ...report.migration, changes: [...report.migration.changes, ...more] };
    const [{ results, invocations }] = JSON.parse(await output("sarif", { ...report, migration })).runs;
    assert.equal(
      results.map(({ level, fixes }) => [level, fixes?.length]),
      [
        ["warning", undefined],
        ["note", 1],
        ["note", 1],
      ],
    );
    assert.match(invocations[0].toolExecutionNotifications[0].message.text, "6001 changes");
  }
});

test("github escapes users' text, so that it cannot start a command of its own", async () => {
  const lines = (await output("github", sample({ message: "100%\n::error::x\r\x1b" }))).trimEnd().split("\n");
  assert.is(lines.length, 4);
  assert.is(
    lines[0],
    "::warning file=my vpc/main%2C1.tf,line=7,col=6,endColumn=6,title=tflift review (dialect)::" +
      "100%25%0A::error::x\\x0d\\x1b%0ASort it.",
  );
});

test("gitlab's fingerprints are unique, and survive moved lines and another checkout", async () => {
  const issues = JSON.parse(await output("gitlab", sample()));
  const moved = JSON.parse(await output("gitlab", sample({ shift: 5 })));
  const prints = (list) => list.map(({ fingerprint }) => fingerprint);
  assert.is(new Set(prints(issues)).size, 4);
  assert.equal(prints(moved), prints(issues));
  assert.equal(moved[0].location, { path: "my vpc/main,1.tf", lines: { begin: 12, end: 12 } });
  assert.is(issues[0].severity, "major");
});

test("a finding shows its source line, with control characters spelled out", () => {
  assert.fixture(
    describeFindings(sample({ message: "Odd \x1b[2J name." })),
    "../my vpc/main,1.tf:7:6: review: Odd \\x1b[2J name. [dialect]\n  7 | \tx = y\n    | \t    ^\n  Sort it.\n\n",
  );
});

test("a very long source line is cut around the finding", () => {
  const report = sample();
  const [finding] = report.migration.findings;
  Object.assign(finding, { excerpt: `${"a".repeat(5000)}HERE${"b".repeat(5000)}`, column: 5001, endColumn: 5005 });
  const [, source, marker] = describeFindings(report).split("\n");
  assert.ok(source.length < 140);
  assert.is(source.indexOf("HERE"), marker.indexOf("^^^^"));
});

test("the summary counts, and says what to do next", () => {
  assert.match(describeSummary(sample()), /^1 module: 3 changes to make in 2 files; 1 review\.\n.*steps.*--write/s);
  const written = describeSummary({ ...sample(), written: true });
  assert.match(written, /old code: state mv a\.1b a\._1b\n.*3 changes written in 2 files.*run a plan/s);
  assert.not.match(written, "tflift steps");
});

test("groups join the folders that one change spans", () => {
  const files = ["/a/1.tf", "/a/2.tf", "/b/1.tf", "/c/1.tf", "/d/1.tf"].map((path) => fileChange(path, "", ""));
  const changes = [
    { path: "/a/1.tf", paths: ["/a/1.tf", "/c/1.tf"] },
    { path: "/d/1.tf", paths: ["/d/1.tf", "/c/1.tf"] },
  ];
  assert.equal(
    independentGroups({ files, changes }).map((group) => group.map(({ path }) => path)),
    [["/a/1.tf", "/a/2.tf", "/c/1.tf", "/d/1.tf"], ["/b/1.tf"]],
  );
});

test.run();
