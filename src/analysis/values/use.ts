import type { Expression } from "../../syntax/nodes.ts";
import { entryAround, isCall } from "../../syntax/tree.ts";
import { constantText, legacyTypeWanted } from "../legacy/legacy-types.ts";

/** The ways in which a value is observed, as bits. */
export const Use = {
  /** Read as a boolean. */
  condition: 1 << 0,
  /** Read as a number. */
  number: 1 << 1,
  /** Its spelling shows. */
  text: 1 << 2,
  /** Compared with a whole number, with "true", with "false", or with anything else. */
  numberTest: 1 << 3,
  trueTest: 1 << 4,
  falseTest: 1 << 18,
  wordTest: (1 << 4) | (1 << 18),
  otherTest: 1 << 5,
  /** Read as a number at a place where it is no longer sure to be a bool. */
  digits: 1 << 6,
  /** Its type shows, as in `jsonencode`. */
  typed: 1 << 7,
  output: 1 << 8,
  /** Within a list or map in a state that 0.11 may still read. */
  nestedInState: 1 << 9,
  /** Given to something that is not known. */
  unknown: 1 << 10,
  /** Written out as nested blocks. */
  block: 1 << 11,
  asList: 1 << 12,
  asMap: 1 << 13,
  /** Given to something that rejects a set. */
  needsList: 1 << 14,
  /** The order of its elements shows. */
  order: 1 << 15,
  /** Reaches an output at a place where it is no longer sure to be a bool. */
  mixedOutput: 1 << 16,
  /** Must be long enough for something that `validate` can already work out. */
  size: 1 << 17,
  /** Compared with a literal that is neither a boolean nor a whole number, and so expected to be such text. */
  nameTest: 1 << 19,
  /** Compared with 1 or 0 by a test that `true` and `false` pass too. */
  switchTest: 1 << 20,
  /** Read as a number at a place that makes little sense for just 1 and 0. */
  amount: 1 << 21,
  /** Written out as JSON, whatever its shape. */
  encoded: 1 << 22,
  /** Its length in bytes showed on 0.11. */
  measured: 1 << 23,
  /** Read as a number or a boolean once a function such as `lower` has had its text. */
  readAsText: 1 << 24,
} as const;

export const SCALAR_USES: number =
  Use.condition | Use.number | Use.text | Use.numberTest | Use.wordTest | Use.otherTest;

/** From a collection down to the value that is followed: keys, and these two. */
export type Path = readonly string[];
export const ITEM = "\0item";
export const ANY_KEY = "\0key";

export const BY_TYPE: Readonly<Record<string, number>> = {
  string: Use.text,
  bool: Use.condition,
  int: Use.number,
  float: Use.number,
};

export function canMatch(step: string | undefined, key: string | undefined): boolean {
  return key === undefined || step === key || step === ITEM || step === ANY_KEY;
}

/** Once a bool has mixed with other values it may have become "true", which is neither a number nor the old text. */
export function mixed(uses: number): number {
  return uses | (uses & (Use.number | Use.numberTest) ? Use.digits : 0) | (uses & Use.output ? Use.mixedOutput : 0);
}

export function converted(node: Expression): number {
  const use = BY_TYPE[legacyTypeWanted(node) ?? ""] ?? Use.unknown;
  if (!node.isLegacy) return mixed(use);
  return use === Use.number && isAmount(node) ? use | Use.amount : use;
}

/** It is not one of the ways in which 0.11 code computes with a boolean, such as `on * n` and `1 - on`. */
function isAmount(node: Expression): boolean {
  const { parent } = node;
  if (entryAround(node)?.name === "count" || parent?.kind === "conditional") return false;
  if (parent?.kind !== "binary") return !isCall(parent, "signum", "min", "max");
  const isSwitched = /^(?:\*|[<>=!]=?)$/.test(parent.operator) || constantText(parent.left) === "1";
  return !isSwitched || (parent.operator !== "*" && Number(constantText(parent.right)) > 1);
}

/** The uses of a collection from which `result` takes one member. `whole` stands for the collection itself. */
export function extracted(
  follow: Follow,
  result: Expression,
  path: Path,
  key: string | undefined,
  whole: number,
): number {
  if (path.length === 0) return whole;
  return canMatch(path[0], key) ? mixed(follow(result, path.slice(1))) : 0;
}

/** Gives the uses of an expression, or of the part of it at the end of the path. */
export type Follow = (node: Expression, path?: Path) => number;
