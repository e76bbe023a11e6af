/**
 * Decides what a variable that was a string on 0.11 becomes. Its declaration and the uses inside its module give the
 * choices. The values in sight can only rule one out.
 */
import { constantText, isPlainNumber } from "../analysis/legacy/legacy-types.ts";
import { Use } from "../analysis/values/use.ts";
import { has, Trait, Type, type Value } from "../analysis/values/value.ts";
import { descriptionOf } from "../analysis/values/variable-declarations.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";

/**
 * - `flag`: a bool that 0.11 spelled "1" or "0", as it did an unquoted `true`.
 * - `word`: a bool that 0.11 spelled "true" or "false".
 * - `digit`: a switch that stays a string, so that it takes 1 and `true` alike.
 */
export type ScalarKind = "flag" | "word" | "digit" | "number" | "text";

const AS_NUMBER: number = Use.number | Use.numberTest;
const PRINTS_OR_COUNTS: number = Use.text | AS_NUMBER;
const NOT_AS_NUMBER: number = Use.text | Use.otherTest | Use.wordTest | Use.condition;
const SWITCH_NAME = /^(?:enable|disable|is|has|should)(?:[_-]|$)|(?:^|[_-])(?:enable|disable)d?$/i;
const SWITCH_VERB = /^(?:create|use|with|allow|attach|skip|force)(?:[_-]|$)(?!.*(?:count|num))/i;
const SWITCH_DESCRIPTION = /^(?:enables?|disables?|should|if)\b|\b(?:whether|true|false|boolean|flag|toggle)\b/i;
const TEXT_NAME =
  /(?:^|[_-])(?:arn|bucket|cidr|domain|file|host|id|identifier|key|name|path|prefix|region|role|suffix|url|version|zone)$/i;
const NONE: readonly ScalarKind[] = [];

/** Best first. It reads no callers, and most variables have none. */
export function choicesFor(variable: Declaration, { variables, ownUses }: Analysis): readonly ScalarKind[] {
  const fallback = variables.defaultOf(variable);
  const text = fallback && constantText(fallback);
  if (fallback && !isWord(text) && !isPlainNumber(text ?? "")) return NONE;
  const uses = ownUses.ofDeclaration(variable);
  if (uses & Use.nameTest) return NONE;
  const isCondition = (uses & Use.condition) !== 0;
  const readsAsSwitch = isNamedAsSwitch(variable);

  if (isWord(text)) return isCondition && !(uses & (PRINTS_OR_COUNTS | Use.wordTest)) ? ["word"] : NONE;
  // What is only handed on may be printed, where "5.10" must survive.
  const isOnlyTested = fallback?.kind === "number" && !(uses & (Use.output | Use.unknown));
  const isNumber = uses & Use.number || (isOnlyTested && (uses === 0 || uses & Use.amount || !isDigit(text)));
  const number: ScalarKind[] = isNumber && !(uses & NOT_AS_NUMBER) ? ["number"] : [];

  if (fallback?.kind === "bool") {
    // Such a `false` stood for "none".
    const mayMeanNone = !fallback.value && !isCondition && !readsAsSwitch;
    if (mayMeanNone && uses & Use.text && TEXT_NAME.test(variable.name)) return NONE;
    const isAmount = mayMeanNone && uses & Use.amount;
    return isAmount ? (number.length > 0 ? ["number", "flag"] : NONE) : ["flag", ...number];
  }
  if (uses & Use.wordTest) return NONE;
  const isCountedSwitch = readsAsSwitch && uses & AS_NUMBER && !(uses & Use.amount);
  const isPrintedSwitch = uses & Use.text && SWITCH_NAME.test(variable.name);
  if (isDigit(text)) {
    if (isCondition || isCountedSwitch || isPrintedSwitch) return ["digit", ...number];
    return number.length > 0 ? ["number", "digit"] : NONE;
  }
  if (fallback) return number;
  // A string takes 1 as well as `true` for a condition, so it stays one unless something speaks for a bool.
  const isSwitch = isCondition ? readsAsSwitch || uses & PRINTS_OR_COUNTS : isCountedSwitch;
  if (isSwitch || isPrintedSwitch) return ["flag", ...number];
  return number.length > 0 ? ["number", "flag"] : NONE;
}

/** The first choice that takes all the values in sight as they are, or else as their callers can be made to give them. */
export function chooseKind(variable: Declaration, choices: readonly ScalarKind[], analysis: Analysis): ScalarKind {
  if (choices.length === 0) return "text";
  const given = analysis.before.inputsOf(variable);
  const possible = choices.filter((kind) => takes(kind, given, variable, analysis));
  const isGivenFlags = (): boolean =>
    analysis.flow
      .inputsOf(variable)
      .some(({ name, value }) => name !== "default" && has(analysis.before.of(value), Trait.flag));
  const [first = "text", second] = possible;
  return first === "number" && second && isGivenFlags() ? second : first;
}

function takes(kind: ScalarKind, given: Value, variable: Declaration, analysis: Analysis): boolean {
  const { texts, types } = given;
  const isComputed = has(given, Trait.computed);
  if (kind === "number") {
    const mayBeBlank = isComputed && types & (Type.string | Type.unknown) && has(given, Trait.empty);
    return !mayBeBlank && texts.every(isPlainNumber);
  }
  if (isComputed || !texts.every((text) => isWord(text) || isDigit(text))) return false;
  if (kind === "digit") return !texts.some(isWord);
  // A bool forgets how it was spelled, so nothing may tell the other spelling from the one that it is read as.
  const uses = analysis.plainUses.ofDeclaration(variable);
  const isOnlyCounted = uses & AS_NUMBER && !(uses & Use.text);
  const wasCounted = kind === "flag" && isOnlyCounted && getsWordsOnlyAsBools(variable, analysis);
  if (uses & PRINTS_OR_COUNTS && !wasCounted && texts.some(kind === "flag" ? isWord : isDigit)) return false;
  return !(uses & wordTestsFailedBy(texts));
}

/** From callers that were migrated first. 0.11 could not count with a word, so such a `true` stood for 1. */
function getsWordsOnlyAsBools(variable: Declaration, { flow, before }: Analysis): boolean {
  return flow
    .inputsOf(variable)
    .every(({ value }) => (value.kind === "bool" && !value.isLegacy) || !before.of(value).texts.some(isWord));
}

/** The comparisons that these values would pass as bools, and did not as "1" and "0". */
export function wordTestsFailedBy(texts: readonly string[]): number {
  return (texts.includes("1") ? Use.trueTest : 0) | (texts.includes("0") ? Use.falseTest : 0);
}

export function isNamedAsSwitch(variable: Declaration): boolean {
  const { name } = variable;
  return SWITCH_NAME.test(name) || SWITCH_VERB.test(name) || SWITCH_DESCRIPTION.test(descriptionOf(variable));
}

export function isWord(text: string | undefined): boolean {
  return text === "true" || text === "false";
}

function isDigit(text: string | undefined): boolean {
  return text === "1" || text === "0";
}
