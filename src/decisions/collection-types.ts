/** Decides the type of a list or map variable: from its default and its uses, and wider where values in sight need that. */
import { ANY, STRING, STRING_MAP } from "../analysis/schema/built-in-schemas.ts";
import type { Field } from "../analysis/schema/field.ts";
import { ANY_KEY, ITEM, type Path, SCALAR_USES, Use } from "../analysis/values/use.ts";
import { isOnly, SCALAR, SEQUENCE, Type, type Value } from "../analysis/values/value.ts";
import { descriptionOf } from "../analysis/values/variable-declarations.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Analysis } from "./analysis.ts";

const MAX_TYPE_DEPTH = 4;
/** A key that no code names, so that only what reads every key reads it. */
const UNNAMED_KEY = "\0other";
const DESCRIBES_MAPS = /\b(?:list|array)s? of (?:[\w-]+ ){0,3}(?:maps|objects|hashes|dicts)\b/i;

export function collectionTypeOf(variable: Declaration, kind: "list" | "map", analysis: Analysis): Field {
  const { before, variables } = analysis;
  const fallback = variables.defaultOf(variable);
  const path = [kind === "list" ? ITEM : ANY_KEY];
  // `list(any)` and `map(any)` need all elements to have one type, which nothing promises.
  if (!elementType(variable, fallback && before.of(fallback).element, path, analysis)) return ANY;
  const given = kind === "map" ? before.unbracketedInputsOf(variable) : before.inputsOf(variable);
  const element = elementType(variable, given.element, path, analysis);
  return element ? { type: kind, element } : ANY;
}

/** Gives nothing where no one type fits every element that works. */
function elementType(
  variable: Declaration,
  known: Value | undefined,
  path: Path,
  analysis: Analysis,
): Field | undefined {
  const types = known?.types ?? 0;
  const uses = analysis.ownUses.ofDeclaration(variable, path);
  if (uses & Use.block || path.length > MAX_TYPE_DEPTH) return undefined;
  const isItem = path.at(-1) === ITEM;
  const isScalar = types & SCALAR || (uses & SCALAR_USES && !(uses & Use.encoded));
  const isList = types & SEQUENCE || (uses & Use.asList && !(types & Type.map));
  const isMap = types & Type.map || uses & Use.asMap;
  // Known values outweigh a use, since a use of one key says nothing of the others.
  if (known && isOnly(known, SCALAR) && (isItem || !(isList || isMap))) return STRING;
  if ([isScalar, isList, isMap].filter(Boolean).length > 1) return undefined;
  if (isList || isMap) {
    const element = elementType(variable, known?.element, [...path, isList ? ITEM : ANY_KEY], analysis);
    return element && { type: isList ? "list" : "map", element };
  }
  if (isScalar) {
    const readsEveryKey = (): number =>
      analysis.ownUses.ofDeclaration(variable, path.with(-1, UNNAMED_KEY)) & SCALAR_USES;
    return isItem || !(uses & Use.unknown) || readsEveryKey() ? STRING : undefined;
  }
  // JSON shows the type of every leaf. A type that makes them strings refuses what it cannot keep.
  if (!(uses & Use.encoded) || types & Type.unknown) return undefined;
  return isItem && path.length === 1 && DESCRIBES_MAPS.test(descriptionOf(variable)) ? STRING_MAP : STRING;
}
