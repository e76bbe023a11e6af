/** Generates outputs of Terraform 0.11, with the variables, locals and child modules that they use. */

import { declaredType, GRAMMAR, type Kind, PRINTED_VALUES, PUBLISHED_BODIES, valueForms } from "./grammar.ts";
import type { Declaration } from "./program.ts";
import type { Random } from "./random.ts";

const OUTPUT_KINDS: readonly Kind[] = [
  ...Array<Kind>(7).fill("string"),
  ...Array<Kind>(4).fill("bool"),
  ...Array<Kind>(3).fill("int"),
  ...(["float", "list", "list", "anyList", "map", "listOfLists", "listOfMaps", "mapOfLists"] as const),
];
const DEPTHS = [1, 1, 1, 2, 2, 2, 3];
const PUBLISHED_DEPTHS = [0, 1, 1, 1, 2];
// If outputs shared much, every variable would be used in every way, and one review would excuse them all.
const OUTPUTS_SHARING_DECLARATIONS = 3;
const VARIABLE_FILES = [["terraform.tfvars"], ["terraform.tfvars"], ["terraform.tfvars", "more.auto.tfvars"]];
const HOLE = /#([a-zA-Z]*)(\[)?/g;

interface Scope {
  /** Collects the declarations that the expression refers to. */
  readonly uses: Declaration[];
  /** Set inside a published module, where every name is one of its variables. */
  readonly variables?: Map<string, Kind>;
  /** Set inside a child module, where the only name is its variable. */
  readonly input?: { readonly kind: Kind; isUsed: boolean };
}

interface Named {
  readonly kind: Kind;
  readonly reference: string;
  readonly declaration: Declaration;
}

export function generateOutputs(random: Random, count: number): Declaration[] {
  const generator = new Generator(random);
  return Array.from({ length: count }, (_, index) => generator.output(index));
}

/** A module with one output, `out`. Callers set its variable `in`, and any others keep their defaults. */
export interface PublishedModule {
  readonly text: string;
  readonly kind: Kind;
  readonly hasDefault: boolean;
}

export function generatePublished(random: Random): PublishedModule {
  return new Generator(random).published();
}

class Generator {
  readonly random: Random;
  #declarations = 0;
  #recent: Named[] = [];

  constructor(random: Random) {
    this.random = random;
  }

  output(index: number): Declaration {
    if (index % OUTPUTS_SHARING_DECLARATIONS === 0) this.#recent = [];
    const name = `o${index}`;
    const kind = this.random.pick(OUTPUT_KINDS);
    const scope: Scope = { uses: [] };
    const isPrinted = declaredType(kind) === "string" && this.random.chance(0.5);
    const form = this.random.pick(isPrinted ? PRINTED_VALUES : valueForms(kind));
    const value = this.#fill(form, kind, this.random.pick(DEPTHS), scope);
    return { name, texts: { "outputs.tf": block(`output "${name}"`, { value }) }, uses: scope.uses };
  }

  published(): PublishedModule {
    const variables = new Map<string, Kind>();
    const scope: Scope = { uses: [], variables };
    const kind = this.random.pick(OUTPUT_KINDS);
    const isPrinted = declaredType(kind) === "string" && this.random.chance(0.5);
    const form = this.random.pick(isPrinted ? PRINTED_VALUES : valueForms(kind));
    const body = this.random.chance(0.35) ? this.random.pick(PUBLISHED_BODIES) : block('output "out"', { value: form });
    const filled = this.#fill(body, kind, this.random.pick(PUBLISHED_DEPTHS), scope);
    if (variables.size === 0) return this.published();

    const [input, inputKind] = this.random.pick([...variables]);
    const hasDefault = this.random.chance(0.75);
    const declared = [...variables].map(([name, each]) =>
      this.#variableBlock(name, each, name !== input || hasDefault),
    );
    const text = [...declared, filled].join("\n\n").replaceAll(new RegExp(`\\b${input}\\b`, "g"), "in");
    return { text, kind: inputKind, hasDefault };
  }

  #expression(kind: Kind, depth: number, scope: Scope): string {
    const { forms, literals } = GRAMMAR[kind];
    if (depth <= 0 || forms.length === 0) return this.#reference(kind, 0, scope, 0.6) ?? this.random.pick(literals);
    const usable = scope.input ? forms.filter((form) => !/#\w+\[/.test(form)) : forms;
    return this.#reference(kind, depth, scope, 0.12) ?? this.#fill(this.random.pick(usable), kind, depth - 1, scope);
  }

  /** A bare `#` is a hole for `kind`. */
  #fill(form: string, kind: Kind, depth: number, scope: Scope): string {
    return form.replace(HOLE, (hole: string, named: string, bracket: string | undefined, at: number) => {
      const wanted = (named || kind) as Kind;
      // 0.11 can index nothing but a name.
      if (bracket) return `${this.#declare(wanted, depth, scope)}[`;
      const text = this.#expression(wanted, named && this.random.chance(0.3) ? depth - 1 : depth, scope);
      const isWhole = /(?:^|[({[]|, )$/.test(form.slice(0, at)) && /^(?:$|[,)}\]])/.test(form.slice(at + hole.length));
      return isWhole || !this.#needsParentheses(text, form.slice(0, at)) ? text : `(${text})`;
    });
  }

  #needsParentheses(operand: string, before: string): boolean {
    const outline = withoutNestedParts(operand);
    if (/[!-]$/.test(before) || /[?=<>&|]/.test(outline)) return outline.includes(" ");
    // Bare arithmetic is well typed wherever a number is, and tests precedence.
    return outline.includes(" ") && this.random.chance(0.6);
  }

  #reference(kind: Kind, depth: number, scope: Scope, probability: number): string | undefined {
    if (scope.input?.kind === kind && depth <= 0) {
      scope.input.isUsed = true;
      return "var.in";
    }
    const canBeNamed = !scope.input && GRAMMAR[kind].constants.length > 0;
    return canBeNamed && this.random.chance(probability) ? this.#declare(kind, depth, scope) : undefined;
  }

  #declare(kind: Kind, depth: number, scope: Scope): string {
    if (scope.variables) {
      scope.variables.set(`x_${kind}`, kind);
      return `var.x_${kind}`;
    }
    const known = this.#recent.filter((named) => named.kind === kind);
    const named = known.length > 0 && this.random.chance(0.4) ? this.random.pick(known) : this.#create(kind, depth);
    this.#recent.push(named);
    scope.uses.push(named.declaration);
    return named.reference;
  }

  #create(kind: Kind, depth: number): Named {
    if (depth <= 0 && this.random.chance(0.8)) return this.#variable(kind);
    return this.random.chance(0.6) ? this.#local(kind, depth) : this.#module(kind, depth);
  }

  #variable(kind: Kind): Named {
    const name = `v${this.#declarations++}`;
    const isSet = this.random.chance(0.3);
    const texts: Record<string, string> = {
      "variables.tf": this.#variableBlock(name, kind, !isSet || this.random.chance(0.6)),
    };
    for (const file of isSet ? this.random.pick(VARIABLE_FILES) : []) texts[file] = `${name} = ${this.#constant(kind)}`;
    return { kind, reference: `var.${name}`, declaration: { name, texts, uses: [] } };
  }

  #variableBlock(name: string, kind: Kind, hasDefault: boolean): string {
    const type = declaredType(kind);
    const hasType = (type !== "string" && !hasDefault) || this.random.chance(0.4);
    return block(`variable "${name}"`, {
      ...(hasType && { type: `"${type}"` }),
      ...(hasDefault && { default: this.#constant(kind) }),
    });
  }

  #local(kind: Kind, depth: number): Named {
    const name = `l${this.#declarations++}`;
    const scope: Scope = { uses: [] };
    const texts = { "main.tf": block("locals", { [name]: this.#value(kind, depth, scope) }) };
    return { kind, reference: `local.${name}`, declaration: { name, texts, uses: scope.uses } };
  }

  /** A child module with one input and one output, and sometimes a second caller. */
  #module(kind: Kind, depth: number): Named {
    const name = `m${this.#declarations++}`;
    const scope: Scope = { uses: [] };
    const [inputKind, value] = this.#childOutput(kind, depth);
    const labels = this.random.chance(0.3) ? [name, `${name}-other`] : [name];
    const calls = labels.map((label) =>
      block(`module "${label}"`, { source: `"./${name}"`, in: this.#value(inputKind, 0, scope) }),
    );
    const child = [this.#variableBlock("in", inputKind, this.random.chance(0.5)), block('output "out"', { value })];
    const texts = { "main.tf": calls.join("\n\n"), [`${name}/main.tf`]: child.join("\n\n") };
    return { kind, reference: `module.${name}.out`, declaration: { name, texts, uses: scope.uses } };
  }

  #childOutput(kind: Kind, depth: number): [inputKind: Kind, value: string] {
    for (;;) {
      const input = { kind: this.random.pick<Kind>([kind, "flag", "digits", "list"]), isUsed: false };
      const value = this.#fill(this.random.pick(valueForms(kind)), kind, Math.min(depth, 1), { uses: [], input });
      if (input.isUsed) return [input.kind, value];
    }
  }

  #value(kind: Kind, depth: number, scope: Scope): string {
    if (depth <= 0 && this.random.chance(0.6)) return this.#constant(kind);
    return this.#fill(this.random.pick(valueForms(kind)), kind, depth, scope);
  }

  #constant(kind: Kind): string {
    return this.random.pick(GRAMMAR[kind].constants);
  }
}

function block(header: string, values: Readonly<Record<string, string>>): string {
  const lines = Object.entries(values).map(
    ([name, value]) => `  ${name} = ${value.startsWith("<<") ? value : value.replaceAll("\n", "\n  ")}\n`,
  );
  return lines.length > 0 ? `${header} {\n${lines.join("")}}` : `${header} {}`;
}

/** Drops whatever is inside brackets, and plain strings, which leaves the outermost operators. */
function withoutNestedParts(expression: string): string {
  const shorter = expression.replace(/\([^(){}[\]]*\)|\{[^(){}[\]]*\}|\[[^(){}[\]]*\]/, "");
  return shorter === expression ? expression.replace(/"(?:[^"\\]|\\.)*"/g, "_") : withoutNestedParts(shorter);
}
