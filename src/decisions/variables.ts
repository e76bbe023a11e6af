/** Decides each variable's type, once. A variable is an interface, so the decision must hold for callers out of sight. */

import { constantText, isEquality, legacyTypeOf } from "../analysis/legacy/legacy-types.ts";
import { ANY, BOOL, NUMBER, STRING } from "../analysis/schema/built-in-schemas.ts";
import type { Field } from "../analysis/schema/field.ts";
import { asAnyFlag, forAnyCaller } from "../analysis/values/any-caller.ts";
import { Use } from "../analysis/values/use.ts";
import { altered, has, Trait, Type, type Value } from "../analysis/values/value.ts";
import { VariableDeclarations } from "../analysis/values/variable-declarations.ts";
import { memoize, memoizeRecursion } from "../support/memoize.ts";
import type { BinaryNode, Expression } from "../syntax/nodes.ts";
import { descendantsOf, entryAround, literalText, outermost } from "../syntax/tree.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";
import { collectionTypeOf } from "./collection-types.ts";
import { choicesFor, chooseKind, isNamedAsSwitch, isWord, type ScalarKind } from "./scalar-types.ts";

const SCALAR_TYPES: Readonly<Record<ScalarKind, Field>> = {
  flag: BOOL,
  word: BOOL,
  digit: STRING,
  number: NUMBER,
  text: STRING,
};
const NO_TESTS: readonly BinaryNode[] = [];

export class Variables extends VariableDeclarations {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    super(analysis, (variable) => analysis.scope.isSuppressed("variable-types", variable.entry));
    this.#analysis = analysis;
  }

  /** The type that the variable has after the migration. */
  readonly typeOf: (variable: Declaration) => Field = memoizeRecursion((variable) => {
    if (!this.isUndecided(variable)) return this.statedTypeOf(variable);
    const kind = this.legacyKindOf(variable);
    return kind === "string"
      ? SCALAR_TYPES[this.scalarKindOf(variable)]
      : collectionTypeOf(variable, kind, this.#analysis);
  }, ANY);

  readonly scalarKindOf: (variable: Declaration) => ScalarKind = memoizeRecursion(
    (variable) =>
      this.switchTestsOf(variable).length > 0 ? "word" : chooseKind(variable, this.#choices(variable), this.#analysis),
    "text",
  );

  readonly #choices: (variable: Declaration) => readonly ScalarKind[] = memoize((variable) =>
    this.isUndecided(variable) && this.legacyKindOf(variable) === "string" ? choicesFor(variable, this.#analysis) : [],
  );

  /** Any value that the variable's own module allows, before the migration or after it. */
  readonly ownValueOf: (variable: Declaration) => Value = memoize((variable) => {
    const value = this.statedValueOf(variable);
    const choices = this.#choices(variable);
    const fallback = this.defaultOf(variable);
    const mayBeFlag =
      value.types === Type.bool ||
      choices.some((kind) => kind === "flag" || kind === "digit") ||
      (fallback !== undefined && descendantsOf(fallback).some(({ kind }) => kind === "bool"));
    const mayBeBool = choices.some((kind) => SCALAR_TYPES[kind] === BOOL) || this.#wordTestsOf(variable).length > 0;
    const types = value.types | (mayBeBool ? Type.bool : 0) | (choices.includes("number") ? Type.number : 0);
    return altered(value, types, value.traits | (mayBeFlag ? Trait.mayHoldFlags : 0));
  });

  /** Widens the values in sight, which have the variable's new type. `leafTypes` may come through an `any`. */
  forAnyCaller(variable: Declaration, value: Value, leafTypes = 0): Value {
    const type = this.typeOf(variable);
    const kind = this.scalarKindOf(variable);
    if (kind === "flag" || kind === "digit") return asAnyFlag(value);
    const fallback = this.legacyKindOf(variable) === "string" ? undefined : this.defaultOf(variable);
    const isUnconverted = type.type === "any" && this.isUndecided(variable);
    return forAnyCaller(value, fallback && this.#analysis.before.of(fallback), isUnconverted ? leafTypes : 0);
  }

  /** An earlier run on its own file has made it a bool. One that is compared with its word was never such a flag. */
  isMigratedFlag(variable: Declaration): boolean {
    if (this.statedTypeOf(variable).type !== "bool" || this.defaultOf(variable)?.kind === "template") return false;
    return !(this.#analysis.ownUses.ofDeclaration(variable) & Use.wordTest);
  }

  /**
   * The comparisons with "true" or "false" that go if the variable becomes a bool. None unless one of them decides a
   * count, and every value known is one of those two words.
   */
  readonly switchTestsOf: (variable: Declaration) => readonly BinaryNode[] = memoizeRecursion((variable) => {
    const { scope, references } = this.#analysis;
    const tests = this.possibleSwitchTestsOf(variable);
    if (tests.length === 0) return tests;
    const places = [variable.entry, ...references.to(variable), ...this.quotedInputsOf(variable)];
    return places.every((node) => scope.mayChange("ternary-count", node)) ? tests : [];
  }, NO_TESTS);

  /** The same, whether or not this run may edit all the files that it takes. */
  readonly possibleSwitchTestsOf: (variable: Declaration) => readonly BinaryNode[] = memoize((variable) => {
    const { before, ownUses } = this.#analysis;
    const tests = this.#wordTestsOf(variable);
    if (tests.length === 0 || ownUses.ofDeclaration(variable) & (Use.otherTest | Use.numberTest | Use.number))
      return NO_TESTS;
    const given = before.inputsOf(variable);
    const holdsWords = (given.texts.length > 0 || isNamedAsSwitch(variable)) && given.texts.every(isWord);
    return holdsWords && !has(given, Trait.computed) ? tests : NO_TESTS;
  });

  readonly #wordTestsOf: (variable: Declaration) => readonly BinaryNode[] = memoize((variable) => {
    const tests = this.isUndecided(variable) ? this.#analysis.references.to(variable).flatMap(wordTestAround) : [];
    return tests.some((test) => entryAround(test)?.name === "count") ? tests : NO_TESTS;
  });

  /** The values given to the variable that are written as plain strings. */
  quotedInputsOf(variable: Declaration): Expression[] {
    const values = this.#analysis.flow.inputsOf(variable).map(({ value }) => value);
    return values.filter((value) => literalText(value) !== undefined && !value.file.isDerived);
  }
}

/** The comparison, where the expression is the string in `x == "true"`. */
function wordTestAround(expression: Expression): readonly BinaryNode[] {
  const operand = outermost(expression);
  const test = operand.parent;
  if (!isEquality(test) || !test.isLegacy || legacyTypeOf(test.left) !== "string") return NO_TESTS;
  return isWord(constantText(test.left === operand ? test.right : test.left)) ? [test] : NO_TESTS;
}
