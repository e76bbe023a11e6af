/** What an old release has made is still there after the upgrade. These providers need no cloud. */

import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runWith } from "../../scripts/schemas/release.ts";
import { releaseOf } from "../../src/analysis/schema/majors.ts";
import { migrate } from "../../src/index.ts";

const CERTIFICATES = `
resource "tls_private_key" "ca" {
  algorithm = "ECDSA"
}
resource "tls_self_signed_cert" "ca" {
  key_algorithm         = "ECDSA"
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 8760
  allowed_uses          = ["cert_signing"]
  subject {
    common_name = "ca.example"
  }
}
resource "tls_cert_request" "web" {
  key_algorithm   = "ECDSA"
  private_key_pem = tls_private_key.ca.private_key_pem
  subject {
    common_name = "web.example"
  }
}
resource "tls_locally_signed_cert" "web" {
  cert_request_pem      = tls_cert_request.web.cert_request_pem
  ca_key_algorithm      = "ECDSA"
  ca_private_key_pem    = tls_private_key.ca.private_key_pem
  ca_cert_pem           = tls_self_signed_cert.ca.cert_pem
  validity_period_hours = 100
  allowed_uses          = ["server_auth"]
}
`;

const RANDOM = `
resource "random_id" "a" { byte_length = 8 }
resource "random_password" "a" { length = 8 }
resource "random_pet" "a" {}
resource "random_shuffle" "a" { input = ["a", "b"] }
resource "random_string" "a" { length = 8 }
resource "random_uuid" "a" {}
resource "random_integer" "a" {
  min = 1
  max = 9
}
output "suffix" { value = random_id.a.b64 }
`;

// The file has to outlive the folders in which the engine runs.
const file = (folder) => `resource "local_file" "a" {\n  filename = "${folder}/a.txt"\n  content = "a"\n}\n`;

const CASES = [
  ["keys move to tls 4", "tls", 2, 4, () => 'resource "tls_private_key" "a" { algorithm = "RSA" }\n'],
  ["certificates stay on tls 3", "tls", 2, 3, () => CERTIFICATES],
  ["random values are kept", "random", 2, 3, () => RANDOM],
  ["a file is kept", "local", 1, 2, file],
  ["a null_resource is kept", "null", 2, 3, () => 'resource "null_resource" "a" { triggers = { a = "b" } }\n'],
];

function run(provider, release, code, state, commands) {
  const results = runWith(
    provider,
    release,
    { "main.tf": code, ...(state && { "terraform.tfstate": state }) },
    commands,
  );
  for (const { status, stderr } of results) assert.is(status, 0, stderr);
  return results.at(-1).stdout;
}

const apply = (...args) =>
  run(...args, [
    ["apply", "-auto-approve"],
    ["state", "pull"],
  ]);

function actions(...args) {
  const plan = JSON.parse(
    run(...args, [
      ["plan", "-out=plan"],
      ["show", "-json", "plan"],
    ]),
  );
  const changes = [...plan.resource_changes.map(({ change }) => change), ...Object.values(plan.output_changes ?? {})];
  return [...new Set(changes.flatMap((change) => change.actions))].filter((action) => action !== "no-op").sort();
}

for (const [title, provider, from, to, codeIn] of CASES) {
  test(title, () => {
    using folder = mkdtempDisposableSync(join(tmpdir(), "tflift-"));
    const pin = `${provider} = { source = "hashicorp/${provider}", version = "~> ${from}.0" }`;
    const code = `terraform {\n  backend "local" {}\n  required_providers {\n    ${pin}\n  }\n}\n${codeIn(folder.path)}`;
    const withoutBackend = (text) => text.replace('backend "local" {}', "");
    const state = apply(provider, releaseOf(provider, from), withoutBackend(code), undefined);
    writeFileSync(join(folder.path, "main.tf"), code);
    const { files } = migrate({ paths: [folder.path], to: "opentofu", providers: "latest" });
    const { after } = files.find(({ path }) => path.endsWith("main.tf"));
    assert.match(after, `"~> ${to}.0"`);
    assert.equal(actions(provider, releaseOf(provider, to), withoutBackend(after), state), []);
  });
}

test("tls 4 replaces the certificates, unless it is reached as the review says", () => {
  const state = apply("tls", "2.2.0", CERTIFICATES, undefined);
  const bare = CERTIFICATES.replaceAll(/^.*key_algorithm.*\n/gm, "");
  const ignoring = bare.replaceAll("  subject {", "  lifecycle {\n    ignore_changes = [subject]\n  }\n$&");
  const newest = releaseOf("tls", 4);
  assert.equal(actions("tls", newest, ignoring, state), ["create", "delete", "update"]);
  assert.equal(actions("tls", "4.0.4", ignoring, state), ["update"]);
  assert.equal(actions("tls", newest, ignoring, apply("tls", "4.0.4", ignoring, state)), []);
});

test.run();
