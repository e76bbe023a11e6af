import { relative } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { remoteStatesIn } from "../../src/analysis/states/remote-states.ts";
import { runTransforms } from "../support/run-transforms.ts";
import { withFiles } from "../support/scratch.ts";

const producer = (backend, outputs = ["id"]) =>
  `terraform {\n  ${backend}\n}\n${outputs.map((name) => `output "${name}" {\n  value = "x"\n}\n`).join("")}`;

const reader = (backend, config, read = ["id"]) =>
  `variable "env" {}\ndata "terraform_remote_state" "it" {\n  backend = "${backend}"\n  config {\n${config}\n  }\n}\n` +
  read.map((name) => `output "${name}" {\n  value = "\${data.terraform_remote_state.it.${name}}"\n}\n`).join("");

/** The basis and the producers of the one remote state among the files. */
function linkIn(files) {
  return withFiles(files, (cwd) => {
    const { modules, analysis } = runTransforms([], { cwd });
    const { basis, producers } = analysis.remoteStates.linkOf(modules.flatMap(remoteStatesIn)[0]);
    return [basis ?? "none", ...producers.map(({ folder }) => relative(cwd, folder))].join(" ");
  });
}

/** Each case has a decoy with the same backend and outputs, whose settings have `other` for `net`. */
const BY_SETTINGS = [
  ["s3", 'backend "s3" { bucket = "b" key = "net.tfstate" }', 'bucket = "b"\nkey = "net.tfstate"'],
  ["s3", 'backend "s3" {\nbucket = "net"\nkey = "terraform.tfstate"\n}', 'bucket = "net"\nkey = "terraform.tfstate"'],
  ["s3", 'backend "s3" {\n# key = "old"\nkey = "p/net.tfstate"\n}', 'key = "${var.env}/net.tfstate"'],
  ["s3", 'backend "s3" { key = "p/net.tfstate" }', 'key = "${format("%s/%s.tfstate", var.env, "net")}"'],
  ["s3", 'backend "s3" { key = "net.tfstate" }', 'key = "env:/${terraform.workspace}/net.tfstate"'],
  ["s3", 'backend "s3" {\nkey = "net"\nworkspace_key_prefix = ""\n}', 'key = "prod/net"'],
  ["s3", 'backend "s3" { key = "./p//net.tfstate" }', 'key = "p/./net.tfstate"'],
  ["gcs", 'backend "gcs" {\nbucket = "b"\nprefix = "state/net/"\n}', 'bucket = "b"\nprefix = "state/net"'],
  ["gcs", 'backend "gcs" { prefix = "state/net" }', 'path = "state/net/default.tfstate"'],
  ["azure", 'backend "azurerm" {\ncontainer_name = "net"\nkey = "a"\n}', 'container_name = "net"\nkey = "a"'],
  ["consul", 'backend "consul" { path = "tf/net" }', 'path = "tf/net-env:prod"'],
  ["local", 'backend "local" { path = "../net.tfstate" }', 'path = "${path.module}/../net.tfstate"'],
  ["local", "", 'path = "../net/terraform.tfstate.d/${var.env}/terraform.tfstate"'],
  [
    "remote",
    'backend "remote" {\nworkspaces { name = "a" }\norganization = "net"\n}',
    'organization = "net"\nworkspaces { name = "a" }',
  ],
  ["remote", 'backend "remote" {\nworkspaces { prefix = "net-" }\n}', 'workspaces { name = "net-${var.env}" }'],
  ["remote", 'cloud {\nworkspaces { name = "net" }\n}', 'workspaces { name = "net" }'],
];

for (const [backend, block, config] of BY_SETTINGS) {
  test(`links ${backend} by ${config.replaceAll("\n", ", ")}`, () => {
    const files = {
      "net/main.tf": producer(block),
      "other/main.tf": producer(block.replaceAll("net", "other")),
      "app/main.tf": reader(backend, config),
    };
    assert.is(linkIn(files), "settings net");
  });
}

for (const [name, text] of Object.entries({
  "prod.backend": 'key = "prod/core.tfstate"\r\n',
  "env/backend-prod.hcl": 'key = "prod/core.tfstate"\n',
  Makefile: 'init:\n\tterraform init -backend-config="key=$(ENV)/core.tfstate"\n',
})) {
  test(`reads partial configuration from ${name}`, () => {
    const files = {
      "net/main.tf": producer('backend "s3" { bucket = "b" }'),
      [`net/${name}`]: text,
      "app/main.tf": reader("s3", 'key = "${var.env}/core.tfstate"'),
    };
    assert.is(linkIn(files), "settings net");
  });
}

test("reads a backend in JSON", () => {
  const json = { terraform: [{ backend: { s3: { key: "net" } } }], output: { id: { value: "x" } } };
  assert.is(
    linkIn({ "a/main.tf.json": JSON.stringify(json), "app/main.tf": reader("s3", 'key = "net"') }),
    "settings a",
  );
});

test("a relative path in a child module counts from the root that calls it", () => {
  const files = {
    "net/main.tf": producer(""),
    "app/main.tf": 'module "m" {\n  source = "../modules/m"\n}\n',
    "modules/m/main.tf": reader("local", 'path = "../net/terraform.tfstate"'),
  };
  assert.is(linkIn(files), "settings net");
});

test("a key that is given elsewhere is matched with the folder, as far up as they agree", () => {
  const files = {
    "prod/net/main.tf": producer('backend "s3" {}'),
    "stage/net/main.tf": producer('backend "s3" {}'),
    "app/main.tf": reader("s3", 'key = "prod/net/terraform.tfstate"'),
  };
  assert.is(linkIn(files), "folder prod/net");
});

test("a key that tells nothing links only to the one module with several outputs that are read", () => {
  const three = ["a", "b", "c"];
  const app = (read) => ({ "app/main.tf": reader("s3", 'key = "${var.env}/terraform.tfstate"', read) });
  const net = { "net/main.tf": producer('backend "s3" { key = "x/terraform.tfstate" }', three) };
  assert.is(linkIn({ ...net, ...app(three) }), "outputs net");
  assert.is(linkIn({ ...net, ...app(["a"]) }), "none");
  assert.is(linkIn({ ...net, ...app(three), "twin/main.tf": producer('backend "s3" {}', three) }), "none");
});

test("another bucket, another backend, a comment, or none of the outputs is no link", () => {
  const app = { "app/main.tf": reader("s3", 'bucket = "b"\nkey = "${var.env}/vpc.tfstate"') };
  for (const text of [
    producer('backend "s3" {\nbucket = "theirs"\nkey = "p/vpc.tfstate"\n}'),
    producer('backend "azurerm" { key = "p/vpc.tfstate" }'),
    producer('/*\nbackend "s3" { key = "p/vpc.tfstate" }\n*/'),
    producer('backend "s3" { key = "p/vpc.tfstate" }', ["unread"]),
  ]) {
    assert.is(linkIn({ ...app, "net/main.tf": text }), "none", text);
  }
});

test.run();
