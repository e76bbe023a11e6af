/** Decides which numbers and booleans become the strings that 0.11 made of them. */

import { isBareLiteral, isFlag } from "../analysis/legacy/legacy-types.ts";
import { Use } from "../analysis/values/use.ts";
import { altered, isOnly, SCALAR, Trait, Type, type Value } from "../analysis/values/value.ts";
import type { Expression, Node } from "../syntax/nodes.ts";
import { callAround, isCall, outermost } from "../syntax/tree.ts";
import { declarationAround, declarationAt } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";
import { SHOWS_FLAG_SPELLING } from "./variables.ts";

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
    return (uses.of(node) & SHOWS_FLAG_SPELLING & ~(isStoredAsWritten ? Use.mingledOutput : 0)) !== 0;
  }

  /** An output, or an element of a list or map, that must be made a string, because something can see its type. */
  isStringifiedElement(node: Expression, value?: Value): boolean {
    const { kind } = node;
    if (kind === "template" || kind === "object" || kind === "list" || kind === "parentheses") return false;
    if (!node.isLegacy || !this.#isElement(node) || isFlag(node)) return false;
    const { uses, scope, declared, after } = this.#analysis;
    if (!(declared.of(node).types & (Type.number | Type.bool | Type.unknown))) return false;
    const seen = uses.of(node) & (Use.typed | Use.nestedInState);
    if (!seen || scope.isSuppressed("string-elements", node)) return false;
    const own = value ?? after.unspelled(node);
    return isOnly(own, SCALAR) && own.types !== Type.string && (own.types & Type.number || seen & Use.typed) !== 0;
  }

  respell(node: Expression, value: Value): Value {
    if (!(value.types & (Type.number | Type.bool))) return value;
    const isString = this.isRespelledFlag(node) || this.isStringifiedElement(node, value);
    return isString ? altered(value, Type.string, value.traits & ~Trait.flag) : value;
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
