import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { groups, transforms } from "../../transforms/index.ts";
import { git } from "../support/git.ts";
import { folderWith, readTree, repositoryWith } from "../support/scratch.ts";
import { COMMAND, OUTPUT, OUTPUT_MIGRATED, TEMPLATE, tflift, tfliftOnFullDisk } from "./support.ts";

const test = suite("command line");

const MODULE = { ...TEMPLATE, "name.tf": OUTPUT };
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const manyOutputs = (count) =>
  Array.from({ length: count }, (_, index) => `output "o${index}" {\n  value = "\${terraform.workspace}"\n}\n`).join(
    "\n",
  );

/** Runs `--write`, and sends the process a signal just before its second rename. */
function writeUntil(root, signal) {
  const hook = `import fs from "node:fs"; const rename = fs.renameSync; let calls = 0;
    fs.renameSync = (from, to) => {
      if (from.includes(".tflift-") && ++calls === 2) process.kill(process.pid, "${signal}");
      rename(from, to);
    };`;
  const args = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`, ...COMMAND, "--write"];
  return spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
}

test("the preview changes nothing, and applies to the same bytes as --write; then --check passes", () => {
  const files = {
    ...within("infra/my vpc", MODULE),
    "infra/сеть/main.tf": `\uFEFF${OUTPUT.trimEnd().replaceAll("\n", "\r\n")}`,
  };
  const [patched, written] = [repositoryWith(files), repositoryWith(files)];
  const preview = tflift(join(patched, "infra"), [], { env: { ...process.env, CI: "1", FORCE_COLOR: "1" } });
  assert.is(preview.status, 0);
  assert.match(preview.stderr, /2 modules: \d+ changes to make in \d files/);
  assert.equal(readTree(patched, "utf8"), files);
  git(join(patched, "infra"), ["apply"], { input: preview.stdout });

  assert.is(tflift(written, ["--check"]).status, 1);
  const write = tflift(written, ["--write"]);
  assert.equal([write.status, write.stdout], [0, ""]);
  assert.equal(readTree(patched, "utf8"), readTree(written, "utf8"));
  assert.match(readTree(written, "utf8")["infra/my vpc/name.tf"], "value = var.name\n");
  const check = tflift(written, ["--check"]);
  assert.equal([check.status, check.stdout], [0, ""]);
});

test("a file that cannot be read gets an error and exit 2, and the other modules are written", () => {
  const files = { "bad/a.tf": OUTPUT, "bad/b.tf": 'output "x" {\n  value = = 1\n}\n', "good/a.tf": OUTPUT };
  const root = folderWith(files);
  const { status, stderr } = tflift(root, ["--write"]);
  assert.is(status, 2);
  assert.match(stderr, /bad\/b\.tf:2:11: error: .*\n {2}2 \| {3}value = = 1\n/);
  assert.is(readTree(root, "utf8")["bad/a.tf"], OUTPUT);
  assert.match(readTree(root, "utf8")["good/a.tf"], "value = var.name\n");
});

test("a large report reaches a pipe whole, and a reader may leave early", async () => {
  const root = folderWith({ "main.tf": manyOutputs(4000) });
  const { stdout } = tflift(root, ["--format", "json"]);
  assert.ok(stdout.length > 200_000);
  assert.match(JSON.parse(stdout).files.find(({ path }) => path === "main.tf").diff, 'output "o3999"');

  const child = spawn(process.execPath, [...COMMAND, "--check"], { cwd: root });
  child.stdout.destroy();
  const [errors, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
  assert.is(status, 1);
  assert.match(errors.join(""), "changes to make");
  assert.not.match(errors.join(""), "EPIPE");
});

test("--only hides required transforms from a preview, but not from a write", () => {
  const root = folderWith({ "main.tf": 'output "a" {\n  value = "${list("a")}"\n}\n' });
  const preview = tflift(root, ["--only", "interpolation"]);
  assert.match(preview.stdout, '+  value = list("a")\n');
  assert.match(preview.stderr, "do not apply it");
  tflift(root, ["--write", "--only", "interpolation"]);
  assert.match(readTree(root, "utf8")["main.tf"], 'value = ["a"]\n');
});

test("the config file's excludes hold from a subfolder", () => {
  const root = folderWith({
    ".tflift.json": '{ "exclude": ["/infra/old"] }',
    "infra/old/a.tf": OUTPUT,
    "infra/new/a.tf": OUTPUT,
  });
  const { files } = JSON.parse(tflift(join(root, "infra"), ["--format", "json"]).stdout);
  assert.equal([...new Set(files.map(({ path }) => path.split("/")[0]))], ["new"]);
});

test("Ctrl-C or a full disk during a write leaves every file as it was", () => {
  const files = { ...MODULE, "large.tf": manyOutputs(200) };
  const root = folderWith(files);
  const interrupted = writeUntil(root, "SIGINT");
  assert.is(interrupted.status, 130);
  assert.equal(readTree(root, "utf8"), files);

  const full = tfliftOnFullDisk(root, ["--write"]);
  assert.is(full.status, 2);
  assert.match(full.stderr, /large\.tf could not be written.*\nNo file was changed/);
  assert.equal(readTree(root, "utf8"), files);
});

test("after kill -9, a preview refuses, and the next write ends where an unbroken one does", () => {
  const [root, unbroken] = [folderWith(MODULE), folderWith(MODULE)];
  assert.is(writeUntil(root, "SIGKILL").signal, "SIGKILL");
  const left = readTree(root, "utf8");
  const preview = tflift(root);
  assert.equal([preview.status, preview.stdout], [2, ""]);
  assert.match(preview.stderr, "A write was interrupted");
  assert.equal(readTree(root, "utf8"), left);

  assert.match(tflift(root, ["--write"]).stderr, "It is now finished");
  tflift(unbroken, ["--write"]);
  assert.equal(readTree(root, "utf8"), readTree(unbroken, "utf8"));
});

test("the filter migrates the buffer, not the disk, and names what it withholds", () => {
  const files = { ...TEMPLATE, "versions.tf": "terraform {}\n" };
  const root = repositoryWith(files);
  const input = TEMPLATE["main.tf"].replace('"module"', '"unsaved"');
  const { status, stdout, stderr } = tflift(root, ["--stdin-filename", "main.tf"], { input });
  assert.is(status, 0);
  assert.match(stdout, 'data "template_file" "greeting"');
  assert.match(stdout, 'output "unsaved" {\n  value = terraform.workspace\n}');
  assert.match(stderr, /withheld: .*outputs\.tf/);
  assert.equal(readTree(root, "utf8"), files);
});

test("the filter names the version requirements that it leaves out", () => {
  const leftOut = (files) => tflift(repositoryWith(files), ["--stdin-filename", "m/main.tf"], { input: OUTPUT }).stderr;
  assert.match(leftOut({ "m/main.tf": OUTPUT }), /withheld: .*m\/versions\.tf\. \[required-version\]/);
  const unfinished = { "m/main.tf": OUTPUT, "m/more.tf": 'variable "more" {\n  type = "list"\n}\n' };
  assert.match(leftOut(unfinished), /^m: withheld: .*version requirements.*tflift --write m/m);
  assert.not.match(leftOut({ "m/versions.tf": 'terraform {\n  required_version = ">= 1"\n}\n' }), "withheld");
});

test("the filter takes a file that is not saved yet, echoes an ignored one, and prints nothing on an error", () => {
  const root = repositoryWith({
    ".gitignore": "vendor/\n",
    "m/versions.tf": "terraform {}\n",
    "m/other.tf": manyOutputs(1),
  });
  const filter = (name, input) => {
    const { status, stdout } = tflift(root, ["--stdin-filename", name], { input });
    return [status, stdout];
  };
  assert.equal(filter("m/new [1].tf", OUTPUT), [0, OUTPUT_MIGRATED]);
  assert.equal(filter("vendor/a.tf", OUTPUT), [0, OUTPUT]);
  assert.equal(filter("m/new.tf", 'output "a" {'), [2, ""]);
  assert.equal(filter("m/new.tf", Buffer.from("# caf\xe9\n", "latin1")), [2, ""]);
});

test("a mistake in the arguments gets a message and exit 2", () => {
  const root = folderWith({ "main.tf": OUTPUT });
  for (const [args, message] of [
    [["--write", "--check"], "cannot be used with"],
    [["--only", "nothing"], "nothing"],
    [["missing"], "missing"],
    [["--stdin-filename", ""], "is a folder"],
    [["explain", "nothing"], 'no transform "nothing"'],
  ]) {
    const { status, stdout, stderr } = tflift(root, args);
    assert.equal([status, stdout], [2, ""]);
    assert.match(stderr, message);
    assert.not.match(stderr, "    at ");
  }
});

test("explain lists every transform, and shows one with its example", () => {
  const root = folderWith();
  const { stdout } = tflift(root, ["explain"]);
  for (const { id, summary } of transforms) assert.ok(stdout.includes(`  ${id} `) && stdout.includes(summary), id);
  const [{ id, example }] = transforms;
  assert.match(tflift(root, ["explain", id]).stdout, example.after.trim().split("\n")[0]);
});

test("explain tells what later majors do to a resource type, and suggests names", () => {
  const explain = (name) => tflift(folderWith(), ["explain", name]);
  assert.match(explain("aws_eip").stdout, /^ {2}aws 6 {2}vpc +rewritten {2}.*domain/m);
  assert.match(explain("aws_opsworks_stack").stdout, /^ {2}aws 6 {2}the type +review/m);
  assert.match(explain("template_file").stdout, /^ {2}template-file /m);
  assert.match(explain("ws_ei").stderr, "Did you mean aws_eip");
});

test("the groups hold every transform, in its order", () => {
  assert.equal(
    groups.flatMap((group) => group.transforms.map(({ id }) => id)),
    transforms.map(({ id }) => id),
  );
});

test.run();
