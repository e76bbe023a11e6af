import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { migrate } from "../../src/index.ts";
import { compareCalls, isFault } from "./generator/callers.ts";
import { compareGenerated, isUnflaggedDifference } from "./generator/differential.ts";
import { describeCall, describeDifference } from "./generator/report.ts";

const test = suite("generated modules on the real engines");

async function compare(migrateWith, expressions) {
  const all = [];
  for await (const comparisons of compareGenerated(migrateWith, expressions, "ci")) all.push(...comparisons);
  return all;
}

test("no value changes without a review", async () => {
  const comparisons = await compare(migrate, 500);
  assert.is(comparisons.length, 500);
  const unflagged = comparisons.filter(isUnflaggedDifference);
  assert.is(unflagged.length, 0, unflagged.map(describeDifference).join("\n"));
  assert.ok(comparisons.filter(({ isFlagged }) => isFlagged).length < 100, "reviews excuse too many outputs");
});

test("unmigrated code is caught, and a review excuses only the output that it points at", async () => {
  const reviewOnly = ({ cwd }) => ({
    files: [],
    findings: [{ severity: "review", path: join(cwd, "outputs.tf"), line: 2, message: "" }],
  });
  const comparisons = await compare(reviewOnly, 40);
  assert.equal(
    comparisons.filter(({ isFlagged }) => isFlagged),
    comparisons.slice(0, 1),
  );
  assert.ok(comparisons.some(isUnflaggedDifference));
  assert.ok(comparisons.some(({ differences }) => differences.size === 0));
});

async function call(migrateWith, calls) {
  return (await Array.fromAsync(compareCalls(migrateWith, calls, "ci"))).flat();
}

test("a module that is migrated alone changes silently for no caller", async () => {
  const calls = await call(migrate, 150);
  assert.equal(calls.filter(isFault).map(describeCall), []);
  assert.ok(calls.filter(({ verdict }) => verdict === "same").length > 90, "the note excuses too many calls");
});

test("a module whose variables only lose their types is caught", async () => {
  const naive = (options) => {
    const { files } = migrate(options);
    return {
      files: files.map((file) => ({ ...file, after: file.before.replace(/^ *type = "\w+"\n/gm, "") })),
      findings: [],
    };
  };
  const verdicts = new Set((await call(naive, 60)).map(({ verdict }) => verdict));
  assert.ok(verdicts.has("silent") && verdicts.has("unlisted"));
});

test.run();
