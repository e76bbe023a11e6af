import * as fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WILDCARD } from "../../src/analysis/states/backends.ts";
import { agree, KeyIndex } from "../../src/analysis/states/state-keys.ts";

test("a key agrees with a pattern whichever side is partly known", () => {
  assert.ok(agree(`${WILDCARD}/vpc.tfstate`, "prod/vpc.tfstate"));
  assert.ok(agree("env:/prod/vpc.tfstate", `env:/${WILDCARD}/vpc.tfstate`));
  assert.not.ok(agree(`${WILDCARD}/vpc.tfstate`, "prod/dns.tfstate"));
  assert.not.ok(agree(`ab${WILDCARD}ba`, "aba"));
});

test("the index finds just what a comparison with every key finds", async () => {
  const key = fc.string({ unit: fc.constantFrom("a", "b", "/", "я", WILDCARD), maxLength: 5 });
  const property = fc.property(fc.array(key, { maxLength: 40, size: "max" }), key, (keys, sought) => {
    const found = new KeyIndex(keys.map((own, position) => [own, position])).find(sought);
    assert.equal(
      found.sort((a, b) => a - b),
      [...keys.keys()].filter((position) => agree(sought, keys[position])),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.run();
