/** `npm run differential -- [--expressions N] [--seed S]` */

import { parseArgs } from "node:util";
import { installToolchain } from "../../../scripts/toolchain/toolchain.ts";
import { migrate } from "../../../src/index.ts";
import { type Comparison, compareGenerated, isUnflaggedDifference } from "./differential.ts";
import { describeDifference, summarize } from "./report.ts";

const { values } = parseArgs({
  options: { expressions: { type: "string", default: "2000" }, seed: { type: "string", default: "1" } },
});
if (!/^[1-9]\d*$/.test(values.expressions)) throw new Error("--expressions takes a whole number above 0.");

installToolchain();
const all: Comparison[] = [];
for await (const comparisons of compareGenerated(migrate, Number(values.expressions), values.seed)) {
  for (const comparison of comparisons.filter(isUnflaggedDifference)) console.log(describeDifference(comparison));
  all.push(...comparisons);
}
console.log(summarize(all));
process.exitCode = all.some(isUnflaggedDifference) ? 1 : 0;
