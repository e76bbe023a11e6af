import { suite } from "uvu";
import * as assert from "uvu/assert";
import { runnableCases } from "./support/fixture-cases.ts";
import { parallelTest } from "./support/jobs.ts";
import { assertSameInfrastructure } from "./support/same-infrastructure.ts";

const test = suite("fixtures on the real engines");
const cases = runnableCases().filter(({ name }) => name.includes(process.env.CASE ?? ""));

test("there are fixtures to run", () => assert.ok(cases.length > 0));

for (const { name, input, options } of cases) {
  parallelTest(test, name, () => assertSameInfrastructure(input, options));
}

test.run();
