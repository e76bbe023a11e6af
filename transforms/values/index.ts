import type { Transform } from "../../src/edit/index.ts";
import argumentTypes from "./argument-types.ts";
import attributeBooleans from "./attribute-booleans.ts";
import booleanSpelling from "./boolean-spelling.ts";
import comparisons from "./comparisons.ts";
import emptyCoalesce from "./empty-coalesce.ts";
import floatPrecision from "./float-precision/index.ts";
import formatVerbs from "./format-verbs.ts";
import formatlistLength from "./formatlist-length.ts";
import integerDivision from "./integer-division.ts";
import ipv6Netmask from "./ipv6-netmask.ts";
import mapVariableMerge from "./map-variable-merge/index.ts";
import negativeZero from "./negative-zero.ts";
import operandTypes from "./operand-types.ts";
import setOrder from "./set-order.ts";
import storedPaths from "./stored-paths.ts";
import stringElements from "./string-elements.ts";
import stringLengths from "./string-lengths.ts";
import variableTypes from "./variable-types/index.ts";
import wrongShapes from "./wrong-shapes.ts";

/** Values that later engines would compute differently. What makes a value comes before what converts it for its reader. */
export const values: readonly Transform[] = [
  variableTypes,
  mapVariableMerge,
  setOrder,
  storedPaths,
  integerDivision,
  negativeZero,
  emptyCoalesce,
  stringLengths,
  floatPrecision,
  booleanSpelling,
  attributeBooleans,
  stringElements,
  operandTypes,
  comparisons,
  formatVerbs,
  formatlistLength,
  argumentTypes,
  ipv6Netmask,
  wrongShapes,
];
