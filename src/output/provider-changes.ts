/** What each major of a provider does to a type, and whether `--providers` rewrites it: the tables, for reading. */

import { subjectOf, typeKey } from "../../transforms/providers/subject.ts";
import { type DatedRule, rulesOf, TABLES } from "../../transforms/providers/tables/index.ts";
import { type Field, fieldsOf } from "../analysis/schema/field.ts";
import { majorsOf, schemaAt } from "../analysis/schema/majors.ts";

export interface ProviderChange {
  readonly provider: string;
  readonly major: number;
  /** `aws_eip`, `data.aws_region`, or `provider` for the provider's own block. */
  readonly type: string;
  /** An argument or attribute, with dots. Empty for the whole type. */
  readonly path: string;
  readonly description: string;
  readonly isRewritten: boolean;
}

/** The names of operations that say little to a user. */
const WORDING: Readonly<Record<string, string>> = {
  custom: "changed",
  drop: "no longer an argument",
  gone: "removed",
  link: "now a resource of its own",
  move: "moved",
  rename: "renamed",
  "replace type": "replaced",
};

/** Those that have a rule, for every provider. */
export function providerChanges(): ProviderChange[] {
  return Object.entries(TABLES).flatMap(([provider, table]) => rulesOf(table).map((rule) => describe(provider, rule)));
}

function describe(provider: string, { kind, at, to, major, isReview, remedy }: DatedRule): ProviderChange {
  const subject = subjectOf(at);
  const description = `${WORDING[kind] ?? kind}${to ? `, now ${to}` : ""}${remedy ? `. ${remedy}` : ""}`;
  return {
    provider,
    major,
    type: typeKey(subject.kind, subject.type),
    path: subject.path.join("."),
    description,
    isRewritten: !isReview,
  };
}

/**
 * For the resource and the data source of that name, or a provider's own block. What a major's schema loses with no rule
 * is listed too, since it gets a review.
 */
export function providerChangesTo(name: string): ProviderChange[] {
  const [provider = ""] = name.split("_");
  const table = Object.hasOwn(TABLES, provider) ? TABLES[provider] : undefined;
  if (table === undefined) return [];
  const all = rulesOf(table).map((rule) => describe(provider, rule));
  const kinds = name === provider ? (["provider"] as const) : (["resource", "data"] as const);
  return kinds.flatMap((kind) => {
    const type = typeKey(kind, name);
    const ruled = all.filter((change) => change.type === type);
    const schemaOf = (major: number): Field | undefined =>
      schemaAt(provider, major, kind, kind === "provider" ? "" : name);
    const majors = majorsOf(provider);
    const unruled = majors.slice(1).flatMap((major, index) =>
      lostPaths(schemaOf(majors[index] as number), schemaOf(major))
        .filter((path) => !ruled.some((each) => each.major === major && overlaps(each.path, path)))
        .map((path) => ({ provider, major, type, path, description: "removed", isRewritten: false })),
    );
    return [...ruled, ...unruled].sort((a, b) => a.major - b.major);
  });
}

function lostPaths(before: Field | undefined, after: Field | undefined, path: readonly string[] = []): string[] {
  if (before === undefined) return [];
  if (after === undefined) return [path.join(".")];
  return [...(fieldsOf(before) ?? [])].flatMap(([name, field]) =>
    lostPaths(field, fieldsOf(after)?.get(name), [...path, name]),
  );
}

/** One of the paths is the other, or lies within it. */
function overlaps(one: string, other: string): boolean {
  return one === "" || other === "" || `${one}.`.startsWith(`${other}.`) || `${other}.`.startsWith(`${one}.`);
}
