import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { packageRoot } from "../../src/support/package.ts";
import { folderWith, writeTree } from "../support/scratch.ts";

const test = suite("the packed tarball");
let project: string;
let tarball: { filename: string; unpackedSize: number };

function run(file, args, cwd = project) {
  const { status, stdout, stderr } = spawnSync(file, args, { cwd, encoding: "utf8" });
  assert.is(status, 0, `${file} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

test.before(() => {
  project = folderWith();
  writeTree(project, {
    "package.json": '{ "type": "module" }',
    // Only the provider index can tell that the first is a map and the second a block.
    "code/main.tf": `resource "aws_instance" "a" {\n  volume_tags {\n    a = "\${path.cwd}"\n  }\n\n  credit_specification = {\n    cpu_credits = "standard"\n  }\n}\n`,
  });
});

test("is under 15 MB unpacked", () => {
  [tarball] = JSON.parse(run("npm", ["pack", "--json", "--pack-destination", project], packageRoot));
  assert.ok(tarball.unpackedSize < 15_000_000, `${tarball.unpackedSize} bytes`);
});

test("installs without the native parser, and runs outside the checkout", () => {
  run("npm", ["install", "--omit=optional", "--prefer-offline", `./${tarball.filename}`]);
  assert.not(existsSync(join(project, "node_modules", "tree-sitter")));
  const diff = run(join(project, "node_modules", ".bin", "tflift"), ["code"]);
  assert.match(diff, "+  volume_tags = {");
  assert.match(diff, "+  credit_specification {");
});

test("has an API whose types compile", () => {
  const program = `import { migrate } from "tflift";\nconsole.log(migrate({ paths: ["code"] }).modules.length.toString());\n`;
  writeTree(project, {
    "use.js": program,
    "use.ts": `${program}// @ts-expect-error\nmigrate({ to: "0.10" });\n`,
  });
  assert.is(run(process.execPath, ["use.js"]), "1\n");
  const tools = join(packageRoot, "node_modules");
  const nodeTypes = ["--typeRoots", join(tools, "@types"), "--types", "node"];
  run(join(tools, ".bin", "tsc"), ["--noEmit", "--strict", "--module", "nodenext", ...nodeTypes, "use.ts"]);
});

test.run();
