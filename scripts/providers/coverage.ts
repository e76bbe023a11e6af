/** `npm run docs` writes the counts in docs/provider-coverage.md from the schemas and the tables. A test keeps them current. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { majorsOf, releaseOf } from "../../src/analysis/schema/majors.ts";
import { typeKey } from "../../transforms/providers/subject.ts";
import { type DatedRule, rulesOf, TABLES } from "../../transforms/providers/tables/index.ts";
import { type Difference, differences } from "./differences.ts";

export const PAGE: string = join(import.meta.dirname, "..", "..", "docs", "provider-coverage.md");

const COUNTS = /(?<=<!-- counts -->\n).*(?=<!-- end of counts -->)/s;
const HEADINGS = [
  "Provider",
  "Checked on",
  "Removals",
  "Rewritten",
  "Reviewed",
  "Of those, whole types",
  "Other rules",
];

/** An `id` that turns read-only could never be set. */
export function removalsOf(provider: string, major: number): Difference[] {
  return differences(provider, major).filter(
    ({ change, path }) => (change === "removed" || change === "read-only") && path !== "id",
  );
}

/** A rule for a block deals with what is in it. */
export function isRewritten({ kind, type, path }: Difference, rules: readonly DatedRule[]): boolean {
  const subject = [typeKey(kind, type), path].filter(Boolean).join(".");
  return rules.some(({ at, isReview, shows }) => !isReview && shows === "gone" && `${subject}.`.startsWith(`${at}.`));
}

function row(provider: string, major: number, all: readonly DatedRule[]): string[] {
  const rules = all.filter((rule) => rule.major === major);
  const removals = removalsOf(provider, major);
  const reviewed = removals.filter((removal) => !isRewritten(removal, rules));
  const counts = [
    removals.length,
    removals.length - reviewed.length,
    reviewed.length,
    reviewed.filter(({ path }) => path === "").length,
    rules.filter(({ shows }) => shows !== "gone").length,
  ];
  return [`${provider} ${major}`, releaseOf(provider, major) as string, ...counts.map(String)];
}

export function coveragePage(): string {
  const rows = Object.entries(TABLES).flatMap(([provider, table]) =>
    majorsOf(provider)
      .slice(1)
      .map((major) => row(provider, major, rulesOf(table))),
  );
  const lines = [HEADINGS, HEADINGS.map((_, index) => (index < 2 ? "---" : "--:")), ...rows];
  return readFileSync(PAGE, "utf8").replace(COUNTS, lines.map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

if (import.meta.main) writeFileSync(PAGE, coveragePage());
