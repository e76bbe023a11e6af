/** Whether a value that is not known is a string, a list or a map, by what the code does with it. */
import type { Expression, ReferenceNode } from "../syntax/nodes.ts";
import { loneInterpolation, outermost, positionAmong, unwrap } from "../syntax/tree.ts";
import type { Analysis } from "./analysis.ts";
import { isLegacyType, parameterOf } from "./functions.ts";
import { legacyTypeWanted } from "./legacy-types.ts";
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
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** From its possible values, or else from the other places in its module that read the same name. */
  of(expression: Expression): Shape | undefined {
    // The type that a variable is given may settle what its values leave open.
    const known = this.knownShapeOf(expression) ?? shapeOf(this.#analysis.after.of(expression));
    if (known) return known;
    const node = unwrap(expression);
    if (node.kind === "reference")
      return this.#twinsOf(node)
        .map((twin) => this.demandedOf(twin))
        .find((shape) => shape !== undefined);
    // 0.11 gave only strings from these.
    const givesString =
      node.kind === "conditional" ||
      (node.kind === "call" && (node.name.text === "element" || node.name.text === "lookup"));
    return givesString && node.isLegacy ? "string" : undefined;
  }

  /** From the code as it is, so decisions can depend on it. */
  knownShapeOf(expression: Expression): Shape | undefined {
    return this.outlinedShapeOf(expression) ?? shapeOf(this.#analysis.before.of(expression));
  }

  /** From declarations alone. */
  outlinedShapeOf(expression: Expression): Shape | undefined {
    return shapeOf(this.#analysis.outline.of(expression));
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
      const type = this.#analysis.slots.fieldOf(node)?.type;
      if (type === "list" || type === "set")
        return this.#analysis.slots.of(parent).form === "block" ? undefined : "list";
      return type === "map" ? "map" : type === "string" || type === "number" || type === "bool" ? "string" : undefined;
    }
    return node.isLegacy && parent && !loneInterpolation(parent) && legacyTypeWanted(node) ? "string" : undefined;
  }

  #twinsOf(reference: ReferenceNode): ReferenceNode[] {
    const { references } = this.#analysis;
    const declaration = references.resolve(reference)?.declaration;
    const text = reference.file.slice(reference);
    return declaration ? references.to(declaration).filter((other) => other.file.slice(other) === text) : [];
  }
}

function shapeOf(value: Value): Shape | undefined {
  if (isOnly(value, SCALAR)) return "string";
  return isOnly(value, SEQUENCE) ? "list" : isOnly(value, Type.map) ? "map" : undefined;
}
