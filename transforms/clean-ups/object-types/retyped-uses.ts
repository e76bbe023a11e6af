/** Follows a variable that is to get a new type, to find a place that could tell the new type from the old. */

import {
  type Analysis,
  type Declaration,
  declarationAt,
  descendantsOf,
  type EntryNode,
  type Expression,
  entryNamed,
  type Field,
  literalText,
  type Name,
  type Node,
  type ObjectNode,
  outermost,
  readType,
  writeType,
} from "../../../src/edit/index.ts";

/** These give the same for a map as for an object, and for a list as for a tuple. */
const BLIND_FUNCTIONS = /^(?:length|keys|jsonencode|yamlencode|join|contains|index|sort|compact|formatlist|can)$/;

export class RetypedUses {
  /** The first place where the type shows, or where an object is used as a table with other keys. */
  observer: Node | undefined;
  /** Some code reads an attribute by its name, so the value is a record. */
  isReadByName = false;
  readonly #analysis: Analysis;
  readonly #unchanged = new Set<Field>();
  readonly #followed = new Set<Declaration>();

  constructor(variable: Declaration, declared: Field, type: Field, analysis: Analysis) {
    this.#analysis = analysis;
    for (let part: Field | undefined = declared; part; part = part.element) this.#unchanged.add(part);
    this.#followReaders(variable, type);
  }

  #followReaders(declaration: Declaration, type: Field): void {
    if (this.#followed.has(declaration)) return;
    this.#followed.add(declaration);
    for (const { reference, steps } of this.#analysis.flow.readersOf(declaration)) {
      if (reference.steps[steps - 1]?.text !== declaration.name) this.observer ??= reference;
      else this.#followSteps(reference, reference.steps.slice(steps), type);
    }
  }

  #followSteps(node: Expression, steps: readonly Name[], start: Field): void {
    const type = steps.reduce<Field | undefined>((outer, { text }) => outer && this.#member(node, outer, text), start);
    this.#follow(node, type);
  }

  #member(at: Node, type: Field, key: string | undefined): Field | undefined {
    if (!type.fields) return type.element;
    const field = type.fields.get(key ?? "");
    if (field) this.isReadByName = true;
    else this.observer ??= at;
    return field;
  }

  #follow(expression: Expression, type: Field | undefined): void {
    if (!type || !(type.element || type.fields) || this.#unchanged.has(type)) return;
    const node = outermost(expression);
    const { parent } = node;
    if (parent?.kind === "index" || parent?.kind === "attribute") {
      this.#follow(parent, this.#member(parent, type, parent.kind === "index" ? literalText(parent.key) : parent.name));
    } else if (parent?.kind === "call" && /^(?:lookup|element)$/.test(parent.name.text) && parent.args[0] === node) {
      this.#follow(parent, this.#member(parent, type, literalText(parent.args[1])));
    } else if (parent?.kind === "for" && parent.collection === node) {
      this.#followLoop(parent, parent.names.slice(-1), type);
    } else if (parent?.kind === "entry") this.#followEntry(parent, type);
    else if (parent?.kind !== "call" || !BLIND_FUNCTIONS.test(parent.name.text)) this.observer ??= node;
  }

  /** `item` is the name by which the scope reads each element. */
  #followLoop(scope: Node, item: readonly string[], type: Field): void {
    const { element } = type;
    if (!element) this.observer ??= scope;
    for (const node of element ? descendantsOf(scope) : []) {
      if (node.kind !== "reference" || node.root !== item[0]) continue;
      if (item.every((name, index) => node.steps[index]?.text === name))
        this.#followSteps(node, node.steps.slice(item.length), element as Field);
      else if (node.stepCount < item.length) this.observer ??= node;
    }
  }

  #followEntry(entry: EntryNode, type: Field): void {
    const { flow, slots, variables } = this.#analysis;
    const body = entry.parent as ObjectNode;
    const dynamic = body.parent?.kind === "entry" && body.parent.name === "dynamic" ? body.parent : undefined;
    const destination = flow.destinationOf(entry);
    if (entry.name === "for_each" && (dynamic || declarationAt(body))) {
      const iterator = entryNamed(body, "iterator")?.value;
      const name = dynamic && (iterator ? iterator.file.slice(iterator) : dynamic.labels[0]?.text);
      this.#followLoop(body, [name ?? "each", "value"], type);
    } else if (destination?.kind === "variable") {
      const isFixed = (variable: Declaration): boolean =>
        /^(?:\w+\()*(?:string|number|bool)\)*$/.test(writeType(readType(variables.typeEntryOf(variable)?.value)));
      if (destination.variables.length === 0 || !destination.variables.every(isFixed)) this.observer ??= entry;
    } else if (destination) {
      // A plan shows a root output whose type changes.
      if (destination.kind === "output" && flow.isInRoot(destination.declaration)) this.observer ??= entry;
      this.#followReaders(destination.declaration, type);
    } else if ((slots.of(entry).field?.type ?? "any") === "any") this.observer ??= entry;
  }
}
