/** The smallest edits that make a later engine read a value as the type to which 0.11 converted it. */

import {
  constantText,
  decimalText,
  legacyBoolean,
  legacyInteger,
  legacyTypeOf,
} from "../analysis/legacy/legacy-types.ts";
import { isNonNegative, isWhole } from "../analysis/values/numbers.ts";
import { isOnly, SCALAR, SEQUENCE, Type, type Value } from "../analysis/values/value.ts";
import type { Analysis } from "../decisions/analysis.ts";
import type { BinaryNode, Expression } from "../syntax/nodes.ts";
import { quote } from "../syntax/quoting.ts";
import { callAround, isCall, unwrap } from "../syntax/tree.ts";
import { binding, type Code, code, type Edit, type Fragment, joinCode, operand, respell, rewrite } from "./edits.ts";
import { Precedence } from "./precedence.ts";

/** `implicit`: the engine converts a string by itself there. `exact`: it does not, as in `==`. */
export type Strictness = "implicit" | "exact";

export function toText(expression: Expression, analysis: Analysis): Edit[] {
  const node = unwrap(expression);
  const { types } = analysis.after.of(node);
  return types === Type.string || types === 0 ? [] : [stringify(node)];
}

/** Quotes a literal as 0.11 spelled it, and wraps anything else in `tostring`. */
export function stringify(node: Expression): Edit {
  const constant = constantText(node);
  return constant === undefined ? rewrite(node, code`tostring(${node})`) : respell(node, quote(constant));
}

export function toBool(expression: Expression, strictness: Strictness, analysis: Analysis): Edit[] {
  const node = unwrap(expression);
  const { types, texts } = analysis.after.of(node);
  const isOddlySpelled = texts.some((text) => /^(?:[TF]|[tf]$)/.test(text) && legacyBoolean(text) !== undefined);
  const isReadable = !(types & Type.number) && !isOddlySpelled;
  if (types === Type.bool || types === 0 || (isReadable && strictness === "implicit")) return [];

  const constant = legacyBoolean(constantText(node) ?? "");
  if (constant !== undefined) return [respell(node, String(constant))];
  if (node.kind === "conditional" && legacyTypeOf(node) === "string") {
    return [node.whenTrue, node.whenFalse].flatMap((branch) => toBool(branch, strictness, analysis));
  }
  if (
    node.kind === "conditional" &&
    [node.whenTrue, node.whenFalse].every((branch) => legacyBoolean(constantText(branch) ?? "") !== undefined)
  ) {
    const isCondition =
      strictness === "implicit" && constantText(node.whenTrue) === "1" && constantText(node.whenFalse) === "0";
    if (isCondition) return [rewrite(node, unwrap(node.condition))];
    return [node.whenTrue, node.whenFalse].flatMap((branch) => toBool(branch, "exact", analysis));
  }
  if (types === Type.number)
    return [rewrite(node, binding(Precedence.equality, code`${operand(node, Precedence.comparison)} == 1`))];
  if (texts.some((text) => /^[tf]$/i.test(text)))
    return [rewrite(node, code`contains(["1", "t", "true"], lower(${node}))`)];
  const readable = isOddlySpelled
    ? code`lower(${node})`
    : types & Type.number
      ? code`tostring(${node})`
      : code`${node}`;
  return [rewrite(node, strictness === "exact" ? code`tobool(${readable})` : readable)];
}

export function toNumber(
  expression: Expression,
  wanted: "int" | "float",
  strictness: Strictness,
  analysis: Analysis,
): Edit[] {
  const node = unwrap(expression);
  const { types } = analysis.after.of(node);
  const constant = constantText(node);
  if (constant !== undefined) {
    const isString = legacyTypeOf(node) === "string";
    const read =
      wanted === "int" && node.kind === "template" && !/[.]/.test(constant)
        ? legacyInteger(constant)
        : Number(constant || Number.NaN);
    const text = decimalText(wanted === "int" && !isString ? Math.trunc(read) : read);
    const isReadAlike = Number(constant) === Number(text) && !/^0x/i.test(constant);
    const isFit = isReadAlike && (types === Type.number || (types === Type.string && strictness === "implicit"));
    return isFit || Number.isNaN(read) ? [] : [respell(node, text)];
  }
  if (types === Type.bool)
    return [rewrite(node, binding(Precedence.conditional, code`${operand(node, Precedence.or)} ? 1 : 0`))];
  const reread = wanted === "int" && !isCall(callAround(node)?.call, "element") ? fromOctalOrHex(node, analysis) : [];
  if (reread.length > 0) return reread;
  const edits =
    strictness === "exact" && types !== Type.number && types !== 0 ? [rewrite(node, code`tonumber(${node})`)] : [];
  if (wanted === "float" || legacyTypeOf(expression) !== "float" || isWhole(node, analysis)) return edits;
  const cut = binding(
    Precedence.conditional,
    code`${operand(node, Precedence.sum)} < 0 ? ceil(${node}) : floor(${node})`,
  );
  return [...edits, rewrite(node, isNonNegative(node, analysis) ? code`floor(${node})` : cut)];
}

/** Reads a string that can be "010" or "0x10" as 0.11 did, and any other as before. A literal is respelled instead. */
function fromOctalOrHex(expression: Expression, analysis: Analysis): Edit[] {
  const node = unwrap(expression);
  if (legacyTypeOf(node) !== "string" || constantText(node) !== undefined) return [];
  const value = analysis.after.of(node);
  const texts = isOnly(value, SCALAR) ? value.texts.filter((text) => !Number.isNaN(legacyInteger(text))) : [];
  const readings = [
    ...(texts.some((text) => /^-?0\d/.test(text) && legacyInteger(text) !== Number(text))
      ? [code`parseint(regex("^-?0[0-7]+$", ${node}), 8)`]
      : []),
    ...(texts.some((text) => /x/i.test(text)) ? [code`parseint(join("", regex("^(-?)0[xX](.+)$", ${node})), 16)`] : []),
  ];
  return readings.length > 0 ? [rewrite(node, code`try(${joinCode(readings, ", ")}, tonumber(${node}))`)] : [];
}

/** Converts every scalar in a value. Gives nothing where they lie at different depths, or within nested blocks. */
export function convertLeaves(
  source: Fragment,
  value: Value,
  convert: (leaf: Fragment) => Code,
  depth = 1,
): Code | undefined {
  if (isOnly(value, SCALAR)) return convert(source);
  const [key, item] = depth === 1 ? ["key", "item"] : [`key${depth}`, `item${depth}`];
  const inner = value.element && convertLeaves(item, value.element, convert, depth + 1);
  if (inner && isOnly(value, SEQUENCE)) return code`[for ${item} in ${source} : ${inner}]`;
  return inner && isOnly(value, Type.map) ? code`{ for ${key}, ${item} in ${source} : ${key} => ${inner} }` : undefined;
}

/** Replaces `x == "true"` and its kin with `x` or `!x`. `constant` is the boolean that the other side stands for. */
export function asBooleanTest(test: BinaryNode, subject: Expression, constant: boolean): Edit {
  return rewrite(test, constant === (test.operator === "==") ? subject : negated(subject));
}

export function negated(node: Expression): Code {
  return binding(Precedence.unary, code`!${operand(node, Precedence.unary)}`);
}
