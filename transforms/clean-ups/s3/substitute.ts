/** Says the same value in other terms: for another instance's names, or from the root that calls its module. */

import {
  code,
  descendantsOf,
  type Expression,
  escapeQuoted,
  type Fragment,
  joinCode,
  type Module,
  type ModuleCall,
  type Node,
  Precedence,
  precedenceOf,
  type ReferenceNode,
} from "../../../src/edit/index.ts";
import { expression, parseExpression } from "../../providers/draft/expression.ts";
import { literal, type Value, written } from "../../providers/draft/value.ts";
import { fold } from "./fold.ts";

export function referencesIn({ code: { pieces } }: Value): ReferenceNode[] {
  return pieces
    .flatMap((piece) => (typeof piece === "object" && "kind" in piece.span ? descendantsOf(piece.span as Node) : []))
    .filter((node) => node.kind === "reference");
}

/** Puts other values for the first two steps of some references, and works out what is then constant. */
function substituted(value: Value, valueFor: (reference: ReferenceNode) => Value | undefined): Value {
  const holes: Record<string, Value> = {};
  const holeFor = (reference: ReferenceNode): string => {
    const name = `hole_${Object.keys(holes).length}`;
    const other = valueFor(reference);
    holes[name] = other ?? written(reference);
    return other ? [name, ...reference.steps.slice(2).map(({ text }) => text)].join(".") : name;
  };
  const texts = value.code.pieces.map((piece) => {
    if (typeof piece === "string") return piece;
    const { file, start, end } = piece.span;
    let [text, position] = ["", start];
    for (const reference of referencesIn({ ...value, code: { pieces: [piece] } }).sort((a, b) => a.start - b.start)) {
      text += file.text.slice(position, reference.start) + holeFor(reference);
      position = reference.end;
    }
    text += file.text.slice(position, end);
    return "kind" in piece.span && precedenceOf(piece.span as Expression) < piece.precedence ? `(${text})` : text;
  });
  const whole = texts.join("");
  const inlined = whole.replace(/\$\{(hole_\d+)\}/g, (interpolation, name) => {
    const constant = holes[name]?.constant;
    return typeof constant === "string" && !whole.includes("<<") ? escapeQuoted(constant, true) : interpolation;
  });
  const known = fold(parseExpression(inlined), holes);
  return known === undefined || (known !== null && typeof known === "object")
    ? expression(inlined, holes)
    : literal(known);
}

/** Other text for the names that say which instance it is, such as `each.value`. */
export function respelled(value: Value, names: Readonly<Record<string, string>>): Value {
  const otherFor = ({ root, steps }: ReferenceNode): string | undefined => names[`${root}.${steps[1]?.text}`];
  if (!referencesIn(value).some(otherFor)) return value;
  return substituted(value, (reference) =>
    otherFor(reference) ? expression(otherFor(reference) as string) : undefined,
  );
}

/** The value in the terms of the path's first caller. Absent where it reads something that only its module can. */
export function inRoot(value: Value, module: Module, path: readonly ModuleCall[], depth = 0): Value | undefined {
  const call = path.at(-1);
  if (!call || (value.node && referencesIn(value).length === 0)) return value;
  let isKnown = depth < MAX_LOCALS;
  const lifted = substituted(value, ({ root, steps }) => {
    const named = module.find(`${root}.${steps[1]?.text}`);
    // What is not declared is `each`, `count`, `terraform`, or a `for`'s own name.
    if (!isKnown || (!named && root !== "path" && root !== "data")) return undefined;
    const given = named?.kind === "variable" ? call.caller.argument(call.declaration, named.name) : undefined;
    const own =
      named?.kind === "variable"
        ? module.argument(named, "default")
        : named?.kind === "local"
          ? named.entry
          : undefined;
    const other = given
      ? inRoot(written(given.value), call.caller, path.slice(0, -1), depth)
      : own && inRoot(written(own.value), module, path, depth + 1);
    if (!other) isKnown = false;
    return other;
  });
  return isKnown ? lifted : undefined;
}

/** A longer chain of locals is not worth spelling out, and may be a cycle. */
const MAX_LOCALS = 5;

/** One string of the parts, with the text of those that are strings already. */
export function joined(parts: readonly Value[]): Value {
  if (parts.length === 1) return parts[0] as Value;
  const inner = (value: Value): Fragment => {
    const { node, constant } = value;
    if (typeof constant === "string") return escapeQuoted(constant, true);
    const [first, last] = [value.code.pieces[0], value.code.pieces.at(-1)];
    const isQuoted = value.precedence === Precedence.primary && /^"/.test(`${first}`) && /"$/.test(`${last}`);
    if (isQuoted) {
      const opened = value.code.pieces.with(0, `${first}`.slice(1));
      return { pieces: opened.with(-1, `${opened.at(-1)}`.slice(0, -1)) };
    }
    if (node?.kind !== "template" || node.heredoc || node.parts.some(({ kind }) => kind === "directive"))
      return code`\${${value.code}}`;
    return joinCode(
      node.parts.map((part) =>
        part.kind === "text" ? escapeQuoted(part.value, true) : code`\${${part.expression as Node}}`,
      ),
    );
  };
  return { code: code`"${joinCode(parts.map(inner))}"`, precedence: Precedence.primary };
}
