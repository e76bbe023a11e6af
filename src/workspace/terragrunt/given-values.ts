/** The values that a unit gives outside variable files, each restated as a variable file so that the analysis reads it. */
import { memoizeWeakly } from "../../support/memoize.ts";
import type { Dialect } from "../../support/migration.ts";
import type { EntryNode, Expression, Node } from "../../syntax/nodes.ts";
import { parse } from "../../syntax/parse.ts";
import { quote } from "../../syntax/quoting.ts";
import { ParseError, type SourceFile } from "../../syntax/source-file.ts";
import { descendantsOf, entryNamed, isCall, isIdentifier, unwrap } from "../../syntax/tree.ts";
import { UNKNOWN_PART } from "../scripts.ts";
import { localValueOf, type Settings } from "./settings.ts";
import type { Setting, Unit } from "./unit.ts";

/** No engine has such a function, so its value is unknown. */
const UNKNOWN_VALUE = "unknown()";

/** `-var`, `env_vars`, and the `inputs` of a file that is already converted. */
export function valuesGivenBy(unit: Unit): SourceFile[] {
  const options = unit.variableOptions.flatMap((option) => (option.kind === "value" ? [option] : []));
  const texts = [...unit.environmentValues, ...options.map(({ name, value }) => [name, value] as const)];
  const inputs = [unit.parent, unit.own].flatMap((settings) => {
    const map = settings && !settings.isLegacy ? entryNamed(settings.body, "inputs")?.value : undefined;
    return map ? inputsIn(map, settings as Settings) : [];
  });
  return [...texts.flatMap(([name, value]) => restateText(name, value)), ...inputs];
}

/** A text on the command line is a string, unless it spells a list or a map. */
export function restateText(name: string, { text, node }: Setting): SourceFile[] {
  if (text.includes(UNKNOWN_PART)) return restate(node, name, UNKNOWN_VALUE, "0.12");
  const dialect = node.isLegacy ? "0.11" : "0.12";
  const collection = /^\s*[[{]/.test(text) ? restate(node, name, text, dialect) : [];
  return collection.length > 0 ? collection : restate(node, name, quote(text), dialect);
}

function inputsIn(map: Expression, settings: Settings): SourceFile[] {
  const resolved = (node: Expression): Expression => localValueOf(unwrap(node), { settings }) ?? unwrap(node);
  const parts = isCall(map, "merge") ? map.args.map(resolved) : [resolved(map)];
  const entries = parts.flatMap((part): readonly EntryNode[] => (part.kind === "object" ? part.entries : []));
  return entries.flatMap(({ name = "", key, value }) => {
    const given = resolved(value);
    return restate(key, name, descendantsOf(given).every(isLiteral) ? given.file.slice(given) : UNKNOWN_VALUE, "0.12");
  });
}

function isLiteral(node: Node): boolean {
  return node.kind === "template"
    ? node.literal !== undefined
    : /^(?:number|bool|null|list|object|entry|word|unary)$/.test(node.kind);
}

/** A parent's value is restated once, however many units include it. */
const restatedAt = memoizeWeakly((_: Node) => new Map<string, SourceFile[]>());

/** The assignment stands on the line of its origin, for findings. */
function restate(origin: Node, name: string, value: string, dialect: Dialect): SourceFile[] {
  if (!isIdentifier(name)) return [];
  return restatedAt(origin).getOrInsertComputed(`${name} = ${value}\n`, (assignment) => {
    const { file, start } = origin;
    try {
      const restated = parse(file.path, "variables", dialect, "\n".repeat(file.lineAt(start) - 1) + assignment);
      restated.isDerived = true;
      return [restated];
    } catch (error) {
      if (error instanceof ParseError) return [];
      throw error;
    }
  });
}
