import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { findStateHomes } from "../../src/analysis/states/backends.ts";
import { possibleCallers } from "../../src/workspace/module-sources.ts";
import { Repository } from "../../src/workspace/repository.ts";
import { Workspace } from "../../src/workspace/workspace.ts";
import { repositoryWith } from "../support/scratch.ts";

const calling = (name) => `module "m" {\n  source = "../${name}"\n}\n`;
const FILES = {
  "root/main.tf": "",
  "a/main.tf": "",
  "b/main.tf": "",
  "run.sh": "terraform plan -var-file=$ENV.vars\n",
  "x.vars": "size = 1\n",
};

test("runs that share a watcher share a survey, until unsaved text could change it", () => {
  const cwd = repositoryWith(FILES);
  const watcher = { watch() {} };
  const typed = (text) => new Repository({ cwd, watcher, buffers: new Map([[join(cwd, "root/main.tf"), text]]) });
  const callers = possibleCallers(typed(calling("a")));
  assert.equal([...callers.keys()], [join(cwd, "a")]);
  assert.is(possibleCallers(typed(`${calling("a")}# more\n`)), callers);
  assert.equal([...possibleCallers(typed(calling("b"))).keys()], [join(cwd, "b")]);

  assert.equal(typed("").variableFilesIn(cwd), []);
  assert.equal(typed('variable "size" {}').variableFilesIn(cwd), [join(cwd, "x.vars")]);
});

test("typing moves a module's state, and the variable files that feed it", () => {
  const cwd = repositoryWith({ "root/main.tf": "", "env/prod.tfvars": "size = 1\n" });
  const watcher = { watch() {} };
  const typed = (text) =>
    new Workspace(new Repository({ cwd, watcher, buffers: new Map([[join(cwd, "root/main.tf"), text]]) }));
  const keysOf = (workspace) => findStateHomes(workspace.repository, workspace)[0].settings.get("key");
  for (const key of ["a", "b"])
    assert.equal(keysOf(typed(`terraform {\n  backend "s3" {\n    key = "${key}"\n  }\n}\n`)), [key]);

  const countOf = (workspace) => workspace.variableFilesOf(workspace.moduleAt(join(cwd, "root"))).files.length;
  assert.equal([countOf(typed('variable "other" {}')), countOf(typed('variable "size" {}'))], [0, 1]);
});

test("the watcher learns of each read, and a new one reads again", () => {
  const cwd = repositoryWith(FILES);
  const path = join(cwd, "a/main.tf");
  const watched = [];
  const watcher = { watch: (each) => watched.push(each) };
  const read = (options) => new Repository({ cwd, ...options }).disk.read(path);
  read({ watcher });
  assert.ok(watched.includes(path));
  writeFileSync(path, "# new\n");
  assert.equal([read({ watcher }), read({ watcher: { ...watcher } }), read({})], ["", "# new\n", "# new\n"]);
});

test.run();
