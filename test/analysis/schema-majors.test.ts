import { readdirSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fieldAt } from "../../src/analysis/schema/field.ts";
import { MAJOR_RELEASES, MAJORS_FOLDER, majorsOf, schemaAt, typesAt } from "../../src/analysis/schema/majors.ts";

const field = (major, type, path) => fieldAt(schemaAt(type.split("_")[0], major, "resource", type), path.split("."));
const majorsWith = (type, path) => majorsOf(type.split("_")[0]).filter((major) => field(major, type, path));

test("each listed provider has a file, and types in every major", () => {
  const providers = Object.keys(MAJOR_RELEASES);
  assert.equal(
    readdirSync(MAJORS_FOLDER).sort(),
    providers.map((name) => `${name}.txt.gz`),
  );
  for (const provider of providers) {
    for (const major of majorsOf(provider))
      assert.ok(typesAt(provider, major, "data").length > 0 || provider === "random");
  }
});

test("knows which majors have a type or an argument", () => {
  assert.equal(majorsWith("aws_eip", "vpc"), [1, 2, 3, 4, 5]);
  assert.equal(majorsWith("aws_db_security_group", "name"), [1, 2, 3, 4]);
  assert.equal(majorsWith("aws_s3_object", "key"), [4, 5, 6]);
});

test("an argument that a release lists only to refuse it is not in that major", () => {
  assert.equal(majorsWith("aws_route53_zone", "vpc_id"), [1]);
  assert.equal(majorsWith("google_compute_instance", "network_interface.address"), [1]);
});

test("tells a field's shape and flags in each major", () => {
  assert.is(field(2, "aws_acm_certificate", "domain_validation_options").type, "list");
  assert.is(field(3, "aws_acm_certificate", "domain_validation_options").type, "set");
  assert.ok(field(2, "helm_release", "set").isBlock);
  assert.not(field(3, "helm_release", "set").isBlock);
  assert.ok(field(3, "tls_self_signed_cert", "key_algorithm").isRequired);
  assert.ok(field(4, "tls_self_signed_cert", "key_algorithm").isReadOnly);
  assert.ok(field(6, "aws_s3_bucket", "versioning").isDeprecated);
  assert.ok(field(6, "aws_s3_bucket", "versioning").isSingle);
  assert.ok(field(6, "aws_instance", "subnet_id").isComputed);
  assert.ok(field(6, "aws_db_instance", "password").isSensitive);
});

test("google serves google-beta, and what is not listed has no schema", () => {
  assert.is(schemaAt("google-beta", 7, "provider", "google-beta"), schemaAt("google", 7, "provider", "google"));
  assert.is(schemaAt("aws", 99, "resource", "aws_eip"), undefined);
  assert.is(schemaAt("constructor", 1, "resource", "aws_eip"), undefined);
});

test.run();
