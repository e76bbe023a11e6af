/** Terraform's version constraints. npm's `semver` reads `~>` differently. */

export type Version = readonly number[];

export interface Clause {
  readonly operator: "=" | "!=" | ">" | ">=" | "<" | "<=" | "~>";
  readonly version: Version;
  readonly text: string;
}

const CLAUSE = /^(=|!=|>=|<=|~>|>|<)?\s*v?(\d+(?:\.\d+)*)(?:[-+][\w.+-]+)?$/;

export function parseVersion(text: string): Version {
  return text.split(".").map(Number);
}

/** Gives nothing for text that is not a constraint. */
export function parseConstraint(constraint: string): Clause[] | undefined {
  const clauses: Clause[] = [];
  for (const text of constraint.split(",").map((clause) => clause.trim())) {
    const [, operator = "=", version] = CLAUSE.exec(text) ?? [];
    if (version === undefined) return undefined;
    clauses.push({ operator: operator as Clause["operator"], version: parseVersion(version), text });
  }
  return clauses;
}

export function compareVersions(left: Version, right: Version): number {
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const difference = (left[index] ?? 0) - (right[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

export function admits(clauses: readonly Clause[], candidate: Version): boolean {
  return clauses.every(({ operator, version }) => {
    const order = compareVersions(candidate, version);
    if (operator === "~>")
      return order >= 0 && version.slice(0, -1).every((part, index) => part === (candidate[index] ?? 0));
    if (operator === "!=") return order !== 0;
    return (
      (order === 0 && operator.includes("=")) ||
      (order > 0 && operator[0] === ">") ||
      (order < 0 && operator[0] === "<")
    );
  });
}

/** Whether some release from `low` up to, but not including, `high` is admitted. */
export function admitsAnyBetween(
  clauses: readonly Clause[],
  low: Version,
  high: Version = [Number.POSITIVE_INFINITY],
): boolean {
  // The lowest admitted release is a bound of the range or of a clause, or the patch release after one.
  const bounds = [low, ...clauses.map(({ version }) => version)];
  return bounds
    .flatMap(([major = 0, minor = 0, patch = 0]) => [patch, patch + 1].map((next) => [major, minor, next]))
    .some(
      (version) => compareVersions(version, low) >= 0 && compareVersions(version, high) < 0 && admits(clauses, version),
    );
}
