import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { encodeIndex } from "../../scripts/schemas/encode.ts";
import { fillIn } from "../../scripts/schemas/fill-in.ts";
import { RELEASES } from "../../scripts/schemas/releases.ts";
import { SchemaCatalog } from "../../src/analysis/schema/catalog.ts";
import { INDEX_FOLDER, ProviderIndex } from "../../src/analysis/schema/provider-index.ts";
import { UsageError } from "../../src/support/migration.ts";

const test = suite("provider schemas");
const builtIn = new SchemaCatalog([]);
const string = { type: "string" };
const object = (fields) => ({ type: "object", fields: new Map(Object.entries(fields)) });
const blocks = (fields) => ({ type: "list", element: object(fields), isBlock: true });
const argument = (type, name) => builtIn.find("resource", type).fields.get(name);

function catalogOf(...documents) {
  const folder = mkdtempSync(join(tmpdir(), "tflift-"));
  try {
    const paths = documents.map((document, i) => {
      writeFileSync(join(folder, `${i}.json`), typeof document === "string" ? document : JSON.stringify(document));
      return join(folder, `${i}.json`);
    });
    return new SchemaCatalog(paths);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function documentOf(address, type, block) {
  return { provider_schemas: { [address]: { resource_schemas: { [type]: { block } } } } };
}

test("tells maps, blocks and lists of objects apart", () => {
  assert.equal(argument("aws_instance", "tags"), { type: "map", element: string });
  const disk = argument("aws_instance", "root_block_device");
  assert.ok(disk.isBlock && disk.isSingle);
  assert.is(disk.element.fields.get("volume_size").type, "number");
  const ingress = argument("aws_security_group", "ingress");
  assert.equal([ingress.type, ingress.element.type, ingress.isBlock], ["set", "object", undefined]);
});

test("knows what is required, read-only and sensitive", () => {
  assert.ok(argument("aws_instance", "ami").isRequired);
  assert.ok(argument("aws_instance", "arn").isReadOnly);
  assert.not(argument("aws_instance", "subnet_id").isReadOnly);
  assert.ok(argument("tls_private_key", "private_key_pem").isSensitive);
});

test("keeps the old release's definitions, and adds later types and fields", () => {
  assert.ok(argument("helm_release", "set").isBlock);
  assert.ok(argument("aws_instance", "root_block_device").element.fields.has("throughput"));
  assert.ok(builtIn.find("resource", "aws_s3_bucket_versioning"));
});

test("knows each listed provider, google-beta as google, and no other", () => {
  assert.equal(
    readdirSync(INDEX_FOLDER).sort(),
    Object.keys(RELEASES).map((name) => `${name}.txt`),
  );
  for (const name of Object.keys(RELEASES)) assert.ok(builtIn.knowsProvider(name), name);
  assert.is(builtIn.find("provider", "google-beta"), builtIn.find("provider", "google"));
  for (const name of ["yandex", "", "aws_instance", "../providers/aws", "constructor"]) {
    assert.not(builtIn.knowsProvider(name), name);
  }
  assert.is(builtIn.find("resource", "aws_instanc"), undefined);
  assert.is(builtIn.find("resource", "aws_caller_identity"), undefined);
  assert.ok(builtIn.find("data", "external"));
});

test("every type in the index is found, and a single release encodes back to its file", () => {
  for (const file of readdirSync(INDEX_FOLDER)) {
    const bytes = readFileSync(join(INDEX_FOLDER, file));
    const index = new ProviderIndex(bytes);
    const keys = bytes.toString().match(/^[a-z]+ [^\t]+/gm);
    for (const key of keys) assert.ok(index.find(key), key);
    if (RELEASES[file.replace(".txt", "")].length === 1) {
      const ordered = ["provider", "resource", "data"].flatMap((kind) => keys.filter((key) => key.startsWith(kind)));
      assert.is(encodeIndex(new Map(ordered.map((key) => [key, index.find(key)]))), bytes.toString());
    }
  }
});

test("a later release adds optional fields to blocks, and never to an attribute's type", () => {
  const rule = (fields) => ({ type: "set", element: object(fields) });
  const old = object({ size: string, disk: blocks({}), rule: rule({}) });
  const later = object({
    size: { type: "number" },
    disk: blocks({ kind: { type: "string", isRequired: true } }),
    rule: rule({ note: string }),
  });
  const disk = blocks({ kind: { type: "string", isRequired: false, isLater: true } });
  assert.equal(fillIn(old, later), object({ size: string, disk, rule: rule({}) }));
});

test("a schema file adds a provider, by name or address", () => {
  const block = {
    attributes: {
      labels: { type: ["map", "string"], optional: true },
      pair: { type: ["tuple", ["string", "bool"]], computed: true },
      rules: { nested_type: { nesting_mode: "set", attributes: { any: { type: "dynamic" } } }, required: true },
    },
    block_types: {
      disk: { nesting_mode: "list", block: {}, min_items: 1, max_items: 1 },
      timeouts: { nesting_mode: "single", block: {} },
    },
  };
  for (const address of ["yandex", "registry.opentofu.org/yandex-cloud/yandex"]) {
    const catalog = catalogOf(`\uFEFF${JSON.stringify(documentOf(address, "yandex_vm", block))}\r\n`);
    assert.ok(catalog.knowsProvider("yandex"));
    assert.equal(
      catalog.find("resource", "yandex_vm"),
      object({
        labels: { type: "map", element: string },
        pair: { type: "list", element: { type: "any" }, isReadOnly: true },
        rules: { type: "set", element: object({ any: { type: "any" } }), isRequired: true },
        disk: { ...blocks({}), isSingle: true, isRequired: true },
        timeouts: { ...object({}), isBlock: true },
        id: { type: "string", isReadOnly: true },
      }),
    );
  }
});

test("the last schema file wins, and the index serves the types that the files lack", () => {
  const withTags = (type) => documentOf("aws", "aws_instance", { attributes: { tags: { type } } });
  const catalog = catalogOf(withTags("bool"), withTags("number"));
  assert.is(catalog.find("resource", "aws_instance").fields.get("tags").type, "number");
  assert.ok(catalog.find("resource", "aws_vpc"));
});

test("a bad schema file is refused with its name and the cause", () => {
  const refused = (read, cause) =>
    assert.throws(read, (error) => error instanceof UsageError && cause.test(error.message));
  refused(() => new SchemaCatalog(["no-such.json"]), /no-such\.json.*no such file/);
  refused(() => catalogOf("{"), /0\.json.*JSON/);
  refused(() => catalogOf("null"), /provider_schemas/);
  refused(() => catalogOf({ format_version: "1.0" }), /after `init`/);
  refused(() => catalogOf({ provider_schemas: { x: 1 } }), /no schema for "x"/);
  const badType = documentOf("x", "x_y", { attributes: { a: { type: "text" } } });
  refused(() => catalogOf(badType).find("resource", "x_y"), /"text" is not an attribute type/);
});

test.run();
