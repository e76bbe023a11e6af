/** The providers that are quick to install. `npm run rules` and `npm run plans` do the same for all. */

import { test } from "uvu";
import * as assert from "uvu/assert";
import { changesBetween, filesOf } from "../../scripts/providers/plans.ts";
import { checkRules } from "../../scripts/providers/validate.ts";

for (const [provider, major] of [
  ["kubernetes", 2],
  ["random", 3],
]) {
  test(`each rule for ${provider} ${major} turns valid code into valid code`, () => {
    const verdicts = checkRules(provider, major);
    const bad = verdicts.filter(({ outcome }) => outcome === "failed" || outcome === "untouched");
    assert.equal(
      bad.map(({ example, reason }) => `${example.rule.at} ${reason}`),
      [],
    );
    assert.ok(verdicts.some(({ outcome }) => outcome === "rewritten"));
  });
}

test("upgraded workloads keep their values, which they lose without the old defaults", () => {
  const [before, after] = [filesOf("kubernetes-workloads", "input"), filesOf("kubernetes-workloads", "expected")];
  assert.equal(changesBetween(before, after), []);
  const bare = after["main.tf"].replaceAll(/^ *automount_service_account_token.*\n/gm, "");
  assert.match(
    changesBetween(before, { ...after, "main.tf": bare }).join("\n"),
    "automount_service_account_token: null becomes true",
  );
});

test.run();
