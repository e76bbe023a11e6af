import type { Transform } from "../../src/edit/transform.ts";
import forEach from "./for-each/index.ts";
import mergeLocals from "./merge-locals.ts";
import moduleForEach from "./module-for-each/index.ts";
import objectTypes from "./object-types/index.ts";

/** Opt-in changes, each on the result of those before it. A joined call hides its arguments from the others, so it is last. */
export const cleanUps: readonly Transform[] = [mergeLocals, objectTypes, forEach, moduleForEach];
