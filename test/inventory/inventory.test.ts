import { join } from "node:path";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { inventory } from "../../src/index.ts";
import { withRelativePaths } from "../../src/inventory/json.ts";
import { orderInWaves } from "../../src/inventory/order.ts";
import { families } from "../../src/inventory/similarity.ts";
import { packageRoot } from "../../src/support/package.ts";
import { tflift } from "../cli/support.ts";
import { commitAll } from "../support/git.ts";
import { withFiles, writeTree } from "../support/scratch.ts";

const ESTATE = join(packageRoot, "fixtures/estate");
const surveyAt = (cwd, options = {}) => withRelativePaths(inventory({ cwd, ...options }), cwd);
const survey = (files, options = {}) => withFiles(files, (cwd) => surveyAt(cwd, options));
const column = ({ modules }, name) => Object.fromEntries(modules.map((module) => [module.path, module[name]]));

const OLD = 'variable "name" {}\noutput "name" {\n  value = "${var.name}"\n}\n';
const NEW = 'terraform {\n  required_version = ">= 0.12"\n}\nvariable "name" {}\n';
const calling = (source) => `module "it" {\n  source = "${source}"\n  name = "\${"a"}"\n}\n`;
const reading = (path) =>
  `data "terraform_remote_state" "it" {\n  backend = "local"\n  config {\n    path = "${path}"\n  }\n}\n`;

test("the estate: order, orphans, what is migrated, the drifted copy and the duplicate locals", () => {
  const found = survey(ESTATE);
  assert.equal(found.waves.slice(1), [["layers/network"], ["layers/compute"], ["layers/apps"]]);
  assert.is(column(found, "status")["modules/old-vpn"], "orphaned");
  assert.is(column(found, "dialect")["modules/capacity"], "0.12");
  assert.is(column(found, "isHeld")["layers/apps"], true);
  assert.equal(column(found, "callers")["modules/node-pool"], ["layers/compute"]);
  assert.equal(column(found, "providers")["modules/service-cert"], ["tls"]);
  assert.ok(column(found, "change")["modules/segment"].added > 0);
  assert.equal(
    found.copies.map(({ path, original, drift }) => [path, original, drift.map((each) => Object.values(each).flat())]),
    [
      [
        "modules/segment-dmz",
        "modules/segment",
        [
          ["changed", "random_id.subnet", "keepers"],
          ["changed", "null_resource.route_table", "triggers"],
          ["added", "var.mtu"],
        ],
      ],
    ],
  );
  assert.equal(
    found.duplicateLocals.map(({ locals }) => locals.map(({ name, likeness }) => `${name} ${likeness}`)),
    [
      ["prefix identical", "prefix identical", "prefix identical", "name_base equivalent"],
      ["tags identical", "tags identical"],
    ],
  );
});

test("git gives each module's last change, and six quiet months make it dormant", () => {
  const files = {
    "quiet/main.tf": calling("../modules/пул"),
    "modules/пул/main.tf": OLD,
    "busy/main.tf": calling("x"),
  };
  withFiles(files, (cwd) => {
    const monthsAgo = (months) => new Date(Date.now() - months * 30.5 * 86_400_000).toISOString();
    commitAll(cwd, { GIT_AUTHOR_NAME: "First Author", GIT_COMMITTER_DATE: monthsAgo(7) });
    writeTree(cwd, { "modules/пул/templates/a.tpl": "x", "busy/main.tf": "" });
    commitAll(cwd, { GIT_AUTHOR_NAME: "Second Author", GIT_COMMITTER_DATE: monthsAgo(5) });
    writeTree(cwd, { "fresh/main.tf": "" });
    assert.equal(
      surveyAt(cwd).modules.map(({ path, status, lastChange }) => [path, status, lastChange?.author]),
      [
        ["busy", "active", "Second Author"],
        ["fresh", "active", undefined],
        ["modules/пул", "active", "Second Author"],
        ["quiet", "dormant", "First Author"],
      ],
    );
  });
});

test("only a child can be orphaned, and a call through a remote source counts", () => {
  const found = survey({
    "live/main.tf": calling("git::https://example.test/infra.git//modules/pinned?ref=v1"),
    "modules/pinned/main.tf": OLD,
    "modules/unused/main.tf": OLD,
    "modules/unused/examples/basic/main.tf": OLD,
    "tool/main.tf": OLD,
    "tool/prod.tfvars": 'name = "a"\n',
  });
  assert.equal(
    found.modules.map(({ path, role, status }) => `${path} ${role} ${status}`),
    [
      "live root active",
      "modules/pinned child active",
      "modules/unused child orphaned",
      "modules/unused/examples/basic root active",
      "tool root active",
    ],
  );
});

test("names cycles, and remote states that cannot be linked", () => {
  const found = survey({
    "a/main.tf": reading("../b/terraform.tfstate"),
    "b/main.tf": reading("../a/terraform.tfstate"),
    "c/main.tf": reading("../b/terraform.tfstate"),
    "d/main.tf": reading("../gone.tfstate"),
    "e/main.tf": `variable "path" {}\n${reading("${var.path}")}`,
  });
  assert.equal(found.cycles, [["a", "b"]]);
  assert.equal(found.waves, [["a", "b", "d", "e"], ["c"]]);
  assert.equal(
    found.remoteStates.filter(({ reason }) => reason).map(({ reader, keys, reason }) => [reader, keys, reason]),
    [
      ["d", ["gone.tfstate"], "no module here writes it"],
      ["e", ["*"], "the code does not give its name"],
    ],
  );
});

test("names the 0.11 callers of a shared module, also outside the given paths", () => {
  const files = { "lib/main.tf": OLD, "old/main.tf": calling("../lib"), "new/main.tf": NEW + calling("../lib") };
  assert.equal(survey(files, { paths: ["lib"], root: "." }).sharedModules, [{ path: "lib", legacyCallers: ["old"] }]);
});

test("a copy is found under other names, and a template counts as drift", () => {
  const pool = (name) => `resource "random_id" "${name}" {\n  byte_length = 4\n  prefix = "n"\n}
resource "local_file" "${name}" {
  filename = "\${random_id.${name}.hex}"
  content = "\${file("init.sh")}"
  file_permission = "0600"
}
output "id" {\n  value = "\${local_file.${name}.id}"\n}\n`;
  const { copies } = survey({
    "a/main.tf": pool("web"),
    "a/init.sh": "one",
    "b/main.tf": `# The same.\n${pool("web")}`,
    "b/init.sh": "two",
    "c/main.tf": pool("db"),
    "c/init.sh": "one",
    "d/main.tf": OLD,
  });
  assert.equal(
    copies.map(({ path, original }) => `${path} of ${original}`),
    ["b of a", "c of a"],
  );
  assert.equal(copies[0].drift, [{ kind: "changed", address: "init.sh", arguments: [] }]);
});

test("locals that differ in one entry are similar; constants and plain names are never duplicates", () => {
  const locals = (owner) =>
    `locals {\n  n = 1\n  v = "\${var.a}"\n  tags = {\n    a = "1"\n    b = "2"\n    c = "3"\n    owner = "${owner}"\n  }\n}\n`;
  const { duplicateLocals } = survey({ "a/main.tf": locals("x"), "b/main.tf": locals("y") });
  assert.equal(
    duplicateLocals.map(({ locals }) => locals.map(({ path, likeness }) => `${path} ${likeness}`)),
    [["a/main.tf identical", "b/main.tf similar"]],
  );
});

test("the command prints a table or JSON, escapes names, and exits 2 on a file that cannot be read", () => {
  withFiles({ "a\x1b[2J/main.tf": OLD, "bad/main.tf": "variable {" }, (cwd) => {
    const table = tflift(cwd, ["inventory"]);
    assert.is(table.status, 2);
    assert.match(table.stdout, /^1 +a\\x1b\[2J +0\.11 +child +orphaned/m);
    assert.match(table.stderr, "bad/main.tf:1:");
    const json = tflift(cwd, ["inventory", "--format", "json", "--exclude", "bad"]);
    assert.is(json.status, 0);
    assert.equal(JSON.parse(json.stdout).waves, [["a\x1b[2J"]]);
  });
});

test("every dependency is in an earlier wave, or in a cycle that both are part of", async () => {
  const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const holds = (edges) => {
    const { waves, cycles } = orderInWaves([...edges.keys()], (item) => edges[item]);
    const waveOf = (item) => waves.findIndex((wave) => wave.includes(item));
    const reaches = (from, to) => {
      const seen = new Set(edges[from]);
      for (const item of seen) for (const next of edges[item]) seen.add(next);
      return seen.has(to);
    };
    for (const [item, dependencies] of edges.entries()) {
      for (const other of dependencies.filter((each) => each !== item)) {
        const isCycle = reaches(other, item);
        assert.is(
          cycles.some((cycle) => cycle.includes(item) && cycle.includes(other)),
          isCycle,
        );
        assert.is(Math.sign(waveOf(item) - waveOf(other)), isCycle ? 0 : 1);
      }
    }
  };
  await fc.assert(fc.property(graphs, holds), { seed: 6, numRuns: 300 });
});

test("a chain longer than the stack is ordered", () => {
  const items = [...Array(50_000).keys()];
  assert.is(orderInWaves(items, (item) => (item < 49_999 ? [item + 1] : [])).waves.length, 50_000);
});

test("the index of rare features misses no pair that is alike", async () => {
  const sets = fc.uniqueArray(fc.constantFrom(..."abcdefghij"), { minLength: 5, size: "max", maxLength: 10 });
  const holds = (a, b) => {
    const isAlike = a.filter((each) => b.includes(each)).length / new Set([...a, ...b]).size >= 0.7;
    return families(new Map([a, b].map((each, index) => [index, new Set(each)])), 0.7).length === Number(isAlike);
  };
  await fc.assert(fc.property(sets, sets, holds), { seed: 6, numRuns: 500 });
});

test("a root shows the majors of all the providers that it runs, and what moving them takes", () => {
  const files = {
    "root/main.tf": `provider "aws" {\n  version = "~> 2.70"\n}\n${calling("../eip")}`,
    "eip/main.tf": `${OLD}resource "aws_eip" "a" {\n  vpc = true\n}\nresource "other_thing" "b" {}\n`,
  };
  const options = { to: "opentofu", providers: ["aws@6"] };
  const found = survey(files, options);
  assert.equal(JSON.parse(JSON.stringify(column(found, "providerMajors"))), {
    root: [{ name: "aws", low: 2, high: 2, newest: 6, wanted: 6 }, { name: "other" }],
  });
  assert.ok(column(found, "upgrade").root.changes >= 2);
  assert.is(column(survey(files), "upgrade").root, undefined);
  const table = withFiles(
    files,
    (cwd) => tflift(cwd, ["inventory", "--to", "opentofu", "--providers", "aws@6"]).stdout,
  );
  assert.match(table, /root .* \d+ changes.* aws@2→6 other\n.*aws@2, up to 6: root/s);
});

test("Terragrunt units are roots, after their sources and their dependencies, in both of Terragrunt's forms", () => {
  const found = survey({
    "code/main.tf": OLD,
    "live/app/terraform.tfvars":
      'terragrunt = {\n  terraform {\n    source = "../..//code"\n  }\n  dependencies {\n    paths = ["../net"]\n  }\n}\nname = "a"\n',
    "live/net/terragrunt.hcl":
      'terraform {\n  source = "git::https://me:secret@example.com/net.git"\n}\ndependency "dns" {\n  config_path = "../dns"\n}\n',
    "live/dns/terragrunt.hcl": 'remote_state {\n  backend = "s3"\n}\n',
    "live/dns/main.tf": NEW,
  });
  assert.equal(found.waves, [["code", "live/dns"], ["live/net"], ["live/app"]]);
  assert.equal(Object.values(column(found, "role")), ["child", "root", "root", "root"]);
  assert.equal(Object.values(column(found, "dialect")), ["0.11", "0.12", "0.12", "0.11"]);
  assert.equal(column(found, "callers").code, ["live/app"]);
  assert.is(column(found, "backend")["live/dns"], "s3");
  assert.is(column(found, "source")["live/net"], "git::https://example.com/net.git");
});

test.run();
