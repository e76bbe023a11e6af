import type { Transform } from "../../src/edit/index.ts";
import interpolation from "./interpolation.ts";
import lookupIndex from "./lookup-index.ts";
import matchingInstance from "./matching-instance.ts";
import optionalInstance from "./optional-instance.ts";
import templateFile from "./template-file/index.ts";
import ternaryCount from "./ternary-count.ts";

/** Workarounds that later engines have made needless. */
export const idioms: readonly Transform[] = [
  ternaryCount,
  optionalInstance,
  matchingInstance,
  lookupIndex,
  interpolation,
  templateFile,
];
