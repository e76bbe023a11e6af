/** Decides each variable's type, once, from all that it is given and all that is done with it. */

import { constantText, isEquality, legacyTypeOf } from "../analysis/legacy/legacy-types.ts";
import { ANY, BOOL, STRING } from "../analysis/schema/built-in-schemas.ts";
import type { Field } from "../analysis/schema/field.ts";
import { readType } from "../analysis/values/type-syntax.ts";
import { ANY_KEY, ITEM, type Path, SCALAR_USES, Use } from "../analysis/values/use.ts";
import {
  convert,
  has,
  isOnly,
  SCALAR,
  SEQUENCE,
  Trait,
  Type,
  UNKNOWN,
  type Value,
  withTypes,
} from "../analysis/values/value.ts";
import { memoize, memoizeRecursion, memoizeWeakly } from "../support/memoize.ts";
import type { BinaryNode, EntryNode, Expression } from "../syntax/nodes.ts";
import { entryAround, literalText, outermost } from "../syntax/tree.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";

/** Uses that tell `true` from "1". */
export const SHOWS_FLAG_SPELLING: number = Use.text | Use.digits | Use.wordTest | Use.mingledOutput;
const TAKES_ANYTHING: number = Use.unknown | Use.output | Use.block;
const BOOLEAN_TEXT = /^(?:[01]|true|false)$/;
const MAX_TYPE_DEPTH = 4;
const LEGACY_KINDS = {
  string: STRING,
  list: { type: "list", element: ANY },
  map: { type: "map", element: ANY },
} as const satisfies Record<string, Field>;
const anyValueOf = memoizeWeakly((type: Field): Value => convert(UNKNOWN, type));
const NO_TESTS: readonly BinaryNode[] = [];

interface Declared {
  readonly type: EntryNode | undefined;
  readonly fallback: Expression | undefined;
  readonly isUndecided: boolean;
}

export class Variables {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** The type that the variable has after the migration. */
  readonly typeOf: (variable: Declaration) => Field = memoizeRecursion((variable) => {
    if (!this.isUndecided(variable)) return readType(this.typeEntryOf(variable)?.value);
    const kind = this.legacyKindOf(variable);
    if (kind === "string") return this.#holdsFlags(variable) || this.switchTestsOf(variable).length > 0 ? BOOL : STRING;
    const given = this.#analysis.before.inputsOf(variable);
    // 0.11 let a map in brackets stand for the map.
    const value =
      kind === "map" && given.types & Type.list ? this.#analysis.before.unbracketedInputsOf(variable) : given;
    const element = this.#infer(variable, value.element, [kind === "list" ? ITEM : ANY_KEY]);
    // `list(any)` and `map(any)` need all elements to have one type, which only an empty value is sure to meet.
    if (containsAny(element) && (element !== ANY || value.element || this.#mayBeMixed(variable, kind))) return ANY;
    return { type: kind, element };
  }, ANY);

  /** The type as the code states it now. */
  readonly statedTypeOf: (variable: Declaration) => Field = memoize((variable) => {
    if (!this.isUndecided(variable)) return readType(this.typeEntryOf(variable)?.value);
    return LEGACY_KINDS[this.legacyKindOf(variable)];
  });

  /** Any value that the variable's own declaration allows. */
  declaredValueOf(variable: Declaration): Value {
    const value = anyValueOf(this.statedTypeOf(variable));
    return value.types === Type.string && this.mayBecomeBool(variable)
      ? withTypes(value, Type.string | Type.bool)
      : value;
  }

  /** Its own declaration does not rule that out. */
  mayBecomeBool(variable: Declaration): boolean {
    if (!this.isUndecided(variable)) return this.statedTypeOf(variable).type === "bool";
    const fallback = this.defaultOf(variable);
    if (!fallback) return this.legacyKindOf(variable) === "string";
    return fallback.kind === "bool" || /^(?:true|false)$/.test(literalText(fallback) ?? "");
  }

  defaultOf(variable: Declaration): Expression | undefined {
    return this.#declared(variable).fallback;
  }

  typeEntryOf(variable: Declaration): EntryNode | undefined {
    return this.#declared(variable).type;
  }

  /** It has 0.11's kind of type, or none, and the migration gives it a new one. */
  isUndecided(variable: Declaration): boolean {
    return this.#declared(variable).isUndecided;
  }

  readonly #declared: (variable: Declaration) => Declared = memoize((variable) => {
    const { workspace, scope } = this.#analysis;
    const module = workspace.modulesOf(variable.file)[0];
    const type = module?.argument(variable, "type");
    const isLegacy = type
      ? type.isLegacy && /^(?:string|list|map)$/.test(literalText(type.value) ?? "")
      : variable.entry.isLegacy &&
        variable.body?.entries.every((entry) => entry.isLegacy) === true &&
        !workspace.isDoubtful(variable.file);
    const isUndecided = isLegacy && !scope.isSuppressed("variable-types", variable.entry);
    return { type, fallback: module?.argument(variable, "default")?.value, isUndecided };
  });

  /** What 0.11 enforced: the declared kind, else that of the default, else a string. */
  legacyKindOf(variable: Declaration): "string" | "list" | "map" {
    const declared = literalText(this.typeEntryOf(variable)?.value);
    if (declared === "string" || declared === "list" || declared === "map") return declared;
    const kindOf = ({ kind }: Expression): "list" | "map" | undefined =>
      kind === "list" ? kind : kind === "object" ? "map" : undefined;
    const fallback = this.defaultOf(variable);
    if (fallback) return kindOf(fallback) ?? "string";
    // 0.11 could validate a module that takes a list here, though never apply it. Its uses show what was meant.
    const { flow, shapes } = this.#analysis;
    const takenAs = flow.readersOf(variable).map(({ reference }) => shapes.demandedOf(reference));
    return takenAs.includes("string") ? "string" : (takenAs.find((kind) => kind !== undefined) ?? "string");
  }

  /**
   * The comparisons with "true" or "false" that go if the variable becomes a bool. None unless one of them decides a
   * count, and every value known is one of those two words.
   */
  readonly switchTestsOf: (variable: Declaration) => readonly BinaryNode[] = memoizeRecursion((variable) => {
    const { scope } = this.#analysis;
    const tests = this.possibleSwitchTestsOf(variable);
    if (tests.length === 0) return tests;
    const places = [variable.entry, ...tests, ...this.quotedInputsOf(variable)];
    return places.every((node) => scope.mayChange("ternary-count", node)) ? tests : [];
  }, NO_TESTS);

  /** The same, whether or not this run may edit all the files that it takes. */
  readonly possibleSwitchTestsOf: (variable: Declaration) => readonly BinaryNode[] = memoize((variable) => {
    const { references, before, uses } = this.#analysis;
    const tests = references.to(variable).flatMap(wordTestAround);
    if (!tests.some((test) => entryAround(test)?.name === "count") || !this.isUndecided(variable)) return NO_TESTS;
    const given = before.inputsOf(variable);
    const holdsWords = given.texts.length > 0 && given.texts.every((text) => text === "true" || text === "false");
    const takesOthers = uses.ofDeclaration(variable) & (Use.otherTest | Use.numberTest | Use.number);
    return holdsWords && !has(given, Trait.computed) && !takesOthers ? tests : NO_TESTS;
  });

  /** The values given to the variable that are written as plain strings. */
  quotedInputsOf(variable: Declaration): Expression[] {
    const values = this.#analysis.flow.inputsOf(variable).map(({ value }) => value);
    return values.filter((value) => literalText(value) !== undefined);
  }

  #holdsFlags(variable: Declaration): boolean {
    if (!this.mayBecomeBool(variable)) return false;
    const uses = this.#analysis.uses.ofDeclaration(variable);
    if (uses & SHOWS_FLAG_SPELLING) return false;
    const given = this.#analysis.before.inputsOf(variable);
    if (given.types & Type.number && !this.defaultOf(variable)) return false;
    const spellings = uses & (Use.number | Use.numberTest) ? /^[01]$/ : BOOLEAN_TEXT;
    return has(given, Trait.flag) && !has(given, Trait.computed) && given.texts.every((text) => spellings.test(text));
  }

  #infer(variable: Declaration, known: Value | undefined, path: Path): Field {
    const types = (known?.types ?? 0) & ~Type.unknown;
    const uses = this.#analysis.uses.ofDeclaration(variable, path);
    const isScalar = types & SCALAR || (uses & SCALAR_USES && !isEncoded(uses));
    const isList = types & SEQUENCE || (uses & Use.asList && !(types & Type.map));
    const isMap = types & Type.map || uses & Use.asMap;
    const isKnown = types !== 0 && known?.types === types;
    if (uses & Use.block || path.length > MAX_TYPE_DEPTH) return ANY;
    // Known values outweigh a use, since a use of one key says nothing of the others.
    if (known && isOnly(known, SCALAR) && (path.at(-1) === ITEM || !(isList || isMap))) return STRING;
    if (Number(Boolean(isScalar)) + Number(Boolean(isList)) + Number(Boolean(isMap)) > 1) return ANY;
    if (isList) return { type: "list", element: this.#infer(variable, known?.element, [...path, ITEM]) };
    if (isMap) return { type: "map", element: this.#infer(variable, known?.element, [...path, ANY_KEY]) };
    if (isScalar && !(uses & Use.unknown && !isKnown)) return STRING;
    return uses & TAKES_ANYTHING || (known?.types ?? 0) & Type.unknown ? ANY : STRING;
  }

  /** Its uses alone show that its elements may differ in shape. */
  #mayBeMixed(variable: Declaration, kind: "list" | "map"): boolean {
    const uses = this.#analysis.uses.ofDeclaration(variable, [kind === "list" ? ITEM : ANY_KEY]);
    return (uses & (Use.block | Use.asList | Use.asMap)) !== 0 || isEncoded(uses);
  }
}

/** `jsonencode` reads the text of whatever it is given. */
function isEncoded(uses: number): boolean {
  return (uses & Use.typed) !== 0 && (uses & Use.unknown) !== 0;
}

function containsAny(type: Field): boolean {
  return type.element ? containsAny(type.element) : type.type === "any";
}

/** The comparison, where the expression is the string in `x == "true"`. */
function wordTestAround(expression: Expression): readonly BinaryNode[] {
  const operand = outermost(expression);
  const test = operand.parent;
  if (!isEquality(test) || !test.isLegacy || legacyTypeOf(test.left) !== "string") return NO_TESTS;
  const word = constantText(test.left === operand ? test.right : test.left);
  return word === "true" || word === "false" ? [test] : NO_TESTS;
}
