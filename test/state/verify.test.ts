import { test } from "uvu";
import * as assert from "uvu/assert";
import { Comparison } from "../../src/state/verify/compare.ts";
import { unflatten } from "../../src/state/verify/flatmap.ts";
import { readOldPlan } from "../../src/state/verify/old-plan.ts";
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
