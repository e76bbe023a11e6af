/**
 * Decides which numbers and booleans become the strings that 0.11 made of them. A boolean stays one for as long as
 * nothing else can be in its place, and is converted at the last such expression. Only where there is none is the
 * literal itself respelled.
 */

import {
  constantText,
  isBareLiteral,
  isFlag,
  legacyTypeOf,
  legacyTypeWanted,
} from "../analysis/legacy/legacy-types.ts";
import { ANY_KEY, type Path, Use } from "../analysis/values/use.ts";
import {
  altered,
  has,
  holdsOnlyFlags,
  isOnly,
  mapOf,
  member,
  SCALAR,
  Trait,
  Type,
  type Value,
} from "../analysis/values/value.ts";
import { memoize } from "../support/memoize.ts";
import type { BinaryNode, Expression, Node } from "../syntax/nodes.ts";
import { callAround, isCall, outermost } from "../syntax/tree.ts";
import { declarationAround, declarationAt } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";
import { wordTestsFailedBy } from "./scalar-types.ts";

/** Uses that tell `true` from "1", beside a comparison with that word. */
const SHOWS_SPELLING: number = Use.text | Use.digits | Use.mixedOutput | Use.nestedInState;
/** Those that tell "true" from "1" too, though they take a real bool for what it is. */
const SHOWS_WORD: number = SHOWS_SPELLING | Use.number | Use.numberTest | Use.output;

/** A shorter one reads better respelled than converted. */
const LONG_TABLE = 6;
export const IN_TABLE: Path = [ANY_KEY];

export type FlagConversion = "number" | "string" | "table";

export class Spelling {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** A boolean that must be written "1" or "0", because something can tell that from `true` or `false`. */
  isRespelledFlag(node: Expression): boolean {
    const { uses, scope, flow } = this.#analysis;
    if (!isFlag(node) || scope.isSuppressed("boolean-spelling", node)) return false;
    const holder = declarationAround(node);
    // 0.11 stored a root output's own literals as they were written.
    const isStoredAsWritten = holder?.kind === "output" && isBareLiteral(node) && flow.isInRoot(holder);
    const tests = node.kind === "bool" ? wordTestsFailedBy([String(Number(node.value))]) : Use.wordTest;
    return (uses.of(node) & (SHOWS_SPELLING | tests) & ~(isStoredAsWritten ? Use.mixedOutput : 0)) !== 0;
  }

  /**
   * A name, or a member of a list or map, that can only be a boolean, and so can be converted where it stands. With a
   * path of one key, a long table of nothing else.
   */
  canConvertFlag(node: Expression, path: Path = []): boolean {
    if (path.length > 1 || (path.length === 1 && !isName(node)) || !this.#mayHoldFlags(node)) return false;
    const { possible, scope } = this.#analysis;
    const value = possible.of(node);
    return (
      (path.length === 0 ? holdsOnlyFlags(value) : isLongTable(value)) && scope.mayChange("boolean-spelling", node)
    );
  }

  #mayHoldFlags(node: Expression): boolean {
    return node.isLegacy && readsName(node) && has(this.#analysis.ownTypes.of(node), Trait.mayHoldFlags);
  }

  /** What such an expression is converted to, if anything: `? 1 : 0`, `? "1" : "0"`, or a table of those. */
  flagConversionOf(node: Expression, value?: Value): FlagConversion | undefined {
    if (!this.#mayHoldFlags(node)) return undefined;
    const path = [[], IN_TABLE].find((each) => this.canConvertFlag(node, each));
    if (!path) return undefined;
    const { after, uses } = this.#analysis;
    const whole = value ?? after.unspelled(node);
    const own = path === IN_TABLE ? member(whole) : whole;
    const shows = (own.types === Type.bool ? SHOWS_SPELLING : SHOWS_WORD) | wordTestsFailedBy(own.texts);
    if (!has(own, Trait.flag) || !(uses.beyond(node, path) & shows)) return undefined;
    return path === IN_TABLE ? "table" : this.#takesNumber(outermost(node)) ? "number" : "string";
  }

  /** The place makes text of a number, or wants one. */
  #takesNumber(node: Expression): boolean {
    const { parent } = node;
    if (parent?.kind === "entry") return /^(?:string|number)$/.test(this.#analysis.slots.fieldOf(node)?.type ?? "");
    return parent?.kind === "template" || /^(?:int|float)$/.test(legacyTypeWanted(node) ?? "");
  }

  /** `x == 1`, where a caller's `true` can arrive as the word. The test must then pass both. */
  readonly takesBothSpellings: (test: BinaryNode) => boolean = memoize((test) => {
    const [subject, constant] = sidesOf(test);
    if (!test.isLegacy || legacyTypeOf(test.left) !== "string" || (constant !== "1" && constant !== "0")) return false;
    const { possible, scope } = this.#analysis;
    const value = possible.of(subject);
    const mayBeWord = has(value, Trait.callersText) || holdsOnlyFlags(value);
    // The word itself did not pass, and one in sight still must not.
    const isWordInSight = value.texts.includes(String(constant === "1"));
    const isTyped = value.types === Type.bool || value.types === Type.number;
    return mayBeWord && !isTyped && !isWordInSight && scope.mayChange("comparisons", test);
  });

  /** An output, or an element of a list or map, that must be made a string, because something can see its type. */
  isStringifiedElement(node: Expression, value?: Value): boolean {
    const { kind } = node;
    if (kind === "template" || kind === "object" || kind === "list" || kind === "parentheses") return false;
    if (!node.isLegacy || !this.#isElement(node) || isFlag(node)) return false;
    const { uses, scope, ownTypes, after } = this.#analysis;
    if (!(ownTypes.of(node).types & (Type.number | Type.bool | Type.unknown))) return false;
    const seen = uses.of(node) & (Use.typed | Use.nestedInState);
    if (!seen || scope.isSuppressed("string-elements", node)) return false;
    const own = value ?? after.unspelled(node);
    return isOnly(own, SCALAR) && own.types !== Type.string && (own.types & Type.number || seen & Use.typed) !== 0;
  }

  respell(node: Expression, value: Value): Value {
    if (!(value.types & (Type.number | Type.bool)) && !has(value.element ?? value, Trait.flag)) return value;
    const isString = this.isRespelledFlag(node) || this.isStringifiedElement(node, value);
    const type = isString ? "string" : this.flagConversionOf(node, value);
    if (type === "table")
      return mapOf(altered(member(value), Type.string, 0), undefined, value.traits | Trait.otherKeys);
    return type ? altered(value, Type[type], value.traits & ~Trait.flag) : value;
  }

  #isElement(node: Expression): boolean {
    const around = callAround(node);
    if (around) return isCall(around.call, "list") || (isCall(around.call, "map") && around.position % 2 === 1);
    const written = outermost(node);
    const { parent } = written;
    if (parent?.kind !== "entry" || parent.value !== written) return parent?.kind === "list";
    if (parent.name === "value" && declarationAt(parent.parent as Node)?.kind === "output") return true;
    return this.#analysis.slots.of(parent).form === "map-entry";
  }
}

/** A resource's attributes hold no unquoted booleans. */
function isName(node: Expression): boolean {
  return node.kind === "reference" && (node.root === "var" || node.root === "local" || node.root === "module");
}

function readsName(node: Expression): boolean {
  return isName(node) || node.kind === "index" || isCall(node, "lookup", "element");
}

function isLongTable(value: Value): boolean {
  const isOwnMap = value.types === Type.map && !has(value, Trait.callersText);
  return isOwnMap && (value.fields?.size ?? 0) >= LONG_TABLE && holdsOnlyFlags(member(value));
}

/** The side of a comparison that is tested, the text of the other if that is a literal, and that other side. */
export function sidesOf({ left, right }: BinaryNode): [Expression, string | undefined, Expression] {
  const [subject, other] = constantText(right) === undefined ? [right, left] : [left, right];
  return [subject, constantText(other), other];
}
