/** Modules that began as copies of one another, and how they have drifted since. */
import { fingerprint } from "../analysis/fingerprint.ts";
import { groupBy, memoize } from "../memoize.ts";
import type { Declaration } from "../workspace/declarations.ts";
import type { Module } from "../workspace/module.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { families } from "./similarity.ts";

export interface Drift {
  readonly kind: "added" | "removed" | "changed";
  readonly address: string;
  /** For a changed block, its arguments and nested blocks that differ. */
  readonly arguments: readonly string[];
}

export interface CopiedModule {
  readonly path: string;
  /** Of the modules that are alike, the one with the most callers, and then the shortest path. */
  readonly original: string;
  /** From 0 to 1: the share of their declarations and arguments that the two have in common. */
  readonly similarity: number;
  /** Empty where only layout and comments differ. */
  readonly drift: readonly Drift[];
}

const THRESHOLD = 0.7;
/** Modules smaller than this are alike by chance. */
const MIN_FEATURES = 6;

export function findCopies(modules: readonly Module[], workspace: Workspace): CopiedModule[] {
  const argumentsOf = memoize(printArguments);
  // A file that is shared through links is no copy.
  const ownDeclarations = (module: Module): Declaration[] =>
    module.declarations.filter(({ file }) => workspace.modulesOf(file).length === 1);
  const featuresOf = (module: Module): Set<string> =>
    new Set(
      ownDeclarations(module).flatMap((declaration) => [
        declaration.address,
        // The type stands for the name, so that a renamed block still counts for its arguments.
        ...[...argumentsOf(declaration).values()].map((text) => `${declaration.type || declaration.kind} ${text}`),
      ]),
    );
  const candidates = modules
    .toSorted((a, b) => workspace.callsTo(b).length - workspace.callsTo(a).length || a.folder.length - b.folder.length)
    .map((module) => [module, featuresOf(module)] as const)
    .filter(([, features]) => features.size >= MIN_FEATURES);

  return families(new Map(candidates), THRESHOLD).flatMap(({ original, likes }) =>
    likes.map(({ item, similarity }) => ({
      path: item.folder,
      original: original.folder,
      similarity: Math.floor(similarity * 100) / 100,
      drift: driftBetween(original, item, argumentsOf),
    })),
  );
}

function printArguments({ body, entry }: Declaration): ReadonlyMap<string, string> {
  const byName = groupBy(body?.entries ?? [entry], ({ name }) => name ?? "");
  return new Map([...byName].map(([name, entries]) => [name, entries.map((each) => fingerprint(each)).join()]));
}

function driftBetween(original: Module, copy: Module, argumentsOf: typeof printArguments): Drift[] {
  const addresses = new Set([...original.declarations, ...copy.declarations].map(({ address }) => address));
  return [...addresses].flatMap((address): Drift[] => {
    const [before, after] = [original.definitions(address), copy.definitions(address)];
    const name = address.replace(/\.$/, "");
    if (before.length === 0 || after.length === 0)
      return [{ kind: before.length === 0 ? "added" : "removed", address: name, arguments: [] }];
    const textIn = (definitions: readonly Declaration[], key: string): string =>
      definitions.flatMap((each) => argumentsOf(each).get(key) ?? []).join();
    const keys = new Set([...before, ...after].flatMap((each) => [...argumentsOf(each).keys()]));
    const changed = [...keys].filter((key) => textIn(before, key) !== textIn(after, key));
    return changed.length > 0 ? [{ kind: "changed", address: name, arguments: before[0]?.body ? changed : [] }] : [];
  });
}
