/** Whether a value that is not known is a string, a list or a map, by what the code does with it. */
import { memoize } from "../../support/memoize.ts";
import type { Expression } from "../../syntax/nodes.ts";
import { loneInterpolation, outermost, positionAmong, unwrap } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Facts } from "../facts.ts";
import { legacyTypeWanted } from "../legacy/legacy-types.ts";
import { INLINE_COMMANDS } from "../schema/built-in-schemas.ts";
import { isLegacyType, parameterOf } from "./functions.ts";
import { isOnly, SCALAR, SEQUENCE, Type, type Value } from "./value.ts";

export type Shape = "string" | "list" | "map";

const FIRST_ARGUMENTS: Readonly<Record<string, Shape>> = {
  element: "list",
  flatten: "list",
  lookup: "map",
  keys: "map",
  values: "map",
};

export class Shapes {
  readonly #facts: Facts;

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** From its possible values, or else from the other places in its module that read the same name. */
  of(expression: Expression): Shape | undefined {
    // The type that a variable is given may settle what its values leave open.
    const known = this.knownShapeOf(expression) ?? shapeOf(this.#facts.after.of(expression));
    if (known) return known;
    const node = unwrap(expression);
    if (node.kind === "reference") {
      const declaration = this.#facts.references.resolve(node)?.declaration;
      return declaration && this.#demandsOn(declaration).get(node.file.slice(node));
    }
    // 0.11 gave only strings from these.
    const givesString =
      node.kind === "conditional" ||
      (node.kind === "call" && (node.name.text === "element" || node.name.text === "lookup"));
    return givesString && node.isLegacy ? "string" : undefined;
  }

  /** From the code as it is, so decisions can depend on it. */
  knownShapeOf(expression: Expression): Shape | undefined {
    return this.declaredShapeOf(expression) ?? shapeOf(this.#facts.before.of(expression));
  }

  /** From declarations alone. */
  declaredShapeOf(expression: Expression): Shape | undefined {
    if (expression.kind === "list" || expression.kind === "object") return expression.kind === "list" ? "list" : "map";
    return shapeOf(this.#facts.declared.of(expression));
  }

  /** What the place where the expression stands accepts, if only one shape will do. */
  demandedOf(expression: Expression): Shape | undefined {
    const node = outermost(expression);
    const { parent } = node;
    if (parent?.kind === "call") {
      const position = positionAmong(parent.args, node);
      const parameter = parameterOf(parent.name.text, position);
      if (isLegacyType(parameter)) return "string";
      if (parameter === "other") return position === 0 ? FIRST_ARGUMENTS[parent.name.text] : undefined;
      return parameter && (parameter === "map" ? "map" : "list");
    }
    if (parent?.kind === "entry") {
      const field = this.#facts.slots.fieldOf(node);
      const type = field === INLINE_COMMANDS ? undefined : field?.type;
      if (type === "list" || type === "set") return this.#facts.slots.of(parent).form === "block" ? undefined : "list";
      return type === "map" ? "map" : type === "string" || type === "number" || type === "bool" ? "string" : undefined;
    }
    return node.isLegacy && parent && !loneInterpolation(parent) && legacyTypeWanted(node) ? "string" : undefined;
  }

  /** For each way that the declaration is referred to, the first shape that a place demands of it. */
  readonly #demandsOn: (declaration: Declaration) => ReadonlyMap<string, Shape | undefined> = memoize((declaration) => {
    const demands = new Map<string, Shape | undefined>();
    for (const reference of this.#facts.references.to(declaration)) {
      const text = reference.text;
      demands.set(text, demands.get(text) ?? this.demandedOf(reference));
    }
    return demands;
  });
}

function shapeOf(value: Value): Shape | undefined {
  if (isOnly(value, SCALAR)) return "string";
  return isOnly(value, SEQUENCE) ? "list" : isOnly(value, Type.map) ? "map" : undefined;
}
