/** The providers that `--providers` can move. A new one needs its table here, and its schemas. */

import { memoize } from "../../../src/support/memoize.ts";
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
}

/** A table's rules in order, one for each alternative in braces. */
export const rulesOf: (table: Table) => readonly DatedRule[] = memoize((table) =>
  Object.entries(table.majors).flatMap(([major, rules]) =>
    rules().flatMap((rule) =>
      alternativesOf(rule.at).map((at) => ({ ...rule, at, to: successorAt(at, rule), major: Number(major) })),
    ),
  ),
);

/** A successor beside its subject shares the braces of the subject's path. */
function successorAt(at: string, rule: Rule): string | undefined {
  const [pattern, path] = [pathOf(rule.at), pathOf(at)];
  return rule.to
    ?.split(".")
    .map((name, index) => (name === pattern[index] ? path[index] : name))
    .join(".");
}
