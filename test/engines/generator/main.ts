/** `npm run differential -- [--expressions N | --calls N] [--seed S]` */

import { parseArgs } from "node:util";
import { installToolchain } from "../../../scripts/toolchain/toolchain.ts";
import { migrate } from "../../../src/index.ts";
import { compareCalls, isFault } from "./callers.ts";
import { compareGenerated, isUnflaggedDifference } from "./differential.ts";
import { describeCall, describeDifference, summarize, summarizeCalls } from "./report.ts";

const { values } = parseArgs({
  options: {
    expressions: { type: "string", default: "2000" },
    calls: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});
const count = values.calls ?? values.expressions;
if (!/^[1-9]\d*$/.test(count)) throw new Error("--expressions and --calls take a whole number above 0.");

async function report<Result>(
  batches: AsyncIterable<Result[]>,
  isWrong: (result: Result) => boolean,
  describe: (result: Result) => string,
  sum: (results: Result[]) => string,
): Promise<void> {
  const all: Result[] = [];
  for await (const batch of batches) {
    for (const result of batch.filter(isWrong)) console.log(describe(result));
    all.push(...batch);
  }
  console.log(sum(all));
  process.exitCode = all.some(isWrong) ? 1 : 0;
}

installToolchain();
if (values.calls)
  await report(compareCalls(migrate, Number(count), values.seed), isFault, describeCall, summarizeCalls);
else
  await report(
    compareGenerated(migrate, Number(count), values.seed),
    isUnflaggedDifference,
    describeDifference,
    summarize,
  );
