/** Works out an expression's possible values, following names to wherever they are given one. */

import { isDeepStrictEqual } from "node:util";
import { memoize, memoizeRecursion } from "../../support/memoize.ts";
import type {
  EntryNode,
  Expression,
  ListNode,
  Name,
  ObjectNode,
  ReferenceNode,
  TemplateNode,
} from "../../syntax/nodes.ts";
import type { SourceFile } from "../../syntax/source-file.ts";
import { entryNamed, literalText, loneInterpolation, unwrap } from "../../syntax/tree.ts";
import { type Declaration, declarationAround } from "../../workspace/declarations.ts";
import type { Module } from "../../workspace/module.ts";
import type { Facts } from "../facts.ts";
import { constantText, isCountAttribute, isFlag, legacyBoolean } from "../legacy/legacy-types.ts";
import { isSplicing, splicedItems } from "../legacy/splicing.ts";
import { isInstanceStep, type Resolution } from "../names/references.ts";
import type { Field } from "../schema/field.ts";
import { asAnyFlag } from "./any-caller.ts";
import { evaluateCall } from "./evaluate-call.ts";
import { evaluateBinary, evaluateConditional, evaluateUnary } from "./evaluate-operation.ts";
import { valueEntryOf } from "./flow.ts";
import * as values from "./value.ts";
import { isOnly, member, SEQUENCE, Trait, Type, UNKNOWN, union, type Value } from "./value.ts";

/** What tells the code as it is from the code as it will be. */
export interface Stage {
  /** The type that a variable converts its inputs to. */
  typeOf(variable: Declaration): Field;
  /** The value of an expression once the migration has respelled it. */
  respell(node: Expression, value: Value): Value;
  /** Widens the values that a variable is given in sight. */
  forAnyCaller?(variable: Declaration, value: Value): Value;
  /** The variable is a bool already, and code that is still 0.11 means "1" and "0" by it. */
  isMigratedFlag?(variable: Declaration): boolean;
  /** The data source has become an expression, whose result is as sensitive as what goes into it. */
  isExpression?(declaration: Declaration): boolean;
  /** Stands in for a variable's inputs, so that none of its callers has to be read. */
  declaredValueOf?(variable: Declaration): Value;
}

const MAX_ROUNDS = 3;
const COMPUTED_NUMBER: Value = values.makeValue(Type.number, Trait.computed);
const NON_EMPTY_STRING: Value = values.makeValue(Type.string, Trait.computed);
const WRITTEN_ELSEWHERE: Value = values.withTraits(UNKNOWN, Trait.callersText);
const UNSET: Value = values.makeValue(0, Trait.unset | Trait.empty | Trait.otherKeys);

export class Evaluator {
  readonly #facts: Facts;
  readonly #stage: Stage;

  constructor(facts: Facts, stage: Stage) {
    this.#facts = facts;
    this.#stage = stage;
  }

  readonly of: (node: Expression) => Value = (node) => {
    // What a name leads to is remembered already. A data source is the exception, and can lead back to its reader.
    const isLeaf = node.kind === "reference" ? node.root !== "data" : node.kind === "number" || node.kind === "bool";
    if (isLeaf) return this.#respelled(node);
    if (node.kind !== "template") return this.#remembered(node);
    const lone = loneInterpolation(node);
    if (lone) return this.of(lone);
    if (this.#stage.declaredValueOf) return values.ANY_STRING;
    const text = literalText(node);
    return text === undefined ? this.#remembered(node) : this.#literal(node, Type.string, text);
  };

  /** What a file that git ignores says must not reach a message or another file. */
  #literal({ file }: Expression, type: number, text: string): Value {
    const value = values.scalar(type, [text]);
    const isSecret = this.#isPrivate(file) && !/^(?:[01]|true|false|)$/.test(text);
    return isSecret ? values.makeValue(type, value.traits | Trait.computed | Trait.empty) : value;
  }

  readonly #isPrivate: (file: SourceFile) => boolean = memoize((file) =>
    this.#facts.workspace.repository.isPrivate(file.path),
  );

  /** One call of a module may be fed the output of another, so a variable's value can rest on itself. */
  readonly #remembered: (subject: Expression | Declaration) => Value = memoizeRecursion(
    (subject) => ("address" in subject ? this.#valueOfVariable(subject) : this.#respelled(subject)),
    values.NOTHING,
    refineValue,
  );

  #respelled(node: Expression): Value {
    return this.#stage.respell(node, this.unspelled(node));
  }

  /** A local's or an output's. It may be only a name, and chains of those can be long, or lead back to their start. */
  #namedValue(entry: EntryNode): Value {
    const node = unwrap(entry.value);
    return node.kind === "reference" && entry.labels.length === 0 ? this.#remembered(node) : this.#valueOfEntry(entry);
  }

  /** All that a variable is given, before it is converted to the variable's type. */
  inputsOf(variable: Declaration): Value {
    const given = this.#facts.flow.inputsOf(variable).map((entry) => this.#valueOfEntry(entry));
    return given.length > 0 ? union(given) : UNSET;
  }

  /** The same for a map, which 0.11 let a caller put in brackets. */
  unbracketedInputsOf(variable: Declaration): Value {
    const given = this.#facts.flow.inputsOf(variable).map((entry) => this.#valueOfEntry(entry));
    return given.length > 0 ? union(given.map((value) => (value.types === Type.list ? value.element : value))) : UNSET;
  }

  /** The expression's value with its operands respelled, and not itself. */
  unspelled(node: Expression): Value {
    const value = this.#evaluate(node);
    if (!isFlag(node)) return value;
    return values.scalar(
      Type.bool,
      value.texts.map((text) => String(Number(legacyBoolean(text)))),
      Trait.flag | Trait.mayHoldFlags,
    );
  }

  outputOf(module: Module, name: string): Value {
    const output = module.find(`output.${name}`);
    const entry = output && valueEntryOf(output, module);
    if (!entry) return UNKNOWN;
    const sensitive = entryNamed(output.body, "sensitive");
    const isSensitive = sensitive && legacyBoolean(constantText(sensitive.value) ?? "");
    return values.withTraits(this.#namedValue(entry), isSensitive ? Trait.sensitive : 0);
  }

  #valueOfVariable(variable: Declaration): Value {
    const type = this.#stage.typeOf(variable);
    const isMap = this.#facts.variables.statedTypeOf(variable).type === "map";
    const given = values.convert(isMap ? this.unbracketedInputsOf(variable) : this.inputsOf(variable), type);
    const value = this.#stage.forAnyCaller?.(variable, given) ?? values.withTraits(given, Trait.outside);
    // Code that is still 0.11 may compare a variable that is already a bool with either spelling.
    return type.type === "bool" && variable.file.reading === "0.12" ? values.withTraits(value, Trait.flag) : value;
  }

  /** `key "a" "b" { }` nests its value under each label. */
  #valueOfEntry({ labels, value }: EntryNode): Value {
    if (labels.length === 0) return this.of(value);
    return labels.reduceRight((inner, label) => values.mapOf(inner, new Map([[label.text, inner]]), 0), this.of(value));
  }

  #evaluate(node: Expression): Value {
    switch (node.kind) {
      case "number":
        return this.#literal(node, Type.number, constantText(node) as string);
      case "bool":
        return values.scalar(Type.bool, [String(node.value)]);
      case "word":
        return this.#literal(node, Type.string, node.text);
      case "null":
        return values.NOTHING;
      case "template":
        return this.#template(node);
      case "parentheses":
        return this.of(node.inner);
      case "list":
        return this.#list(node);
      case "object":
        return this.#object(node);
      case "reference":
        return this.#reference(node);
      case "index":
        return values.memberAt(this.of(node.target), this.of(node.key));
      case "attribute":
        return node.name === "*" ? this.of(node.target) : descend(this.of(node.target), [{ ...node, text: node.name }]);
      case "call":
        return evaluateCall(node, node.args.map(this.of));
      case "unary":
        return evaluateUnary(node, this.of(node.operand));
      case "binary":
        return evaluateBinary(node, this.of(node.left), this.of(node.right));
      case "conditional":
        return evaluateConditional(node, this.of(node.condition), this.of(node.whenTrue), this.of(node.whenFalse));
      case "for":
        return node.key ? values.mapOf(this.of(node.value)) : values.listOf(this.of(node.value));
    }
  }

  #template(node: TemplateNode): Value {
    const text = literalText(node);
    if (text !== undefined) return this.#literal(node, Type.string, text);
    const lone = loneInterpolation(node);
    if (lone) return this.of(lone);
    const parts = node.parts.map((part) => {
      if (part.kind === "text") return this.#literal(node, Type.string, part.value);
      return part.kind === "interpolation" && part.expression ? this.of(part.expression) : values.ANY_STRING;
    });
    if (parts.length === 1) return values.withTypes(parts[0] as Value, Type.string);
    const mayBeEmpty = parts.every((part) => values.has(part, Trait.empty));
    return values.withTraits(
      values.combine(Type.string, parts, (texts) => texts.join("")),
      mayBeEmpty ? Trait.empty : 0,
    );
  }

  #list(node: ListNode): Value {
    const isSpliced = isSplicing(node);
    const items = (isSpliced ? splicedItems(node) : node.items).map(this.of);
    const isOpened = (item: Value): boolean => isSpliced && (item.types & (SEQUENCE | Type.unknown)) !== 0;
    const mayBeEmpty = items.every((item) => isOpened(item) && values.has(item, Trait.empty));
    const elements = items.map((item) =>
      isOpened(item) ? (item.types & Type.unknown ? UNKNOWN : item.element) : item,
    );
    return values.listOf(union(elements), mayBeEmpty ? Trait.empty : 0);
  }

  #object(node: ObjectNode): Value {
    const fields = new Map<string, Value>();
    const hasKeys = !this.#isPrivate(node.file);
    const all = node.entries.map((entry) => {
      const value = this.#valueOfEntry(entry);
      if (entry.name !== undefined && hasKeys) fields.set(entry.name, union([fields.get(entry.name), value]));
      return value;
    });
    const hasOtherKeys = node.entries.some(({ name }) => name === undefined || !hasKeys);
    return values.mapOf(union(all), fields, hasOtherKeys ? Trait.otherKeys : all.length === 0 ? Trait.empty : 0);
  }

  #reference(node: ReferenceNode): Value {
    const { root } = node;
    if (root === "count" || (node.isLegacy && isCountAttribute(node))) return COMPUTED_NUMBER;
    if (root === "path" || root === "terraform") return NON_EMPTY_STRING;
    const resolutions = this.#facts.references.resolveAll(node);
    if (resolutions.length === 1) return this.#resolved(node, resolutions[0] as Resolution);
    return resolutions.length > 0 ? union(resolutions.map((resolution) => this.#resolved(node, resolution))) : UNKNOWN;
  }

  #resolved(node: ReferenceNode, resolution: Resolution): Value {
    const { module, declaration, rest } = resolution;
    if (declaration.kind === "variable") {
      const value = descend(this.#stage.declaredValueOf?.(declaration) ?? this.#remembered(declaration), rest);
      return node.isLegacy && this.#stage.isMigratedFlag?.(declaration) ? asMigratedFlag(value) : value;
    }
    if (declaration.kind === "local")
      return descend(this.#namedValue(valueEntryOf(declaration, module) as EntryNode), rest);
    if (declaration.kind === "module") {
      const child = this.#facts.workspace.childOf({ caller: module, declaration });
      if (!child) return WRITTEN_ELSEWHERE;
      return rest[0] ? descend(this.outputOf(child, rest[0].text), rest.slice(1)) : UNKNOWN;
    }

    const instance = rest[0];
    const attributes = isInstanceStep(instance) ? rest.slice(1) : rest;
    const one = this.#attribute(resolution, attributes);
    if (instance?.text === "*") return values.listOf(one);
    const isWhole = rest.length === 0 && declarationAround(node) !== declaration;
    if (isWhole && module.argument(declaration, "for_each")) return values.mapOf(one);
    return isWhole && module.argument(declaration, "count") ? values.listOf(one) : one;
  }

  #attribute(resolution: Resolution, attributes: readonly Name[]): Value {
    const { declaration } = resolution;
    if (declaration.type === "terraform_remote_state") {
      const { remoteStates } = this.#facts;
      const [output, ...inner] = remoteStates.outputSteps(resolution, attributes);
      return output ? descend(remoteStates.valueOf(resolution, output.text, this), inner) : UNKNOWN;
    }
    if (
      declaration.body &&
      this.#stage.isExpression?.(declaration) &&
      values.has(this.of(declaration.body), Trait.sensitive)
    )
      return values.withTraits(values.ANY_STRING, Trait.sensitive);
    // 0.11 made "1" of a "true" that the program answers, where it read the result whole.
    if (declaration.type === "external" && attributes.length === 1 && attributes[0]?.text === "result")
      return values.mapOf(values.withTraits(values.ANY_STRING, Trait.callersText), undefined, UNKNOWN.traits);
    const schema = this.#facts.slots.schemaOf(declaration);
    if (schema) return descend(values.valueOfField(schema), attributes);
    return attributes.length === 1 ? values.unknownAttribute((attributes[0] as Name).text) : UNKNOWN;
  }
}

/** Texts can grow with each round, as a name does that gains a suffix in each call. */
function refineValue(guess: Value, value: Value, round: number): Value | undefined {
  if (round > MAX_ROUNDS || (value.types !== 0 && isDeepStrictEqual(guess, value))) return undefined;
  if (value.types === 0) return UNKNOWN;
  return round < MAX_ROUNDS ? value : values.withOtherTexts(value);
}

function asMigratedFlag({ types, traits, texts }: Value): Value {
  return asAnyFlag(
    values.makeValue(
      types,
      traits,
      texts.map((text) => String(Number(legacyBoolean(text)))),
    ),
  );
}

function descend(start: Value, steps: readonly Name[]): Value {
  let value = start;
  for (let index = 0; index < steps.length; index++) {
    const step = steps[index] as Name;
    // 0.11 read all the steps after a map of strings as one key.
    if (isOnly(value, values.SCALAR)) return value;
    if (value.types & SEQUENCE && !/^\d+$/.test(step.text)) {
      return values.listOf(descend(member(value), steps.slice(step.text === "*" ? index + 1 : index)));
    }
    value = member(value, value.types & SEQUENCE ? undefined : step.text);
  }
  return value;
}
