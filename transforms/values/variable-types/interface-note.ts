/** What a module's callers have to know: the values that it now refuses, and those that it cannot tell apart. */
import {
  type Advice,
  ANY_KEY,
  type Analysis,
  callAround,
  type Declaration,
  type Field,
  has,
  ITEM,
  isCall,
  type Path,
  Trait,
  Use,
  type Uses,
  writeType,
} from "../../../src/edit/index.ts";

/** In the order of the note. */
const EFFECTS = {
  bool: "Now bool, so the numbers 1 and 0 and any other text are refused",
  number: 'Now number, so true, false and "" are refused, and "010" is ten',
  shape: "Elements of another shape are refused",
  read: 'Where they are read as a number or a boolean, "010" is ten, and "", "True" or a value of the other kind may be refused',
  empty: 'Refused when "", unless what they stand in for is set',
  merged: "A map from a variable file or -var now replaces the default, and is not merged with it",
  measured: "Measured and cut in characters, and no longer in bytes",
  digit: 'A quoted "true" or "false" now counts as 1 or 0, like an unquoted one',
  output: "Handed to outputs as true or false, and no longer as 1 or 0",
  word: "An unquoted true or false now counts as that word, and no longer as 1 or 0",
} as const;

type Effect = keyof typeof EFFECTS;

const SHOWS_WORD: number = Use.text | Use.wordTest | Use.numberTest | Use.output | Use.unknown;
/** The last effect holds for any string, so a long list of them would only hide the others. */
const MAX_PLAIN_STRINGS = 8;
const UNTYPED_DEPTH = 2;

export function interfaceNote(variables: readonly Declaration[], analysis: Analysis): Advice | undefined {
  const names = new Map<string, string[]>();
  for (const variable of variables) {
    const type = analysis.variables.typeOf(variable);
    for (const effect of effectsOn(variable, type, analysis))
      names.getOrInsert(effect, []).push(effect === "shape" ? `${variable.name} (${writeType(type)})` : variable.name);
  }
  const lines = Object.entries(EFFECTS).flatMap(([effect, sentence]) => {
    const listed = names.get(effect) ?? [];
    const isMost = effect === "word" && listed.length > MAX_PLAIN_STRINGS;
    return listed.length === 0 ? [] : [`- ${sentence}: ${isMost ? "every other variable" : listed.join(", ")}.`];
  });
  if (lines.length === 0) return undefined;
  return {
    message: `For values that this run has not seen, the module's variables change as follows.\n${lines.join("\n")}`,
    remedy:
      "Check other repositories' calls, -var options and TF_VAR_ settings. If the module is published, put this in its changelog.",
  };
}

function effectsOn(variable: Declaration, type: Field, analysis: Analysis): Effect[] {
  const { variables, ownUses, uses, before } = analysis;
  const kind = variables.scalarKindOf(variable);
  if (kind === "number") return ["number"];
  const shape = variables.legacyKindOf(variable);
  const leaves = shape === "string" ? [[]] : leafPaths(type, [shape === "list" ? ITEM : ANY_KEY]);
  const usesBy = (route: Uses): number => leaves.reduce((all, path) => all | route.ofDeclaration(variable, path), 0);
  const own = usesBy(ownUses);
  if (type.type === "bool") {
    return present({
      bool: true,
      digit: kind === "flag" && own & (Use.text | Use.numberTest | Use.mixedOutput),
      output: kind === "flag" && own & Use.output,
      word: own & Use.wordTest,
    });
  }

  const fallback = variables.defaultOf(variable);
  const element = shape !== "string" && fallback ? before.of(fallback).element : undefined;
  const holdsFlags = kind === "digit" || (element !== undefined && has(element, Trait.mayHoldFlags));
  const left = holdsFlags || own & Use.numberTest ? usesBy(uses) : own;
  return present({
    shape: type.element,
    empty: !fallback && analysis.references.to(variable).some((each) => isCall(callAround(each)?.call, "coalesce")),
    merged: fallback?.kind === "object" && fallback.entries.length > 0 && analysis.flow.isInRoot(variable),
    measured: own & Use.measured,
    read: own & (Use.number | Use.condition | Use.readAsText),
    digit: left & Use.switchTest || (holdsFlags && own & SHOWS_WORD),
    word: left & SHOWS_WORD,
  });
}

function present(effects: Partial<Record<Effect, unknown>>): Effect[] {
  return (Object.keys(effects) as Effect[]).filter((effect) => effects[effect]);
}

/** Where a collection of this type has scalars, from its first step on. */
function leafPaths(type: Field, first: Path): Path[] {
  if (type.element) {
    const { element } = type;
    return element.element ? leafPaths(element, [...first, element.type === "list" ? ITEM : ANY_KEY]) : [first];
  }
  const deeper = first.length < UNTYPED_DEPTH ? [ITEM, ANY_KEY] : [];
  return [first, ...deeper.flatMap((step) => leafPaths(type, [...first, step]))];
}
