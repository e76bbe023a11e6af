/** The providers that `--providers` can move. A new one needs its table here, and its schemas. */

import { addToGroup, memoize } from "../../../src/edit/index.ts";
import type { Rule, Table } from "../rule.ts";
import { alternativesOf, pathOf } from "../subject.ts";
import { aws } from "./aws/index.ts";
import { azurerm } from "./azurerm/index.ts";
import { google } from "./google/index.ts";
import { helm } from "./helm.ts";
import { kubernetes } from "./kubernetes.ts";
import { UTILITIES } from "./utilities.ts";

export const TABLES: Readonly<Record<string, Table>> = { aws, azurerm, google, helm, kubernetes, ...UTILITIES };

export interface DatedRule extends Rule {
  readonly major: number;
  /** The place of its line in the table. */
  readonly order: number;
}

/** A table's rules in order, one for each alternative in braces. */
export const rulesOf: (table: Table) => readonly DatedRule[] = memoize((table) => linesOf(table).flatMap(spelledOut));

/** The same for one type, as `typeKey` names it. A run spells out only the lines for the types that it meets. */
export function rulesFor(table: Table, key: string): DatedRule[] {
  const rules = (linesByType(table).get(key) ?? []).flatMap(spelledOut);
  return rules.filter(({ at }) => at === key || at.startsWith(`${key}.`));
}

interface Line {
  readonly rule: Rule;
  readonly major: number;
  readonly order: number;
}

function linesOf({ majors }: Table): Line[] {
  let order = 0;
  return Object.entries(majors).flatMap(([major, rules]) =>
    rules().map((rule) => ({ rule, major: Number(major), order: order++ })),
  );
}

const TYPE_PART = /^(?:\{data\.,\}|data\.)?[^.]*/;

const linesByType: (table: Table) => ReadonlyMap<string, readonly Line[]> = memoize((table) => {
  const lines = new Map<string, Line[]>();
  for (const line of linesOf(table))
    for (const key of alternativesOf(TYPE_PART.exec(line.rule.at)?.[0] ?? "")) addToGroup(lines, key, line);
  return lines;
});

function spelledOut({ rule, major, order }: Line): DatedRule[] {
  return alternativesOf(rule.at).map((at) => ({ ...rule, at, to: rule.to && successorAt(at, rule), major, order }));
}

/** A successor beside its subject shares the braces of the subject's path. */
function successorAt(at: string, rule: Rule): string | undefined {
  const [pattern, path] = [pathOf(rule.at), pathOf(at)];
  return rule.to
    ?.split(".")
    .map((name, index) => (name === pattern[index] ? path[index] : name))
    .join(".");
}
