/** Derives from the schemas a small piece of code that needs a rule. */

import { type Field, fieldAt, fieldsOf } from "../../src/analysis/schema/field.ts";
import { schemaAt } from "../../src/analysis/schema/majors.ts";
import { subjectOf } from "../../transforms/providers/subject.ts";
import type { DatedRule } from "../../transforms/providers/tables/index.ts";
import { exampleBlock } from "../schemas/example.ts";
import { spelledBefore } from "./claims.ts";
import { hintFor } from "./hints.ts";

/** `validate` takes a variable as unknown, which passes every check of a value. */
export const VARIABLES: string = ["string", "number", "bool", "any"]
  .map((type) => `variable "${type}" {\n  type = ${type}\n}\n`)
  .join("\n");

export class Example {
  readonly rule: DatedRule;
  readonly name: string;
  /** Optional paths that the provider has turned out to insist on. */
  readonly extras = new Set<string>();
  /** Whether the rule's own path is left out. */
  isLeftOut: boolean;
  readonly #provider: string;
  readonly #at: string;

  /** `earlier` are the rules of the same major that come before it. */
  constructor(provider: string, rule: DatedRule, earlier: readonly DatedRule[], name: string) {
    this.#provider = provider;
    this.rule = rule;
    this.name = name;
    this.isLeftOut =
      rule.shows === "required" || /^(?:changed default|no longer computed|changed value)$/.test(rule.kind);
    this.#at = rule.shows === "nothing" ? rule.at : spelledBefore(rule.at, earlier);
  }

  get schema(): Field | undefined {
    const { kind, type } = subjectOf(this.#at);
    return schemaAt(this.#provider, this.rule.major - 1, kind, type);
  }

  /** The code, for the major before the rule's. */
  get text(): string {
    const { rule, name, schema } = this;
    const { kind, type, path } = subjectOf(this.#at);
    if (!schema) return "";
    const own = path.join(".");
    const { set = {}, read = "self" } = hintFor(rule.at);
    const wanted = [this.isLeftOut ? path.slice(0, -1).join(".") : own, ...this.extras, ...Object.keys(set)];
    const isOnPath = (each: string): boolean => wanted.some((one) => `${one}.`.startsWith(`${each}.`));
    const { sample } = rule;
    const parent = typeof sample === "object" && sample ? sample : undefined;
    const block = exampleBlock(kind, kind === "provider" ? this.#provider : type, name, schema, {
      wants: (each) => (each !== "id" || own === "id") && (isOnPath(each) || this.#becomesRequired(each)),
      // A schema that stands in for an unloadable release has the next major's required arguments.
      omits: (each) => this.isLeftOut && rule.isEvident === true && each === own,
      prefersBlock: (each) => each !== own || (rule.shows !== "retyped" && rule.kind !== "objects to blocks"),
      valueOf(each, field) {
        if (typeof set[each] === "string") return set[each];
        if (each !== own || sample === undefined) return unknownFor(field);
        if (parent) return `${parent.type}.${name}.${parent.attribute}`;
        return field.element ? `[${JSON.stringify(sample)}]` : JSON.stringify(sample);
      },
    });
    if (kind === "provider") return block.replace("{", `{\n  alias = "${name}"`);
    const field = path.length > 0 ? fieldAt(schema, path) : undefined;
    const isRead = field && (rule.read !== undefined || field.isReadOnly);
    const address = `${kind === "data" ? "data." : ""}${type}.${name}`;
    const locals = isRead ? [`locals {\n  ${name} = ${read.replace("self", readOf(address, schema, path))}\n}\n`] : [];
    return [block, ...locals, ...(parent ? [this.#plainResource(parent.type)] : [])].join("\n");
  }

  /** So that the example needs no review for anything but its own rule. */
  #becomesRequired(path: string): boolean {
    const { at, to, major } = this.rule;
    const { kind, type, path: own } = subjectOf(at);
    const isOwn = path === own.join(".") || `${to}.`.startsWith(`${path}.`);
    return !isOwn && fieldAt(schemaAt(this.#provider, major, kind, type), path.split("."))?.isRequired === true;
  }

  #plainResource(type: string): string {
    const [before, after] = [1, 0].map((back) => schemaAt(this.#provider, this.rule.major - back, "resource", type));
    return exampleBlock("resource", type, this.name, before as Field, {
      wants: (path) => fieldAt(after, path.split("."))?.isRequired === true,
      valueOf: (_, field) => unknownFor(field),
    });
  }
}

function unknownFor(field: Field): string {
  if (field.fields) return `{ ${[...field.fields].map(([name, each]) => `${name} = ${unknownFor(each)}`).join(", ")} }`;
  if (!field.element) return `var.${field.type}`;
  return field.type === "map" ? `{ key = ${unknownFor(field.element)} }` : `[${unknownFor(field.element)}]`;
}

function readOf(holder: string, parent: Field, [name = "", ...rest]: readonly string[]): string {
  const field = fieldsOf(parent)?.get(name) as Field;
  const read = `${holder}.${name}`;
  if (rest.length === 0) return read;
  return readOf(field.type === "set" ? `tolist(${read})[0]` : field.element ? `${read}[0]` : read, field, rest);
}
