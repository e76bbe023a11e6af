import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { interned } from "../../src/syntax/intern.ts";

test("names that mean something to an object come back as they are", () => {
  for (const name of ["", "__proto__", "constructor", "0", "007", "-0", "4294967295", "имя"])
    assert.is(interned(name), name);
});

test("names with the same hash stay apart", () => {
  for (const name of ["Aa", "BB", "Aa"]) assert.is(interned(`var.${name}.id`, 4, 6), name);
});

test("any range gives its own text", () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.nat(), fc.nat(), (text, a, b) => {
    const [start, end] = [a, b].map((offset) => offset % (text.length + 1)).sort((x, y) => x - y);
    assert.is(interned(text, start, end), text.slice(start, end));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.run();
