/** Follows a value forwards, to everything that observes it. A conversion is needed only where a difference shows. */
import { memoize, memoizeRecursion } from "../../support/memoize.ts";
import type { BinaryNode, EntryNode, Expression } from "../../syntax/nodes.ts";
import { unwrap } from "../../syntax/tree.ts";
import { type Declaration, declarationAround } from "../../workspace/declarations.ts";
import type { Facts } from "../facts.ts";
import { hasMapName } from "../legacy/conventions.ts";
import { constantText, isEquality, isPlainNumber, legacyTypeOf } from "../legacy/legacy-types.ts";
import { splicingListAround } from "../legacy/splicing.ts";
import type { Field } from "../schema/field.ts";
import type { Reader } from "./flow.ts";
import { isConstant } from "./numbers.ts";
import { ANY_KEY, BY_TYPE, canMatch, converted, extracted, type Follow, ITEM, mixed, type Path, Use } from "./use.ts";
import { usesInCall } from "./uses-in-calls.ts";

const MAX_PATH = 8;
const DEPENDS_ON_TYPE: number =
  Use.digits | Use.mixedOutput | Use.wordTest | Use.typed | Use.nestedInState | Use.needsList;

/** Arguments, and keys of `tags`, that the provider declares as strings and reads as booleans in either spelling. */
const BOOLEANS_IN_STRINGS: ReadonlyMap<string | undefined, readonly string[]> = new Map([
  ["aws_autoscaling_group", ["propagate_at_launch"]],
  ["aws_launch_template", ["associate_public_ip_address", "delete_on_termination", "ebs_optimized", "encrypted"]],
]);

interface Query {
  readonly declaration: Declaration;
  readonly path: Path;
}

/** How far values are followed, and what the migration does to them on the way. */
export interface Route {
  /** A module's outputs are followed to its callers, and to the readers of its state. */
  readonly leavesModule: boolean;
  /** Hears of each expression on the way, the last one first. */
  readonly listen?: (node: Expression, uses: number) => void;
  /** Absent where decisions depend on the answer. */
  readonly decisions?: {
    typeOf(variable: Declaration): Field;
    canConvertFlag(node: Expression, path?: Path): boolean;
    takesBothSpellings(test: BinaryNode): boolean;
  };
}

export class Uses {
  readonly #facts: Facts;
  readonly #route: Route;
  /** One object for each question, so that its answer can be remembered. By the path, of which there are few. */
  readonly #queries: (path: string) => Map<Declaration, Query> = memoize(() => new Map());

  constructor(facts: Facts, route: Route) {
    this.#facts = facts;
    this.#route = route;
  }

  /** How the expression is observed, or the part of it at the end of the path. */
  readonly of: Follow = (node, path = []) => {
    const uses = this.beyond(node, path);
    this.#route.listen?.(node, uses);
    const isConverted = uses & ~Use.condition && this.#route.decisions?.canConvertFlag(node, path);
    // A boolean that never equalled its word is better respelled where it is written.
    return isConverted ? Use.condition | (uses & Use.wordTest) : uses;
  };

  /** The same, as if the expression itself were not converted. */
  beyond(node: Expression, path: Path = []): number {
    const { parent } = node;
    if (path.length > MAX_PATH) return Use.unknown | Use.text;
    switch (parent?.kind) {
      case "parentheses":
        return this.of(parent, path);
      case "template":
        return parent.lone || parent.parts.length === 1 ? this.of(parent, path) : Use.text;
      case "unary":
        return converted(node);
      case "binary":
        if (!isEquality(parent)) return converted(node);
        return this.#route.decisions?.takesBothSpellings(parent) ? Use.switchTest : compared(node, parent);
      case "conditional":
        if (node === parent.condition || (parent.isLegacy && legacyTypeOf(parent) !== "string")) return converted(node);
        return mixed(this.of(parent, path));
      case "index":
        if (node === parent.target)
          return extracted(this.of, parent, path, constantText(parent.key), this.#indexedAs(node, parent.key));
        return this.#facts.shapes.knownShapeOf(parent.target) === "list" ? Use.number : Use.text;
      case "attribute":
        return parent.name === "*" ? Use.unknown : extracted(this.of, parent, path, parent.name, Use.asMap);
      case "call":
        return usesInCall({ node, call: parent, path, follow: this.of, shapes: this.#facts.shapes });
      case "list": {
        const splicer = splicingListAround(node);
        if (splicer && this.#isList(node, path)) {
          const isAlone = splicer.items.length === 1 && parent.items.length === 1;
          return mixed(this.of(splicer, path)) | (isAlone || path.length > 0 ? 0 : Use.needsList);
        }
        return mixed(this.of(splicer ?? parent, [ITEM, ...path]));
      }
      case "entry":
        return node !== parent.value
          ? Use.text
          : this.#inEntry(
              parent,
              parent.labels.length > 0 ? [...parent.labels.map(({ text }) => text), ...path] : path,
            );
      default:
        return Use.unknown | Use.text;
    }
  }

  /** An expression at which the value meets one of these uses. */
  placeOf(node: Expression, path: Path, wanted: number): Expression {
    let place: Expression | undefined;
    const listen = (at: Expression, uses: number): void => {
      if (uses & wanted && (at === node || !this.#route.decisions?.canConvertFlag(at))) place ??= at;
    };
    new Uses(this.#facts, { ...this.#route, listen }).of(node, path);
    return place ?? node;
  }

  /** How a variable, local or output is observed, through all the references to it. */
  ofDeclaration(declaration: Declaration, path: Path = []): number {
    return this.#answer(this.#queries(path.join("\0")).getOrInsert(declaration, { declaration, path }));
  }

  readonly #answer: (query: Query) => number = memoizeRecursion(
    ({ declaration, path }) =>
      this.#facts.flow.readersOf(declaration).reduce((uses, reader) => uses | this.#ofReader(reader, path), 0),
    0,
    // One call of a module may be fed the output of another.
    (guess, uses) => (uses & ~guess ? guess | uses : undefined),
  );

  #ofReader({ reference, steps }: Reader, path: Path): number {
    const keys = reference.stepCount - steps;
    if (keys < 0) return Use.unknown;
    if (keys > path.length) return Use.asMap;
    if (keys > 0 && reference.steps.slice(steps).some(({ text }, index) => !canMatch(path[index], text))) return 0;
    const isSplat = reference.text.includes("*") && reference.steps.slice(0, steps).some(({ text }) => text === "*");
    const rest = keys > 0 ? path.slice(keys) : path;
    const uses = this.of(reference, isSplat ? [ITEM, ...rest] : rest);
    // A reader of remote state cannot know which spelling it gets.
    if (keys > 0 || reference.root === "data") return mixed(uses);
    // Nor can a file that modules share, where each of them declares the name in its own way.
    const { workspace, references } = this.#facts;
    const isShared = workspace.modulesOf(reference.file).length > 1;
    return isShared && references.resolve(reference)?.declaration.file !== reference.file ? mixed(uses) : uses;
  }

  #isList(node: Expression, path: Path): boolean {
    return path.length > 0 ? path[0] === ITEM : this.#facts.shapes.knownShapeOf(node) === "list";
  }

  #indexedAs(target: Expression, key: Expression): number {
    const shape = this.#facts.shapes.knownShapeOf(target);
    const isList = shape === "list" || (shape !== "map" && legacyTypeOf(key) === "int");
    return isList ? Use.asList | Use.needsList | Use.order | (isConstant(key) ? Use.size : 0) : Use.asMap;
  }

  #inEntry(entry: EntryNode, path: Path): number {
    const { slots, flow, remoteStates } = this.#facts;
    const { form, field } = slots.of(entry);
    if (form === "map-entry") return this.of(entry.parent as Expression, [entry.name ?? ANY_KEY, ...path]);
    const destination = flow.destinationOf(entry);
    if (destination?.kind === "local") return this.ofDeclaration(destination.declaration, path);
    if (destination?.kind === "output") {
      if (!this.#route.leavesModule) return Use.output;
      const isRead = path.length > 0 && remoteStates.mayBeRead(destination.declaration);
      return Use.output | (isRead ? Use.nestedInState : 0) | this.ofDeclaration(destination.declaration, path);
    }
    if (destination?.kind === "variable" && destination.variables.length > 0) {
      return destination.variables.reduce((uses, variable) => uses | this.#intoVariable(variable, path), 0);
    }
    const holder = declarationAround(entry);
    if (entry.name === "defaults" && holder?.type === "terraform_remote_state" && path.length > 0)
      return Use.text | Use.unknown;
    const name = path.at(-1) ?? entry.name ?? "";
    const isTagKey = entry.name === "tags" && path[0] === ITEM;
    if (
      BOOLEANS_IN_STRINGS.get(holder?.type)?.includes(name) &&
      (field?.type === "string" || isTagKey || form === "block")
    )
      return Use.condition;
    if (field?.type === "number")
      return Use.number | (entry.isLegacy ? 0 : Use.digits) | (entry.name === "count" ? 0 : Use.amount);
    if (field) return mixed(usesOfField(field, path)) | (form === "block" ? Use.block : 0);
    return Use.unknown | (path.length === 1 && path[0] !== ITEM && hasMapName(entry.name ?? "") ? Use.text : 0);
  }

  #intoVariable(variable: Declaration, given: Path): number {
    const stated = this.#facts.variables.statedTypeOf(variable);
    // 0.11 let a map in brackets stand for the map.
    const path = stated.type === "map" && given[0] === ITEM ? given.slice(1) : given;
    const uses = mixed(this.ofDeclaration(variable, path));
    // Deciding the type means reading every caller, so ask only where the answer depends on it.
    const type =
      (uses & DEPENDS_ON_TYPE || stated.type === "string" ? this.#route.decisions?.typeOf(variable) : undefined) ??
      stated;
    const leaf = path.reduce<Field | undefined>((field) => (field?.type === "any" ? field : field?.element), type);
    if (leaf?.type === "bool") return Use.condition;
    if (leaf?.type === "number") return Use.number | (path.length > 0 ? Use.digits : 0);
    return leaf && leaf.type !== "any" ? uses & ~(Use.typed | Use.encoded | Use.nestedInState | Use.needsList) : uses;
  }
}

function compared(node: Expression, comparison: BinaryNode): number {
  const other = node === comparison.left ? comparison.right : comparison.left;
  if (!comparison.isLegacy) {
    // Newer code that compares with a string, such as a reader of remote state, counts on getting one.
    const { kind } = unwrap(other);
    return kind === "bool" ? Use.condition : Use.text | Use.otherTest | (kind === "template" ? Use.typed : 0);
  }
  if (legacyTypeOf(comparison.left) !== "string") return converted(node);
  const text = constantText(other);
  if (text === "true" || text === "false") return text === "true" ? Use.trueTest : Use.falseTest;
  if (text === undefined) return legacyTypeOf(other) === "int" ? mixed(Use.numberTest) : Use.text | Use.otherTest;
  if (!isPlainNumber(text) || text.includes(".")) return Use.text | Use.otherTest | Use.nameTest;
  return Use.numberTest | (text === "0" || text === "1" ? 0 : Use.amount);
}

/** 0.11 let one object stand for a list of them, and a map in brackets for the map. */
function usesOfField(field: Field, path: Path): number {
  if (field.type === "string" || field.type === "bool") return BY_TYPE[field.type] as number;
  if (field.type === "number") return Use.number;
  if (field.type === "any") return Use.unknown;
  const [step, ...rest] = path;
  if (field.type === "list" || field.type === "set") {
    if (step === undefined) return field.type === "list" ? Use.asList | Use.order : Use.asList;
    return field.element ? usesOfField(field.element, step === ITEM ? rest : path) : Use.unknown;
  }
  if (step === undefined) return Use.asMap;
  if (step === ITEM) return usesOfField(field, rest);
  const inner = field.element
    ? [field.element]
    : step === ANY_KEY
      ? [...(field.fields?.values() ?? [])]
      : [field.fields?.get(step)];
  return inner.reduce(
    (uses, each) => uses | (each ? usesOfField(each, rest) : Use.unknown),
    inner.length === 0 ? Use.unknown : 0,
  );
}
