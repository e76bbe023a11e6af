import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../../src/support/package.ts";

const TFLIFT = join(packageRoot, "bin", "tflift.js");

export interface Timed {
  readonly milliseconds: number;
  readonly status: number | null;
  readonly output: readonly (string | null)[];
}

type Command = () => Pick<Timed, "milliseconds"> | Promise<Pick<Timed, "milliseconds">>;

export function timeCommand(file: string, args: readonly string[], options: SpawnSyncOptions = {}): Timed {
  const start = performance.now();
  const { error, status, output } = spawnSync(file, args, { maxBuffer: Infinity, ...options, encoding: "utf8" });
  const milliseconds = performance.now() - start;
  if (error) throw error;
  return { milliseconds, status, output };
}

const RESULT_ON_STDERR = /Saved a series|The script leaves out|No state needs a step/;

/** A run that fails or prints no result would look fast, so it ends the benchmark. */
export function timeTflift(args: readonly string[], options: SpawnSyncOptions, nodeArgs: string[] = []): Timed {
  const timed = timeCommand(process.execPath, [...nodeArgs, TFLIFT, ...args], options);
  const [, stdout, stderr] = timed.output;
  const hasResult = stdout || RESULT_ON_STDERR.test(stderr ?? "");
  if (timed.status === null || !hasResult) throw new Error(`tflift ${args.join(" ")} gave no result:\n${stderr}`);
  if (timed.status > 1) console.error(`tflift ${args.join(" ")} exited with ${timed.status}: some code was not read.`);
  return timed;
}

export function peakMegabytes(args: readonly string[], cwd: string): number {
  const preload = ["--require", join(import.meta.dirname, "peak-memory.cjs")];
  return Number(timeTflift(args, { cwd, stdio: ["ignore", "pipe", "pipe", "pipe"] }, preload).output[3]) / 1024;
}

/** The median time of each command. They take turns, so that a busy moment costs them all alike. */
export async function medians<Name extends string>(
  runs: number,
  commands: Record<Name, Command>,
): Promise<Record<Name, number>> {
  const series = Object.entries<Command>(commands).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let round = 0; round < runs; round++) {
    for (const { run, times } of series) times.push((await run()).milliseconds);
  }
  const entries = series.map(({ name, times }) => [name, median(times)]);
  return Object.fromEntries(entries);
}

export function median(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[times.length >> 1] as number;
}
