/** What a template's own text needs of its variables, and whether every engine renders it as the provider did. */

import { isEquality } from "../../analysis/legacy/legacy-types.ts";
import { isLegacyType, parameterOf } from "../../analysis/values/functions.ts";
import { SCALAR, Type } from "../../analysis/values/value.ts";
import type { Expression, ReferenceNode, TemplateNode } from "../../syntax/nodes.ts";
import { parseTemplate } from "../../syntax/parse.ts";
import { escapeMarkers } from "../../syntax/quoting.ts";
import { ParseError } from "../../syntax/source-file.ts";
import { descendantsOf, isCall, literalText, loneInterpolation, positionAmong } from "../../syntax/tree.ts";

/** A data source has to stay. The message completes "It stays, because…". */
export class Obstacle extends Error {
  readonly remedy: string;

  constructor(reason: string, remedy: string) {
    super(reason);
    this.remedy = remedy;
  }
}

export interface Template {
  readonly root: TemplateNode;
  /** The references to its variables. */
  readonly variables: readonly ReferenceNode[];
  /** The names that its `for` loops bind. */
  readonly bound: ReadonlySet<string>;
}

const LOOP = /^%\{~?\s*for\s+([^\s,]+)(?:\s*,\s*(\S+))?/;
export const NOT_A_STRING: number = (SCALAR | Type.unknown) & ~Type.string;

export function nameOf(variable: ReferenceNode): string {
  return variable.root;
}

/** Throws an `Obstacle`. Before 2.0 the provider rendered with the language of 0.11. */
export function readTemplate(name: string, text: string, isOldLanguage: boolean): Template {
  let root: TemplateNode;
  try {
    root = parseTemplate(name, "0.12", text);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new Obstacle(
      `${name} cannot be read as a template (${error.message.replace(/\.$/, "")})`,
      "Correct the template, and run again.",
    );
  }
  const nodes = descendantsOf(root);
  if (isOldLanguage && !isInBothLanguages(root)) {
    throw new Obstacle(
      `the template provider is pinned below 2.0, whose older language may render ${name} differently`,
      "Raise the provider to 2.x, check that 0.11 plans no change, and run again.",
    );
  }
  for (const call of nodes.filter((node) => node.kind === "call")) {
    if (isCall(call, "list", "map", "templatefile")) {
      throw new Obstacle(
        `${name} calls ${call.name.text}(), which templatefile() does not offer on every later engine`,
        "Rewrite that call in the template, and run again.",
      );
    }
  }
  if (nodes.some((node) => isCall(node, "substr") && !isNonZero(node.args[2]))) {
    throw new Obstacle(
      `${name} calls substr() with a length that may be 0, for which the provider gives the whole string and OpenTofu none of it`,
      "If the length is never 0, call templatefile() by hand.",
    );
  }

  const bound = new Set(
    nodes.flatMap((node) => {
      if (node.kind !== "template") return node.kind === "for" ? node.names : [];
      return node.parts.flatMap(
        (part) => (part.kind === "directive" && LOOP.exec(node.file.slice(part))?.slice(1)) || [],
      );
    }),
  );
  return { root, bound, variables: nodes.filter((node) => node.kind === "reference") };
}

/** A template of provider 1.x as later ones need it, if it only reads variables. There every `$$` was one dollar. */
export function inNewLanguage(text: string): string | undefined {
  const pieces = text.split(/(\$\$|\$\{\s*[A-Za-z_][\w-]*\s*\})/);
  let result = "";
  let literal = "";
  for (const [index, piece] of pieces.entries()) {
    if (index % 2 === 0 && piece.includes("${")) return undefined;
    if (index % 2 === 0 || piece === "$$") literal += index % 2 === 0 ? piece : "$";
    else [result, literal] = [result + escapeMarkers(literal, true) + piece, ""];
  }
  return result + escapeMarkers(literal);
}

function isNonZero(node: Expression | undefined): boolean {
  return node?.kind === "unary" ? isNonZero(node.operand) : node?.kind === "number" && node.value !== 0;
}

function isInBothLanguages(root: TemplateNode): boolean {
  const isPlain = root.parts.every(
    (part) => part.kind === "text" || (part.kind === "interpolation" && part.expression?.kind === "reference"),
  );
  return isPlain && !/%\{|\$\{~|~\}|\$\$(?!\{)/.test(root.file.original);
}

/** The types for which the template would give something else here than for the same value as a string. */
export function typesThatShow(node: Expression): number {
  const { parent } = node;
  switch (parent?.kind) {
    case undefined:
      return NOT_A_STRING;
    case "parentheses":
      return typesThatShow(parent);
    case "template": {
      if (loneInterpolation(parent)) return typesThatShow(parent);
      const part = parent.parts.find((each) => each.kind !== "text" && each.expression === node);
      return part?.kind === "directive" ? NOT_A_STRING & ~Type.bool : 0;
    }
    case "unary":
      return parent.operator === "!" ? NOT_A_STRING & ~Type.bool : 0;
    case "binary":
      if (isEquality(parent)) return NOT_A_STRING;
      return parent.operator === "&&" || parent.operator === "||" ? NOT_A_STRING & ~Type.bool : 0;
    case "conditional": {
      if (node === parent.condition) return NOT_A_STRING & ~Type.bool;
      const other = node === parent.whenTrue ? parent.whenFalse : parent.whenTrue;
      return literalText(other) === undefined ? NOT_A_STRING : 0;
    }
    case "index":
      return node === parent.key ? 0 : NOT_A_STRING;
    case "call": {
      const isConverted = isLegacyType(parameterOf(parent.name.text, positionAmong(parent.args, node)));
      return isConverted && !isCall(parent, "coalesce", "contains", "index") ? 0 : NOT_A_STRING;
    }
    default:
      return NOT_A_STRING;
  }
}
