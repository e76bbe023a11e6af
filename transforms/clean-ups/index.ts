import type { Transform } from "../../src/edit/index.ts";
import forEach from "./for-each/index.ts";
import mergeLocals from "./merge-locals.ts";
import moduleForEach from "./module-for-each/index.ts";
import objectTypes from "./object-types/index.ts";
import bucketSplit from "./s3/bucket-split.ts";
import s3Object from "./s3/object.ts";

/** Opt-in changes, each on the result of those before it. A joined call hides its arguments from the others, so it is last. */
export const cleanUps: readonly Transform[] = [bucketSplit, s3Object, mergeLocals, objectTypes, forEach, moduleForEach];
