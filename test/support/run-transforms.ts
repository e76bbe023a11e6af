import { runPhases } from "../../src/engine/run.ts";

/** Runs the transforms as one phase. */
export function runTransforms(transforms, options) {
  return runPhases([{ name: "test", migratesDialect: true, transforms }], options);
}
