import { getHeapSpaceStatistics, getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { UsageError } from "./migration.ts";

const STEPS_BETWEEN_LOOKS = 10_000;

let steps = 0;
/** The space for new objects at its largest. V8 shrinks it as the heap fills, and gives old objects none of it. */
let youngSize = 0;

/**
 * Call it in each loop whose results are kept. Running out of memory cannot be caught, and prints a native stack trace,
 * so this throws a `UsageError` shortly before.
 */
export function watchMemory(): void {
  if (++steps % STEPS_BETWEEN_LOOKS !== 0 || heap().share < 1) return;
  // Much of that may be garbage.
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  const { share, megabytes } = heap();
  // Any fuller, and the run would do little but collect.
  if (share < 0.9) return;
  throw new UsageError(
    `This input does not fit in the memory that Node may use, about ${megabytes} MB. Migrate one folder at a time, or set NODE_OPTIONS=--max-old-space-size=${megabytes * 2}.`,
  );
}

/** `share` is of what is safe to fill. */
function heap(): { share: number; megabytes: number } {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
  const youngUsed = young?.space_used_size ?? 0;
  youngSize = Math.max(youngSize, young?.space_size ?? 0);
  // The limit includes the space for new objects, and half as much again.
  const room = limit - 1.5 * youngSize;
  // New objects that survive move in all at once, and more is made between two looks.
  const safe = 0.85 * room - youngSize / 2;
  return { share: (used - youngUsed) / safe, megabytes: Math.round(room / 2 ** 20) };
}
