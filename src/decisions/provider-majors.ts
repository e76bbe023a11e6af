/** Which major of a provider `--providers` asks for, and which one a module starts from. */

import { firstLoadableRelease } from "../analysis/names/provider-registry.ts";
import { clausesOf, constraintsUnder, lowestAdmitted, releaseInUse } from "../analysis/names/provider-releases.ts";
import { pinsOf, providersNamedIn, sourceOf } from "../analysis/names/providers.ts";
import { baseProvider, MAJOR_RELEASES, majorOf, majorsOf, releaseOf } from "../analysis/schema/majors.ts";
import { memoize, memoizeRecursion, memoizeWeakly } from "../support/memoize.ts";
import { type MigrateOptions, UsageError } from "../support/migration.ts";
import type { Module } from "../workspace/module.ts";
import { admitsAnyBetween, compareVersions, parseVersion } from "../workspace/version-constraint.ts";
import type { Analysis } from "./analysis.ts";
import { isSurelyRoot } from "./provider-pins.ts";

/** The majors that a module may be running on. The start is known where the two are equal. */
export interface Start {
  readonly low: number;
  readonly high: number;
}

/** By provider. Empty if none is to move. Throws a `UsageError` if the option makes no sense. */
export function wantedMajors({ providers = [], to = "0.12" }: MigrateOptions): Map<string, number> {
  const words = [providers].flat().flatMap((text) => text.split(/[\s,]+/).filter(Boolean));
  if (words.length === 0) return new Map();
  const known = Object.keys(MAJOR_RELEASES);
  const named = words.filter((word) => word !== "latest");
  const wanted = new Map(
    [...(named.length < words.length ? known : []), ...named].map((word) => choiceOf(word, known)),
  );
  if (to === "0.12") throw new UsageError("--providers needs --to terraform or opentofu.");
  const google = wanted.get("google");
  return google ? wanted.set("google-beta", google) : wanted;
}

function choiceOf(word: string, known: readonly string[]): [string, number] {
  const [name = "", major = "latest"] = word.split(/@(.*)/s);
  const majors = majorsOf(name);
  if (majors.length === 0)
    throw new UsageError(
      `--providers cannot move "${name}". Give latest, or NAME@MAJOR with one of: ${known.join(", ")}.`,
    );
  const loadable = majors.filter((each) => each >= majorOf(firstLoadableRelease(name) ?? "0"));
  const chosen = major === "latest" ? loadable.at(-1) : loadable.find((each) => String(each) === major);
  if (chosen === undefined)
    throw new UsageError(`--providers cannot move ${name} to "${major}". Its majors are: ${loadable.join(", ")}.`);
  return [baseProvider(name), chosen];
}

/** What the module calls the provider, which is nearly always its own name. */
export function localNamesOf(module: Module, provider: string): readonly string[] {
  return namesByProvider(module).get(provider) ?? [];
}

const OFFICIAL_NAMESPACE = /^(?:[^/]+\/)?(?:hashicorp|opentofu)\//;

const namesByProvider = memoizeWeakly((module: Module) =>
  Map.groupBy(providersNamedIn(module), (name) =>
    sourceOf(module, name)?.toLowerCase().replace(OFFICIAL_NAMESPACE, ""),
  ),
);

/**
 * The lower bound that marks a reusable module as written for a major. Short of the newest it is the release that the
 * rules were checked on, since earlier ones may lack what they write.
 */
export function markOf(provider: string, major: number): string {
  const isNewest = major === majorsOf(provider).at(-1);
  return isNewest
    ? `${major}.0`
    : parseVersion(releaseOf(provider, major) ?? "")
        .slice(0, 2)
        .join(".");
}

export function startingMajorOf(module: Module, provider: string, analysis: Analysis): Start {
  return startsIn(analysis)(provider)(module);
}

const UNKNOWN: Start = { low: 0, high: Number.POSITIVE_INFINITY };

const startsIn = memoizeWeakly((analysis: Analysis) =>
  memoize((provider: string) => memoizeRecursion((module: Module) => findStart(module, provider, analysis), UNKNOWN)),
);

function findStart(module: Module, provider: string, analysis: Analysis): Start {
  const { workspace, original } = analysis;
  const [name = provider] = localNamesOf(module, provider);
  const own = pinsOf(module, name).flatMap(clausesOf);
  const bound = lowestAdmitted(own);
  const [boundMajor = 0] = bound;
  const exactly = (major: number): Start => ({ low: major, high: major });
  // Its own pin comes first, since a module below it may have been moved without it.
  if (!admitsAnyBetween(own, [boundMajor + 1]) && bound.some(Boolean)) return exactly(boundMajor);

  const release = releaseInUse(module, name, workspace);
  if (release && release.evidence !== "lower bound") return exactly(release.major);
  const before = releaseInUse(original.moduleAt(module.folder), name, original);
  if (before && before.evidence !== "lower bound") return exactly(before.major);

  const clauses = constraintsUnder(module, name, workspace);
  const low = Math.max(release?.major ?? 0, majorOf(firstLoadableRelease(provider) ?? "0"));
  const high = majorsOf(provider).findLast((major) => admitsAnyBetween(clauses, [major], [major + 1])) ?? low;
  const callers = workspace.callsTo(module).map(({ caller }) => startingMajorOf(caller, provider, analysis));
  if (callers.length > 0) {
    const within = (major: number): number => Math.max(low, Math.min(major, high));
    return {
      low: within(Math.min(...callers.map((each) => each.low))),
      high: within(Math.max(...callers.map((each) => each.high))),
    };
  }
  // Any other lower bound only says how old a release the module puts up with.
  const marks = [firstLoadableRelease(provider) ?? "", markOf(provider, low)];
  const isMarked = marks.some((mark) => mark && compareVersions(parseVersion(mark), lowestAdmitted(clauses)) === 0);
  return isMarked && !isSurelyRoot(module, analysis) ? exactly(low) : { low, high: Math.max(low, high) };
}
