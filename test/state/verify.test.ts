import { relative } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Comparison } from "../../src/state/verify/compare.ts";
import { unflatten } from "../../src/state/verify/flatmap.ts";
import { readOldPlan } from "../../src/state/verify/old-plan.ts";
import { oldPluginFolders } from "../../src/state/verify/planner.ts";
import { Secrets } from "../../src/state/verify/secrets.ts";
import { StoredState } from "../../src/state/verify/stored-state.ts";
import { tflift } from "../cli/support.ts";
import { withFiles } from "../support/scratch.ts";

function compare(change, oldPlan = undefined, secrets = new Secrets()) {
  const plan = { resource_changes: [{ address: "a.b[0]", mode: "managed", change }] };
  const basis = { hasState: true, lacksData: false, secrets, locate: () => undefined, restore: (text) => text };
  const [{ verdict, differences }] = new Comparison(plan, { ...basis, oldPlan: oldPlan && readOldPlan(oldPlan) })
    .subjects;
  return [verdict, ...differences.map((each) => `${each.attribute} ${each.old} ${each.new}`)];
}

const update = (before, after, more = {}) => ({ actions: ["update"], before, after, ...more });

test("flat attributes get their shape and types back", () => {
  const string = { type: "string" };
  const fields = new Map(Object.entries({ on: { type: "bool" }, ids: { type: "set", element: string } }));
  const flat = {
    on: "true",
    "ids.#": "2",
    "ids.11": "z",
    "ids.99": "a",
    "tags.%": "2",
    "tags.cost.center": "7",
    "tags.zones.#": "1",
    "tags.zones.0": "a",
    "rules.#": "1",
    "rules.0.port": "80",
    "none.#": "0",
  };
  assert.equal(unflatten(flat, { type: "object", fields }), {
    on: true,
    ids: ["a", "z"],
    tags: { "cost.center": "7", zones: ["a"] },
    rules: [{ port: "80" }],
    none: [],
  });
});

test("a resource can have both drift and a difference", () => {
  const oldPlan = '  ~ a.b\n      size: "1" => "2"\n';
  assert.equal(compare(update({ size: 1 }, { size: 2 }), oldPlan), ["drift", "size 1 2"]);
  assert.equal(compare(update({ size: 1 }, { size: 3 }), oldPlan), ["differs", 'size "2" 3']);
  assert.equal(compare(update({ size: 1, tag: "1" }, { size: 2, tag: "true" }), oldPlan), [
    "differs",
    'tag "1" "true"',
  ]);
});

test("the elements of a set are matched whatever their order", () => {
  const oldPlan = '  + a.b\n      rule.#: "2"\n      rule.2617001939.port: "443"\n      rule.516175195.port: "80"\n';
  const create = (...ports) => ({ actions: ["create"], after: { rule: ports.map((port) => ({ port })) } });
  assert.equal(compare(create(80, 443), oldPlan), ["drift"]);
  assert.is(compare(create(80, 444), oldPlan)[0], "differs");
});

test("an update that changes no value is none, but a new empty tag is one", () => {
  assert.equal(compare(update({ name: null }, { name: "" })), ["same"]);
  assert.equal(compare(update({ tags: {} }, { tags: { a: "" } })), ["differs", 'tags.a (absent) ""']);
});

test("a secret stays hidden by its mark, its name or its value", () => {
  const hidden = (attribute) => ["differs", `${attribute} (sensitive) (sensitive)`];
  const marked = { after_sensitive: { data: true } };
  assert.equal(compare(update({ data: { one: "x" } }, { data: { two: "y" } }, marked)), hidden("data"));
  assert.equal(compare(update({ env: { API_TOKEN: "x" } }, { env: { API_TOKEN: "y" } })), hidden("env.API_TOKEN"));
  const secrets = new Secrets();
  secrets.add("hunter2");
  assert.equal(compare(update({ url: "a:hunter2@b" }, { url: "c" }), undefined, secrets), hidden("url"));
});

const ENCODINGS = [
  (text) => Buffer.from(text).toString("base64"),
  (text) => gzipSync(text).toString("base64"),
  (text) => new URLSearchParams({ q: text }).toString(),
  (text) => JSON.stringify({ text }).replace(/[<>&]/g, (each) => `\\u00${each.charCodeAt(0).toString(16)}`),
];

test("a secret stays hidden under any two encodings, whatever stands around it", async () => {
  const secret = fc.string({ unit: fc.constantFrom(...'aZ9&<>/+ "\\%я'), minLength: 6 }).map((text) => `s${text}t`);
  const layer = fc.tuple(fc.constantFrom(...ENCODINGS), fc.constantFrom("", "a", "x: ", "pw="));
  const property = fc.property(secret, fc.array(layer, { maxLength: 2 }), (value, layers) => {
    const secrets = new Secrets();
    secrets.add(value);
    const text = layers.reduce((inner, [encode, prefix]) => encode(`${prefix}${inner} n=2`), value);
    assert.ok(secrets.hides("user_data", [text]));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a password in a URL is hidden although nothing marks it, and other values are shown", () => {
  const secrets = new Secrets();
  assert.ok(secrets.hides("conn", ["postgres://app:hunter2@db/2"]));
  assert.ok(secrets.hides("boot", [btoa("curl https://u:hunter2@h")]));
  assert.is(secrets.redact('bad value "https://u:hunter2@h"'), 'bad value "(sensitive)"');
  secrets.add("hunter2");
  assert.not(secrets.hides("url", ["https://host:443/a@b", btoa("hello"), "ssh://git@host:22"]));
});

test("0.11's providers are found where it downloaded them, or where -plugin-dir pointed", () => {
  const system = process.platform === "win32" ? "windows" : process.platform;
  const downloaded = {
    [`.terraform/plugins/${system}_386/lock.json`]: "",
    ".terraform/plugins/plan9_386/lock.json": "",
  };
  const foundIn = (files) =>
    withFiles(files, (folder) => oldPluginFolders(folder).map((path) => relative(folder, path)));
  assert.equal(foundIn(downloaded), [`.terraform/plugins/${system}_386`]);
  assert.equal(foundIn({ ...downloaded, ".terraform/plugin_path": '["../plugins"]' }), ["../plugins"]);
});

test("text that is no state is refused without being quoted", () => {
  for (const text of ["password=hunter2", "", "null", '{"version": 3}'])
    assert.throws(() => new StoredState(text, "x.json"), /^x\.json is not a state of format 3 or 4\. Make one/);
});

test("a missing engine gets advice", () =>
  withFiles({ "main.tf": "" }, (folder) => {
    const { status, stderr } = tflift(folder, ["verify", "."], { env: { PATH: folder } });
    assert.is(status, 2);
    assert.match(stderr, /Install OpenTofu .*--engine/);
  }));

test.run();
