/** `npm run bench -- [FOLDER] [--runs N] [--no-upgrade]`: every ratio comes from times taken side by side. */

import { readFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import glob from "fast-glob";
import { inScratchFolder, writeTree } from "../../test/support/scratch.ts";
import { installProgram } from "../toolchain/toolchain.ts";
import { timeEdits } from "./editor.ts";
import { medians, peakMegabytes, timeCommand, timeTflift } from "./measure.ts";
import { timeBareParse, timeFormatter, timeUpgrades, type Upgrade } from "./peers.ts";
import { type Files, ordinaryRepository, SHAPES } from "./shapes.ts";

const { values, positionals } = parseArgs({
  options: { runs: { type: "string", default: "5" }, "no-upgrade": { type: "boolean" } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(values.runs)) throw new Error("--runs takes a whole number above 0.");
const runs = Number(values.runs);

async function compareTools(repository: string): Promise<void> {
  const files = glob
    .sync("**/*.tf", { cwd: repository, stats: true, followSymbolicLinks: false })
    .sort((a, b) => (a.stats?.size ?? 0) - (b.stats?.size ?? 0) || a.path.localeCompare(b.path));
  const file = files[files.length >> 1]?.path;
  if (!file) throw new Error(`${repository} holds no .tf file.`);
  const modules = [...new Set(files.map(({ path }) => dirname(path)))].sort().reverse();

  const upgrades = values["no-upgrade"] ? new Map<string, Upgrade>() : await timeUpgrades(repository, modules);
  const finished = [...upgrades].filter(([, { succeeded }]) => succeeded);
  const module = finished[finished.length >> 1]?.[0] ?? dirname(file);
  console.log(`${files.length} files in ${modules.length} modules. The module is ${module}, and the file is ${file}.`);

  const cwd = repository;
  const input = readFileSync(join(repository, file));
  const time = await medians(runs, {
    batch: () => timeTflift(["."], { cwd }),
    batchFormat: () => timeFormatter(repository),
    batchParse: () =>
      timeBareParse(
        repository,
        files.map(({ path }) => path),
      ),
    module: () => timeTflift([module], { cwd }),
    moduleFormat: () => timeFormatter(join(repository, module)),
    file: () => timeTflift(["--stdin-filename", file], { cwd, input }),
    node: () => timeCommand(process.execPath, ["-e", "0"]),
  });
  if (upgrades.size > 0) {
    const batchUpgrade = [...upgrades.values()].reduce((sum, { milliseconds }) => sum + milliseconds, 0);
    console.log(`0.12upgrade finished ${finished.length} of the modules.`);
    console.table({
      "batch, beside init + 0.12upgrade": beside(time.batch, batchUpgrade),
      "one module, beside init + 0.12upgrade": await compareModule(repository, module),
    });
  }
  console.table({
    "batch, beside tofu fmt": beside(time.batch, time.batchFormat),
    "batch, beside a bare parse and walk": beside(time.batch, time.batchParse),
    "one module, beside tofu fmt": beside(time.module, time.moduleFormat),
    "one file, beside node -e 0": beside(time.file, time.node),
  });
  await compareOutputs(repository);
  const edit = await timeEdits(repository, file, input.toString());
  console.log(`The language server answers an edit of that file in ${Math.round(edit)} ms.`);
  console.log(`Peak memory of the batch: ${Math.round(peakMegabytes(["."], cwd))} MB`);
}

async function compareModule(repository: string, module: string): Promise<Record<string, number>> {
  const { ours, theirs } = await medians(runs, {
    theirs: async () => {
      const upgrade = (await timeUpgrades(repository, [module])).get(module);
      if (!upgrade?.succeeded) throw new Error(`0.12upgrade failed in ${module}.`);
      return upgrade;
    },
    ours: () => timeTflift([module], { cwd: repository }),
  });
  return beside(ours, theirs);
}

function compareOutputs(cwd: string): Promise<void> {
  return inScratchFolder(async (patches) => {
    const { preview, ...others } = await medians(runs, {
      preview: () => timeTflift(["."], { cwd }),
      inventory: () => timeTflift(["inventory"], { cwd }),
      patches: () => timeTflift(["--patch-dir", patches], { cwd }),
      steps: () => timeTflift(["steps"], { cwd }),
      sarif: () => timeTflift(["--format", "sarif"], { cwd }),
      html: () => timeTflift(["--format", "html"], { cwd }),
    });
    const rows = Object.entries(others).map(([name, time]) => [name, { "times the preview": ratio(time, preview) }]);
    console.table(Object.fromEntries(rows));
  });
}

async function compareSizes(): Promise<void> {
  const rows: Record<string, Record<string, number>> = {};
  for (const [name, generate] of Object.entries(SHAPES)) {
    rows[name] = await inRepository(generate(1), (small) =>
      inRepository(generate(10), (large) => growth(small, large)),
    );
  }
  console.table(rows);
}

async function growth(small: string, large: string): Promise<Record<string, number>> {
  const time = await medians(runs, {
    small: () => timeTflift(["."], { cwd: small }),
    large: () => timeTflift(["."], { cwd: large }),
  });
  const memory = { small: peakMegabytes(["."], small), large: peakMegabytes(["."], large) };
  return {
    "1x ms": Math.round(time.small),
    "10x ms": Math.round(time.large),
    "time ratio": ratio(time.large, time.small),
    "1x MB": Math.round(memory.small),
    "10x MB": Math.round(memory.large),
    "memory ratio": ratio(memory.large, memory.small),
  };
}

function inRepository<Result>(files: Files, work: (folder: string) => Result | Promise<Result>): Promise<Result> {
  return inScratchFolder((folder) => {
    writeTree(folder, files);
    return work(folder);
  });
}

function beside(ours: number, other: number): Record<string, number> {
  return { "tflift ms": Math.round(ours), "other ms": Math.round(other), "other / tflift": ratio(other, ours) };
}

function ratio(a: number, b: number): number {
  return Number((a / b).toFixed(2));
}

installProgram("terraform-0.12");
installProgram("tofu");
console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0]?.model}`);
console.log(
  `Medians of ${runs} runs; init + 0.12upgrade of all modules runs once, with its providers already on disk.`,
);
const [folder] = positionals;
if (folder) {
  await compareTools(resolve(process.env.INIT_CWD ?? "", folder));
} else {
  await inRepository(ordinaryRepository(40), compareTools);
  await compareSizes();
}
