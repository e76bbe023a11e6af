/** What every command needs of the process: its output, its signals and its exit status. */

import { constants } from "node:os";
import type { Migration } from "../index.ts";

export const EXIT = { done: 0, attention: 1, error: 2 } as const;

export function exitStatus({ findings }: Pick<Migration, "findings">): number {
  if (findings.some(({ severity }) => severity === "error")) return EXIT.error;
  return findings.some(({ severity }) => severity === "review") ? EXIT.attention : EXIT.done;
}

const CHUNK = 1 << 16;

/** Writes to stdout no faster than the reader takes it, and stops if the reader leaves. */
export async function print(pieces: Iterable<string>): Promise<void> {
  const send = (text: string): Promise<boolean> =>
    new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK) continue;
    if (!(await send(chunk))) return;
    chunk = "";
  }
  if (chunk !== "") await send(chunk);
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Turns Ctrl-C and its kin into an abort, so that the task can clean up. If it then fails, the status is the signal's. */
export async function interruptibly<Result>(task: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals): void => controller.abort(128 + constants.signals[name]);
  for (const name of SIGNALS) process.on(name, abort);
  try {
    return await task(controller.signal);
  } catch (error) {
    if (controller.signal.aborted) process.exitCode = controller.signal.reason;
    throw error;
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
  }
}
