/** What a variable's own declaration says. */
import { memoize, memoizeWeakly } from "../../support/memoize.ts";
import type { EntryNode, Expression } from "../../syntax/nodes.ts";
import { entryNamed, literalText } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Facts } from "../facts.ts";
import { ANY, STRING } from "../schema/built-in-schemas.ts";
import type { Field } from "../schema/field.ts";
import type { Shape } from "./shapes.ts";
import { readType } from "./type-syntax.ts";
import { convert, UNKNOWN, type Value } from "./value.ts";

const LEGACY_KINDS: Readonly<Record<Shape, Field>> = {
  string: STRING,
  list: { type: "list", element: ANY },
  map: { type: "map", element: ANY },
};

const anyValueOf = memoizeWeakly((type: Field): Value => convert(UNKNOWN, type));

interface Declared {
  readonly type: EntryNode | undefined;
  readonly fallback: Expression | undefined;
  readonly isUndecided: boolean;
}

export class VariableDeclarations {
  readonly #facts: Facts;
  readonly #keepsItsType: (variable: Declaration) => boolean;

  constructor(facts: Facts, keepsItsType: (variable: Declaration) => boolean) {
    this.#facts = facts;
    this.#keepsItsType = keepsItsType;
  }

  /** The type as the code states it now. */
  readonly statedTypeOf: (variable: Declaration) => Field = memoize((variable) =>
    this.isUndecided(variable)
      ? LEGACY_KINDS[this.legacyKindOf(variable)]
      : readType(this.typeEntryOf(variable)?.value),
  );

  /** Any value of that type. */
  statedValueOf(variable: Declaration): Value {
    return anyValueOf(this.statedTypeOf(variable));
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

  /** What 0.11 enforced: the declared kind, else that of the default, else a string. */
  legacyKindOf(variable: Declaration): Shape {
    const declared = literalText(this.typeEntryOf(variable)?.value);
    if (declared === "string" || declared === "list" || declared === "map") return declared;
    const fallback = this.defaultOf(variable);
    if (fallback) return fallback.kind === "list" ? "list" : fallback.kind === "object" ? "map" : "string";
    // 0.11 could validate a module that takes a list here, though never apply it. Its uses show what was meant.
    const { flow, shapes } = this.#facts;
    const takenAs = flow.readersOf(variable).map(({ reference }) => shapes.demandedOf(reference));
    return takenAs.includes("string") ? "string" : (takenAs.find((kind) => kind !== undefined) ?? "string");
  }

  readonly #declared: (variable: Declaration) => Declared = memoize((variable) => {
    const { workspace } = this.#facts;
    const module = workspace.modulesOf(variable.file)[0];
    const type = module?.argument(variable, "type");
    const isLegacy = type
      ? type.isLegacy && /^(?:string|list|map)$/.test(literalText(type.value) ?? "")
      : variable.entry.isLegacy &&
        variable.body?.entries.every((entry) => entry.isLegacy) === true &&
        !workspace.isDoubtful(variable.file);
    const isUndecided = isLegacy && !this.#keepsItsType(variable);
    return { type, fallback: module?.argument(variable, "default")?.value, isUndecided };
  });
}

export function descriptionOf(variable: Declaration): string {
  return literalText(entryNamed(variable.body, "description")?.value) ?? "";
}
