import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { faultOf } from "../../scripts/providers/claims.ts";
import { coveragePage, PAGE } from "../../scripts/providers/coverage.ts";
import { MAJOR_RELEASES } from "../../src/analysis/schema/majors.ts";
import { drop, keepDefault, listToSet, nowRequired, rename } from "../../transforms/providers/operations/index.ts";
import { rulesOf, TABLES } from "../../transforms/providers/tables/index.ts";

test("each provider that has schemas by major has a table", () => {
  assert.equal(Object.keys(TABLES).sort(), Object.keys(MAJOR_RELEASES));
});

for (const [provider, table] of Object.entries(TABLES)) {
  test(`every rule for ${provider} names something that changed in its major`, () => {
    const faults = [...Map.groupBy(rulesOf(table), ({ major }) => major).values()].flatMap((rules) =>
      rules.flatMap((rule) => {
        const fault = faultOf(provider, rule, rules);
        return fault ? `${rule.major} ${rule.kind} ${rule.at}: ${fault}` : [];
      }),
    );
    assert.is(faults.join("\n"), "");
  });
}

test("a rule with a slip in it is found", () => {
  const faultIn = (major, rule) => {
    const dated = { ...rule, major };
    return faultOf("aws", dated, [dated]);
  };
  assert.is(faultIn(6, rename("aws_eip.vpc", "domain")), undefined);
  assert.match(faultIn(5, rename("aws_eip.vpc", "domain")), "still has");
  assert.match(faultIn(6, rename("aws_eip.vpc", "domian")), "has no aws_eip.domian");
  assert.match(faultIn(6, drop("aws_eip.vcp")), "before it does not have");
  assert.match(faultIn(6, nowRequired("aws_eip.domain", '"vpc"')), "required");
  assert.match(faultIn(6, listToSet("aws_eip.tags")), "shape");
  assert.match(faultIn(6, keepDefault("aws_eip.domian", "vpc")), "does not have");
});

test("the counts in the docs are current: run npm run docs", () => {
  assert.is(readFileSync(PAGE, "utf8"), coveragePage());
});

test.run();
