/** Modules that began as copies of one another, and how they have drifted since. */
import { join } from "node:path";
import { fingerprint } from "../analysis/names/fingerprint.ts";
import { memoize } from "../support/memoize.ts";
import type { EntryNode, Expression } from "../syntax/nodes.ts";
import type { Declaration } from "../workspace/declarations.ts";
import { roleOf } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { families } from "./similarity.ts";

export interface Drift {
  readonly kind: "added" | "removed" | "changed";
  /** A block's address, or the name of a file such as a template. */
  readonly address: string;
  /** For a changed block, its arguments and nested blocks that differ. */
  readonly arguments: readonly string[];
}

export interface CopiedModule {
  readonly path: string;
  /** Of the modules that are alike, the one with the most callers, and then the shortest path. */
  readonly original: string;
  /** From 0 to 1: the share of their arguments, less variables and set-up, that the two have in common. */
  readonly similarity: number;
  /** Empty where only layout and comments differ. */
  readonly drift: readonly Drift[];
}

const NOT_CODE = /^\.|\.md$|\.tfstate\b|backend/;
const THRESHOLD = 0.6;
const BOILERPLATE: ReadonlySet<string> = new Set(["terraform", "provider", "variable", "terraform_remote_state"]);
/** Modules smaller than this are alike by chance. */
const MIN_FEATURES = 6;

export function findCopies(modules: readonly Module[], workspace: Workspace): CopiedModule[] {
  const argumentsOf = memoize(printArguments);
  // A file that is shared through links is no copy, and modules that have nothing else in common repeat their inputs.
  const isTelling = ({ kind, type, file }: Declaration): boolean =>
    !BOILERPLATE.has(type || kind) && workspace.modulesOf(file).length === 1;
  const featuresOf = (module: Module): Set<string> =>
    new Set(module.declarations.filter(isTelling).flatMap(namelessArguments));
  const candidates = modules
    .toSorted((a, b) => workspace.callsTo(b).length - workspace.callsTo(a).length || a.folder.length - b.folder.length)
    .map((module) => [module, featuresOf(module)] as const)
    .filter(([, features]) => features.size >= MIN_FEATURES);

  return families(new Map(candidates), THRESHOLD).flatMap(({ original, likes }) =>
    likes.map(({ item, similarity }) => ({
      path: item.folder,
      original: original.folder,
      similarity: Math.floor(similarity * 100) / 100,
      drift: [...driftBetween(original, item, argumentsOf), ...driftOfFiles(original, item, workspace)],
    })),
  );
}

/** A copy's blocks are often renamed, so a reference counts for its type and attribute alone. */
function namelessArguments({ kind, type, body, entry }: Declaration): string[] {
  const spell = (node: Expression): string | undefined => {
    const steps = node.kind === "reference" ? node.steps.map(({ text }) => text) : [];
    return steps.length > 2 ? steps.toSpliced(steps[0] === "data" ? 2 : 1, 1).join(".") : undefined;
  };
  const print = (each: EntryNode, place: string): string[] =>
    each.value.kind === "object"
      ? each.value.entries.flatMap((inner) => print(inner, `${place}.${each.name}`))
      : [`${place} ${fingerprint(each, spell)}`];
  return (body?.entries ?? [entry]).flatMap((each) => (each.name === "description" ? [] : print(each, type || kind)));
}

function printArguments({ body, entry }: Declaration): ReadonlyMap<string, string> {
  const byName = Map.groupBy(body?.entries ?? [entry], ({ name }) => name ?? "");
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

/** Templates, policies and scripts, beside the code or one folder down. */
function driftOfFiles(original: Module, copy: Module, { repository: { disk } }: Workspace): Drift[] {
  const namesIn = ({ folder }: Module): string[] => {
    const { files, folders } = disk.list(folder);
    const nested = folders.flatMap((name) => {
      const inner = name.startsWith(".") ? [] : disk.list(join(folder, name)).files;
      return inner.some(roleOf) ? [] : inner.map((file) => `${name}/${file}`);
    });
    return [...files, ...nested].filter((name) => !roleOf(name) && !NOT_CODE.test(name));
  };
  const [before, after] = [new Set(namesIn(original)), new Set(namesIn(copy))];
  return [...new Set([...before, ...after])].flatMap((name): Drift[] => {
    const [old, fresh] = [original, copy].map(({ folder }) => disk.readIfPossible(join(folder, name)));
    const kind = !before.has(name) ? "added" : after.has(name) ? "changed" : "removed";
    return kind === "changed" && old === fresh ? [] : [{ kind, address: name, arguments: [] }];
  });
}
