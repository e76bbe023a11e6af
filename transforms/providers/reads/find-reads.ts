/** The one query for every read of an attribute of a resource or data source. */

import {
  type Analysis,
  type CallNode,
  type Declaration,
  declarationAround,
  declarationAt,
  descendantsOf,
  type EntryNode,
  type Expression,
  entryNamed,
  type ForNode,
  literalText,
  type Module,
  type Node,
  type ObjectNode,
  type ReferenceNode,
  staticText,
  unwrap,
} from "../../../src/edit/index.ts";
import { type Step, type Traversal, traversalFrom } from "./traversal.ts";

export interface Read {
  /** The attribute names from the top of the type, down to the one that is read here. */
  readonly path: readonly string[];
  /** The last of them. */
  readonly name: string;
  readonly traversal: Traversal;
  /** Which of the traversal's steps names the attribute. */
  readonly position: number;
  readonly isIndexedByZero: boolean;
  readonly isFollowedByName: boolean;
  /** Where the object has been mixed with others, so that this read is not the declaration's alone. */
  readonly mixedAt?: Whole;
}

/** An expression that holds whole instances. */
export interface Whole {
  readonly node: Expression;
  /** The collections around each instance, outermost first. */
  readonly layers: readonly Layer[];
}

export interface Reads {
  readonly attributes: readonly Read[];
  /** Where instances go somewhere that cannot be followed, such as an output. */
  readonly passedOn: readonly Whole[];
}

type Layer = "list" | "map";

/** What an expression holds of the declaration. */
interface Held {
  readonly layers: readonly Layer[];
  readonly path: readonly string[];
  readonly mixedAt?: Whole;
}

const HOLDS_SELF: ReadonlySet<string | undefined> = new Set(["provisioner", "connection", "lifecycle"]);
const KEEPS_ELEMENTS = /^(?:tolist|toset|tomap|reverse|distinct|slice|sensitive|nonsensitive)$/;
const COMBINES = /^(?:try|concat|merge|coalesce|coalescelist)$/;
const READS_NOTHING = /^(?:length|keys|can)$/;
const ONLY_NAMES = /^(?:depends_on|moved|removed|import|ignore_changes)$/;

export function readsOf(declaration: Declaration, module: Module, analysis: Analysis): Reads {
  return new Tracer(module, analysis).trace(declaration);
}

class Tracer {
  readonly #module: Module;
  readonly #analysis: Analysis;
  readonly #attributes: Read[] = [];
  readonly #passedOn = new Map<Node, Whole>();
  readonly #seen = new Map<Node, Set<Node | undefined>>();

  constructor(module: Module, analysis: Analysis) {
    this.#module = module;
    this.#analysis = analysis;
  }

  trace(declaration: Declaration): Reads {
    const module = this.#module;
    const layers: Layer[] = module.argument(declaration, "count")
      ? ["list"]
      : module.argument(declaration, "for_each")
        ? ["map"]
        : [];
    for (const reference of this.#analysis.references.inModule(module, declaration.address))
      this.#walk(reference, declaration.kind === "data" ? 3 : 2, { layers, path: [] });
    for (const { body } of module.definitionsOf(declaration)) {
      const holders = body?.entries.filter(({ name }) => HOLDS_SELF.has(name));
      for (const reference of referencesTo("self", holders ?? [])) this.#walk(reference, 1, { layers: [], path: [] });
    }
    return { attributes: this.#attributes, passedOn: [...this.#passedOn.values()] };
  }

  /** Through the steps after `base`, of which the first `named` only say what it is. */
  #walk(base: Expression, named: number, start: Held): void {
    const seen = this.#seen.getOrInsertComputed(base, () => new Set());
    if (seen.has(start.mixedAt?.node)) return;
    seen.add(start.mixedAt?.node);
    const traversal = traversalFrom(base, named);
    const { steps } = traversal;
    let { layers, path } = start;
    let splats: Step[] = [];
    for (const [position, step] of steps.entries()) {
      const isName = step.name !== undefined;
      if (step.kind === "splat") {
        layers = layers.slice(1);
        splats.push(step);
      } else if (step.kind === "bracket" && splats.at(-1)?.isLegacy) splats = splats.slice(0, -1);
      else if (layers.length > 0) layers = layers.slice(1);
      else if (isName) {
        const name = step.name as string;
        const next = steps[position + 1];
        path = [...path, name];
        const isIndexedByZero = next?.kind !== "splat" && next?.index === 0;
        const isFollowedByName = next?.kind === "dot" && next.index === undefined;
        this.#attributes.push({
          path,
          name,
          traversal,
          position,
          isIndexedByZero,
          isFollowedByName,
          mixedAt: start.mixedAt,
        });
      }
    }
    this.#follow(traversal.node, { ...start, path, layers: [...splats.map((): Layer => "list"), ...layers] });
  }

  /** To whatever takes the value of the expression. */
  #follow(node: Expression, held: Held): void {
    const { parent } = node;
    const mixed = (others: readonly Expression[]): Held =>
      others.every((other) => other === node || isEmpty(other)) ? held : this.#mixed(node, held);
    if (!parent) return;
    const { kind } = parent;
    if (kind === "parentheses" || (kind === "template" && parent.lone === node)) this.#walk(parent, 0, held);
    else if (kind === "template") this.#intoDirective(node, held);
    else if (kind === "conditional" && node !== parent.condition)
      this.#walk(parent, 0, mixed([parent.whenTrue, parent.whenFalse]));
    else if (kind === "list") this.#walk(parent, 0, inside("list", mixed(parent.items)));
    else if (kind === "call") this.#intoCall(node, parent, held, mixed(parent.args));
    else if (kind === "for") this.#intoFor(node, parent, held);
    else if (kind === "entry") this.#intoEntry(node, parent, held);
  }

  #mixed(node: Expression, held: Held): Held {
    return held.path.length > 0 || held.mixedAt ? held : { ...held, mixedAt: { node, layers: held.layers } };
  }

  #passOn(node: Expression, { path, layers, mixedAt }: Held): void {
    const whole = mixedAt ?? { node, layers };
    if (path.length === 0) this.#passedOn.set(whole.node, whole);
  }

  #intoCall(node: Expression, call: CallNode, held: Held, mixed: Held): void {
    const name = call.name.text;
    const isFirst = call.args[0] === node;
    const element = { ...held, layers: held.layers.slice(1) };
    if (READS_NOTHING.test(name)) return;
    if (call.isExpanded) this.#passOn(node, held);
    else if (COMBINES.test(name) && (name !== "merge" || held.layers.length > 0)) this.#walk(call, 0, mixed);
    else if (isFirst && KEEPS_ELEMENTS.test(name)) this.#walk(call, 0, held);
    else if (isFirst && (name === "values" || name === "flatten") && held.layers.length > 0)
      this.#walk(call, 0, name === "values" ? inside("list", element) : flattened(held));
    else if (isFirst && (name === "one" || name === "element" || (name === "lookup" && held.layers.length > 0)))
      this.#walk(call, 0, element);
    else if (isFirst && name === "lookup" && literalText(call.args[1]) !== undefined) {
      // The key is no step that could be renamed, so the object has to keep the attribute.
      const key = literalText(call.args[1]) as string;
      const traversal = traversalFrom(call, 0);
      const { mixedAt } = this.#mixed(node, held);
      const read = { name: key, traversal, position: -1, isIndexedByZero: false, isFollowedByName: false, mixedAt };
      this.#attributes.push({ ...read, path: [...held.path, key] });
    } else this.#passOn(node, held);
  }

  #intoFor(node: Expression, loop: ForNode, held: Held): void {
    if (node === loop.value) this.#walk(loop, 0, inside(loop.key ? "map" : "list", held));
    if (node !== loop.collection) return;
    if (held.layers.length === 0 && held.path.length === 0) this.#passOn(node, held);
    const scope = [loop.key, loop.value, loop.condition].filter((each) => each !== undefined);
    for (const reference of referencesTo(loop.names.at(-1) as string, scope))
      this.#walk(reference, 1, { ...held, layers: held.layers.slice(1) });
  }

  /** `%{ for x in … }`. */
  #intoDirective(node: Expression, held: Held): void {
    const opener = node.file.text.slice(node.file.text.lastIndexOf("%{", node.start), node.start);
    const name = /^%\{~?\s*for\s+(?:[\w-]+\s*,\s*)?([\w-]+)\s+in\s*$/.exec(opener)?.[1];
    for (const reference of name ? referencesTo(name, [node.parent as Node]) : [])
      if (reference.start > node.end) this.#walk(reference, 1, { ...held, layers: held.layers.slice(1) });
  }

  #intoEntry(node: Expression, entry: EntryNode, held: Held): void {
    const body = entry.parent as ObjectNode;
    const local = declarationAt(entry);
    if (local?.kind === "local") {
      for (const reference of this.#analysis.references.inModule(this.#module, local.address))
        this.#walk(reference, 2, held);
    } else if (entry.name === "for_each" && iteratorOf(body) !== undefined) {
      for (const reference of referencesTo(iteratorOf(body) as string, body.entries))
        if (reference.steps[1]?.text === "value") this.#walk(reference, 2, { ...held, layers: held.layers.slice(1) });
    } else if (!onlyNames(entry)) this.#passOn(node, held);
  }
}

function inside(layer: Layer, held: Held): Held {
  return { ...held, layers: [layer, ...held.layers] };
}

function flattened(held: Held): Held {
  const firstMap = held.layers.indexOf("map");
  return { ...held, layers: ["list", ...(firstMap === -1 ? [] : held.layers.slice(firstMap))] };
}

/** The name by which a block with `for_each` reads its element. */
function iteratorOf(body: ObjectNode): string | undefined {
  const owner = body.parent?.kind === "list" ? body.parent.parent : body.parent;
  if (declarationAt(body) || (owner?.kind === "entry" && owner.name === "import")) return "each";
  if (owner?.kind !== "entry" || !entryNamed(body, "content")) return undefined;
  const iterator = entryNamed(body, "iterator");
  return iterator ? staticText(iterator.value) : (owner.labels[0]?.text ?? owner.name);
}

/** The entry points at objects, and reads nothing of them. */
function onlyNames(entry: EntryNode): boolean {
  if (ONLY_NAMES.test(entry.name ?? "") || entry.name === "replace_triggered_by") return true;
  const owner = entry.parent?.parent;
  return !declarationAround(entry) && owner?.kind === "entry" && ONLY_NAMES.test(owner.name ?? "");
}

/** A `for` that binds the same name again hides it. */
function referencesTo(name: string, scope: readonly Node[]): ReferenceNode[] {
  return scope.flatMap((top) =>
    descendantsOf(top)
      .filter((node) => node.kind === "reference")
      .filter((reference) => reference.root === name && !isRebound(reference, top)),
  );
}

function isRebound(reference: ReferenceNode, top: Node): boolean {
  for (let node: Node = reference; node !== top && node.parent; node = node.parent) {
    const parent: Node = node.parent;
    if (parent.kind === "for" && node !== parent.collection && parent.names.includes(reference.root)) return true;
  }
  return false;
}

function isEmpty(node: Expression): boolean {
  const inner = unwrap(node);
  if (inner.kind === "list") return inner.items.length === 0;
  return inner.kind === "null" || (inner.kind === "object" && inner.entries.length === 0);
}
