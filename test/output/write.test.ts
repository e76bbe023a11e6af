import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { digest, JOURNAL_NAME, WriteError } from "../../src/output/write/journal.ts";
import { finishWrite, pendingWrites } from "../../src/output/write/recover.ts";
import { writeFiles } from "../../src/output/write/write.ts";
import { folderWith, readTree } from "../support/scratch.ts";
import { fileChange } from "./support.ts";

const test = suite("write");

const OLD = { "m/main.tf": "old main\n", "m/vars.tf": "old vars\n", "n/gone.tf": "gone\n", "n/x.tf": "{}\n" };
const NEW = {
  "m/main.tf": "new main\n",
  "m/vars.tf": "new vars\n",
  "m/versions.tf": "new\n",
  "n/x.tf.json": "{ }\n",
  "vendor/a/run.sh": "run\n",
};

function changesIn(root) {
  return [
    fileChange(join(root, "m/versions.tf"), "", "new\n", { status: "created", transforms: ["required-version"] }),
    fileChange(join(root, "m/main.tf"), "old main\n", "new main\n"),
    fileChange(join(root, "m/vars.tf"), "old vars\n", "new vars\n"),
    fileChange(join(root, "vendor/a/run.sh"), "", "run\n", { status: "created", isExecutable: true }),
    fileChange(join(root, "n/gone.tf"), "gone\n", "", { status: "deleted" }),
    fileChange(join(root, "n/x.tf.json"), "{}\n", "{ }\n", { status: "renamed", renamedFrom: join(root, "n/x.tf") }),
  ];
}

const MUTATIONS = ["mkdirSync", "openSync", "writeFileSync", "linkSync", "renameSync", "rmSync"];

/** Runs the task, and calls `hook` before each call that changes the disk. The hook's own calls are not seen. */
async function watching(hook, task) {
  const originals = MUTATIONS.map((name) => [name, fs[name]]);
  let inHook = false;
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (!inHook && (name !== "openSync" || args[1] === "wx")) {
        inHook = true;
        try {
          hook(name, ...args);
        } finally {
          inHook = false;
        }
      }
      return original(...args);
    };
  }
  syncBuiltinESMExports();
  try {
    return await task();
  } finally {
    for (const [name, original] of originals) fs[name] = original;
    syncBuiltinESMExports();
  }
}

/** What the disk holds at each moment when a kill could strike. */
async function snapshotsOf(root, task) {
  const snapshots = [];
  await watching(() => snapshots.push(readTree(root)), task);
  return snapshots;
}

async function killedWrites() {
  const root = folderWith(OLD);
  return snapshotsOf(root, () => writeFiles(changesIn(root)));
}

/** A folder as a killed write left it, some time ago. */
function abandoned(files) {
  const root = folderWith(files);
  if (JOURNAL_NAME in files) fs.utimesSync(join(root, JOURNAL_NAME), 1, 1);
  return root;
}

async function halfWritten() {
  const isHalf = (files) => files["m/main.tf"] === NEW["m/main.tf"] && files["m/vars.tf"] === OLD["m/vars.tf"];
  return (await killedWrites()).find(isHalf);
}

async function recover(root) {
  for (const journal of pendingWrites({ modules: [join(root, "m")] })) await finishWrite(journal);
}

async function refusal(promise) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  assert.instance(error, WriteError);
  return error.message;
}

test("writes every kind of change, keeps modes and links, and leaves nothing behind", async () => {
  const root = folderWith(OLD);
  fs.chmodSync(join(root, "m/main.tf"), 0o640);
  fs.chmodSync(join(root, "n/x.tf"), 0o755);
  fs.symlinkSync("../m/vars.tf", join(root, "n/vars.tf"));
  await writeFiles(changesIn(root));
  assert.equal(readTree(root), NEW);
  assert.is(fs.statSync(join(root, "m/main.tf")).mode & 0o777, 0o640);
  assert.is(fs.statSync(join(root, "n/x.tf.json")).mode & 0o777, 0o755);
  assert.ok(fs.statSync(join(root, "vendor/a/run.sh")).mode & 0o100);
  assert.is(fs.readlinkSync(join(root, "n/vars.tf")), "../m/vars.tf");
});

for (const [what, spoil, message] of [
  ["a changed file", (root) => fs.appendFileSync(join(root, "n/x.tf"), "#"), /x\.tf has changed since it was read/],
  ["a vanished file", (root) => fs.rmSync(join(root, "m/vars.tf")), /vars\.tf has changed since it was read/],
  ["a name that is taken", (root) => fs.writeFileSync(join(root, "m/versions.tf"), ""), /versions\.tf already exists/],
  ["a read-only file", (root) => fs.chmodSync(join(root, "m/vars.tf"), 0o444), /vars\.tf is read-only/],
]) {
  test(`refuses ${what} before it touches anything`, async () => {
    const root = folderWith(OLD);
    spoil(root);
    const snapshots = await snapshotsOf(root, async () =>
      assert.match(await refusal(writeFiles(changesIn(root))), message),
    );
    assert.equal(snapshots, []);
  });
}

test("refuses while another write holds the journal, and leaves that journal", async () => {
  const root = folderWith({ ...OLD, [JOURNAL_NAME]: "theirs" });
  assert.match(await refusal(writeFiles(changesIn(root))), "Another write");
  assert.equal(readTree(root), { ...OLD, [JOURNAL_NAME]: "theirs" });
});

test("rolls back wherever the disk fills up", async () => {
  let failures = 0;
  for (; ; failures++) {
    const root = folderWith(OLD);
    let calls = 0;
    const fail = (name) => {
      if (name !== "rmSync" && name !== "linkSync" && calls++ === failures) throw new Error("ENOSPC");
    };
    const error = await watching(fail, () => writeFiles(changesIn(root)).catch((reason) => reason));
    assert.equal(readTree(root), error ? OLD : NEW);
    if (error === undefined) break;
    assert.not(fs.existsSync(join(root, "vendor")));
    assert.match(error.message, /ENOSPC\nNo file was changed/);
  }
  assert.ok(failures > 10);
});

test("works where there are no hard links", async () => {
  const root = folderWith(OLD);
  const noLinks = (name) => {
    if (name === "linkSync") throw new Error("EPERM");
  };
  await watching(noLinks, () => writeFiles(changesIn(root)));
  assert.equal(readTree(root), NEW);
});

test("rolls back when another program saves a file meanwhile, and keeps that save", async () => {
  const root = folderWith(OLD);
  const save = (name) => name === "renameSync" && fs.writeFileSync(join(root, "n/x.tf"), "theirs");
  assert.match(await watching(save, () => refusal(writeFiles(changesIn(root)))), "has changed since it was read");
  assert.equal(readTree(root), { ...OLD, "n/x.tf": "theirs" });
});

test("rolls back when it is interrupted among the renames", async () => {
  const root = folderWith(OLD);
  const controller = new AbortController();
  const interrupt = (name) => name === "renameSync" && controller.abort();
  assert.match(await watching(interrupt, () => refusal(writeFiles(changesIn(root), controller.signal))), "interrupted");
  assert.equal(readTree(root), OLD);
});

test("after a kill at any moment each file is whole, the version comes last, and recovery makes the tree whole", async () => {
  const outcomes = new Set();
  for (const files of await killedWrites()) {
    for (const name of Object.keys({ ...OLD, ...NEW })) assert.ok([OLD[name], NEW[name]].includes(files[name]), name);
    if ("m/versions.tf" in files) assert.is(files["m/vars.tf"], NEW["m/vars.tf"]);
    const expected = files["m/main.tf"] === NEW["m/main.tf"] ? NEW : OLD;
    const root = abandoned(files);
    await recover(root);
    assert.equal(readTree(root), expected);
    assert.is(fs.existsSync(join(root, "vendor")), expected === NEW);
    outcomes.add(expected);
  }
  assert.is(outcomes.size, 2);
});

test("a kill during recovery is recovered from too", async () => {
  const first = abandoned(await halfWritten());
  const snapshots = await snapshotsOf(first, () => recover(first));
  assert.ok(snapshots.length > 5);
  for (const files of snapshots) {
    const root = abandoned(files);
    await recover(root);
    assert.equal(readTree(root), NEW);
  }
});

test("recovery keeps an edit: it undoes the write if the file was still old, and finishes if it was new", async () => {
  for (const [name, rest] of [
    ["m/vars.tf", OLD],
    ["m/main.tf", NEW],
  ]) {
    const root = abandoned({ ...(await halfWritten()), [name]: "edited" });
    await recover(root);
    assert.equal(readTree(root), { ...rest, [name]: "edited" });
  }
});

test("recovery changes nothing when both an old and a new file were edited", async () => {
  const files = { ...(await halfWritten()), "m/vars.tf": "edited", "m/main.tf": "edited" };
  const root = abandoned(files);
  assert.match(await refusal(recover(root)), /neither finished nor undone.*main\.tf.*vars\.tf/s);
  assert.equal(readTree(root), files);
});

test("a journal has no say outside its folder or in .git", async () => {
  for (const path of ["../keep.tf", "link/keep.tf", ".git/config"]) {
    const files = [
      { path: "done.tf", before: null, after: digest("done") },
      { path, before: digest("keep"), after: null },
    ];
    const root = folderWith({
      "keep.tf": "keep",
      "m/.git/config": "keep",
      "m/done.tf": "done",
      [`m/${JOURNAL_NAME}`]: JSON.stringify({ pid: process.pid, files }),
    });
    fs.symlinkSync("..", join(root, "m/link"));
    assert.match(await refusal(recover(root)), "would not have written");
    assert.is(fs.readFileSync(join(root, "m", path), "utf8"), "keep");
  }
});

test("a journal that 0.1 wrote is finished, but only by a run on all of its files", async () => {
  const entries = ["m/main.tf", "n/main.tf"].map((path) => ({ path, before: digest("old"), after: digest("new") }));
  const files = {
    "m/main.tf": "new",
    "m/.tflift-7-0.old": "old",
    "n/main.tf": "old",
    "n/.tflift-7-1.new": "new",
    [JOURNAL_NAME]: JSON.stringify({ pid: 7, files: entries }),
  };
  const root = abandoned(files);
  const journal = join(root, JOURNAL_NAME);
  assert.match(
    await refusal(finishWrite(journal, { cwd: root, paths: ["m"] })),
    /n.main\.tf, which is outside the given/,
  );
  assert.equal(readTree(root), files);
  assert.is(await finishWrite(journal, { cwd: root, paths: ["m", "n"] }), "finished");
  assert.equal(readTree(root), { "m/main.tf": "new", "n/main.tf": "new" });
});

test.run();
