/** Finds the module that writes the state which a `terraform_remote_state` reads. Types rest on this, so it never guesses. */

import { basename, resolve } from "node:path";
import { addToGroup, distinct } from "../../support/collections.ts";
import { letterPattern, namesIn } from "../../support/letters.ts";
import { memoize } from "../../support/memoize.ts";
import type { EntryNode, Expression } from "../../syntax/nodes.ts";
import { bodiesOf, entryNamed, isCall, literalText, outermost, unwrap } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import { textSearch } from "../../workspace/file-cache.ts";
import type { Module } from "../../workspace/module.ts";
import type { Facts } from "../facts.ts";
import { isReferenceTo } from "../names/references.ts";
import { valueEntryOf } from "../values/flow.ts";
import { isKnownInSight } from "../values/value.ts";
import {
  cleanKey,
  kindOfBackend,
  prefixOfObject,
  STATE_SETTINGS,
  type StateHome,
  spellingsOf,
  WILDCARD,
  withoutSlashes,
} from "./backends.ts";
import { isTelling, KeyIndex, mayAgree } from "./state-keys.ts";

/**
 * `settings`: the two sides name the same state. `folder`: the producer's key is given elsewhere, and the reader's
 * names its folder. `outputs`: the keys tell nothing, and one module alone has all that the reader reads.
 */
export type LinkBasis = "settings" | "folder" | "outputs";

export interface StateLink {
  readonly backend: string;
  /** The values that the most telling setting can have, with `WILDCARD` for what is not known. */
  readonly keys: readonly string[];
  readonly basis: LinkBasis | undefined;
  /** Several where the settings leave a choice, and none where the state is written elsewhere. */
  readonly producers: readonly Module[];
}

const MAX_SPELLINGS = 16;
const MAX_DEPTH = 6;
/** Two modules may well share `vpc_id` and `subnet_ids` by chance. */
const TELLING_OUTPUT_COUNT = 3;
const OUTPUT_NAME = letterPattern(String.raw`^\s*"?output"?\s+"?([\p{L}\p{N}_-]+)`, "gm");

/** Stands for the names in a JSON file, which a search cannot tell from other keys. */
const IN_JSON = "{";
const outputNamesIn = textSearch((text) => (/^\s*\{/.test(text) ? [IN_JSON] : namesIn(text, OUTPUT_NAME)));

export class StateLinks {
  readonly #facts: Facts;

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** `read` names the outputs that the reader cannot do without. */
  find(reader: Declaration, read: readonly string[]): StateLink {
    const { workspace } = this.#facts;
    const backend = backendOf(reader);
    const [naming = "", ...others] = STATE_SETTINGS[backend] ?? [];
    const keys = this.patternsOf(reader, naming);
    const places = others.map((name) => [name, this.patternsOf(reader, name)] as const);
    const readers = workspace.modulesOf(reader.file);
    const mayWrite = (home: StateHome): boolean =>
      (readers.length > 1 || readers[0]?.folder !== home.folder) &&
      places.every(([name, patterns]) => mayAgree(patterns, this.#spellings(home)(name)));
    const homes = (candidates: readonly StateHome[]): StateHome[] =>
      [...new Set(candidates)].filter(mayWrite).sort((a, b) => (a.folder < b.folder ? -1 : 1));

    const keysOf = (home: StateHome): readonly string[] => this.#spellings(home)(naming);
    const hasSome = (home: StateHome): boolean =>
      read.length === 0 || read.some((name) => this.#outputsIn(home.folder).has(name));
    const hasAll = (home: StateHome): boolean => read.every((name) => this.#outputsIn(home.folder).has(name));
    const telling = keys.filter(isTelling);
    const isNamedExactly = (home: StateHome): boolean =>
      [[naming, keys] as const, ...places].every(
        ([name, patterns]) =>
          patterns.some((pattern) => !pattern.includes(WILDCARD) && this.#spellings(home)(name).includes(pattern)) ||
          (name !== naming && !(patterns[0] && home.settings.has(name))),
      );
    const isUnnamed = (home: StateHome): boolean => !keysOf(home).some(isTelling) && mayAgree(keys, keysOf(home));

    const link = (basis: LinkBasis, found: readonly StateHome[]): StateLink | undefined => {
      const producers = distinct(found.map(({ folder }) => workspace.moduleAt(folder)));
      return producers.length > 0 ? { backend, keys, basis, producers } : undefined;
    };
    const bySettings = (): StateHome[] => {
      const indexed = new Set(keys.flatMap((key) => this.#homesByKey(backend).get(key) ?? []));
      const exact = [...indexed].filter((home) => mayWrite(home) && isNamedExactly(home));
      if (exact.length === 1 && (telling.length > 0 || hasAll(exact[0] as StateHome))) return exact;
      const named = [...new Set([...exact, ...homes(telling.flatMap((key) => this.#tellingKeys(backend).find(key)))])];
      return named.filter(named.length === 1 ? hasSome : hasAll);
    };
    // Wrappers such as Terragrunt name a state after its folder.
    const byFolder = (): StateHome[] => {
      const depthOf = (home: StateHome): number => Math.max(0, ...telling.map((key) => sharedSteps(key, home.folder)));
      const namesakes = telling.flatMap((key) => this.#homesByName(backend).get(stepsOf(key).at(-1) ?? "") ?? []);
      const named = homes(namesakes).filter(isUnnamed).filter(hasSome);
      const deepest = Math.max(...named.map(depthOf));
      return named.filter((home) => depthOf(home) === deepest);
    };
    const byOutputs = (): StateHome[] => {
      if (telling.length > 0 || read.length === 0) return [];
      const able = this.#homesOf(backend).filter(
        (home) => mayAgree(keys, keysOf(home)) && mayWrite(home) && hasAll(home) && this.#isRoot(home),
      );
      const isNamesake = (home: StateHome): boolean => plainName(reader.name) === plainName(basename(home.folder));
      return able.length === 1 && (read.length >= TELLING_OUTPUT_COUNT || able.every(isNamesake)) ? able : [];
    };
    return (
      link("settings", bySettings()) ??
      link("folder", byFolder()) ??
      link("outputs", byOutputs()) ?? { backend, keys, basis: undefined, producers: [] }
    );
  }

  /** The texts that a setting can have, with a wildcard for each part that is not known. */
  patternsOf(reader: Declaration, name: string): string[] {
    const settings = (entry: EntryNode | undefined): EntryNode[] =>
      entry ? bodiesOf(entry.value).flatMap((body) => body.entries) : [];
    const config = settings(entryNamed(reader.body, "config"));
    const all = [...config, ...settings(config.find((entry) => entry.name === "workspaces"))];
    const spell = (setting: string): string[] => {
      const entry = all.findLast((each) => each.name === setting);
      return entry ? this.#spell(entry.value, MAX_DEPTH) : [];
    };
    switch (`${backendOf(reader)}.${name}`) {
      case "local.path":
        return spell(name).flatMap((path) =>
          path.startsWith(WILDCARD) ? path : this.#rootsAbove(reader).map((root) => resolve(root, path)),
        );
      case "gcs.prefix":
        return [...spell(name), ...spell("path").map(prefixOfObject)].map(withoutSlashes);
      case "consul.path":
        return spell(name).map(withoutSlashes);
      case "remote.name":
        return [...spell(name), ...spell("prefix").map((prefix) => prefix + WILDCARD)];
      case "s3.key":
      case "azurerm.key": {
        const clean = backendOf(reader) === "s3" ? cleanKey : String;
        // An empty step comes from a default of "", which stands for a value that the command line gives.
        return spell(name).flatMap((key) => [...new Set([key.replace(/(?<=^|\/)(?=\/)/g, WILDCARD), key].map(clean))]);
      }
      default:
        return spell(name);
    }
  }

  #spell(expression: Expression, depth: number): string[] {
    const { workspace, before, references, flow } = this.#facts;
    const node = unwrap(expression);
    if (isReferenceTo(node, "path.module")) return workspace.modulesOf(node.file).map(({ folder }) => folder);
    if (isReferenceTo(node, "path.root", "path.cwd")) return this.#rootsAbove(node);
    const value = before.of(outermost(node));
    if (isKnownInSight(value)) return [...value.texts];
    if (depth === 0 || workspace.repository.isPrivate(node.file.path)) return [WILDCARD];

    const spell = (inner: Expression | undefined): string[] => (inner ? this.#spell(inner, depth - 1) : [WILDCARD]);
    const anyOf = (choices: readonly (Expression | undefined)[]): string[] =>
      choices.length > 0 && choices.length <= MAX_SPELLINGS ? [...new Set(choices.flatMap(spell))] : [WILDCARD];
    if (node.kind === "conditional") return anyOf([node.whenTrue, node.whenFalse]);
    if (node.kind === "template") {
      const isPlain = node.parts.every((part) => part.kind !== "directive");
      const parts = node.parts.map((part) => (part.kind === "text" ? [part.value] : spell(part.expression)));
      return isPlain ? concatenate(parts) : [WILDCARD];
    }
    if (isCall(node, "format")) {
      const [pattern, ...args] = node.args;
      const pieces = literalText(pattern)?.split(/%[sdv]/);
      if (!pieces || pieces.some((piece) => piece.includes("%"))) return [WILDCARD];
      return concatenate(
        pieces.flatMap((piece, index) => (index === 0 ? [[piece]] : [spell(args[index - 1]), [piece]])),
      );
    }
    const named = references.resolve(node);
    if (named?.rest.length !== 0) return [WILDCARD];
    const { declaration, module } = named;
    if (declaration.kind === "local") return spell(valueEntryOf(declaration, module)?.value);
    return anyOf(declaration.kind === "variable" ? flow.inputsOf(declaration).map((input) => input.value) : []);
  }

  /** The working folders that the file is run from. */
  #rootsAbove({ file }: Pick<Declaration, "file">): string[] {
    const { workspace } = this.#facts;
    const modules = new Set(workspace.modulesOf(file));
    for (const module of modules) for (const { caller } of workspace.callsTo(module)) modules.add(caller);
    return [...modules].filter((module) => workspace.callsTo(module).length === 0).map(({ folder }) => folder);
  }

  #isRoot({ folder }: StateHome): boolean {
    const { workspace } = this.#facts;
    return workspace.callsTo(workspace.moduleAt(folder)).length === 0;
  }

  readonly #homesOf: (backend: string) => readonly StateHome[] = memoize((backend) =>
    this.#facts.remoteStates.homes().filter((home) => home.backend === backend),
  );

  readonly #homesByName: (backend: string) => ReadonlyMap<string, StateHome[]> = memoize((backend) =>
    Map.groupBy(this.#homesOf(backend), ({ folder }) => basename(folder)),
  );

  readonly #tellingKeys: (backend: string) => KeyIndex<StateHome> = memoize((backend) => {
    const keyed = [...this.#homesByKey(backend)].filter(([key]) => isTelling(key));
    return new KeyIndex(keyed.flatMap(([key, homes]) => homes.map((home) => [key, home] as const)));
  });

  /** So that a key which is known in full needs no search. */
  readonly #homesByKey: (backend: string) => ReadonlyMap<string, StateHome[]> = memoize((backend) => {
    const index = new Map<string, StateHome[]>();
    for (const home of this.#homesOf(backend)) {
      for (const key of this.#spellings(home)(STATE_SETTINGS[backend]?.[0] ?? "")) addToGroup(index, key, home);
    }
    return index;
  });

  readonly #spellings: (home: StateHome) => (name: string) => readonly string[] = memoize((home) =>
    memoize((name) => [...new Set(spellingsOf(home, name))]),
  );

  readonly #outputsIn: (folder: string) => ReadonlySet<string> = memoize((folder) => {
    const { workspace } = this.#facts;
    const names = outputNamesIn(workspace.repository.disk, folder);
    if (!names.includes(IN_JSON)) return new Set(names);
    return new Set(
      workspace
        .moduleAt(folder)
        .ofKind("output")
        .map(({ name }) => name),
    );
  });
}

export function backendOf(reader: Declaration): string {
  return kindOfBackend(literalText(entryNamed(reader.body, "backend")?.value) ?? "");
}

function concatenate(parts: readonly (readonly string[])[]): string[] {
  return parts.reduce<string[]>(
    (heads, tails) =>
      heads.flatMap((head) =>
        (heads.length * tails.length > MAX_SPELLINGS ? [WILDCARD] : tails).map((tail) => head + tail),
      ),
    [""],
  );
}

/** How many of the folder's last names the key ends in: `prod/vpc.tfstate` has two of `live/prod/vpc`. */
function sharedSteps(key: string, folder: string): number {
  const steps = stepsOf(key);
  const names = folder.split(/[\\/]/);
  const shared = steps.toReversed().findIndex((step, index) => step !== names.at(-1 - index));
  return shared === -1 ? steps.length : shared;
}

function stepsOf(key: string): string[] {
  return key.replace(/(?:\/terraform|\/default)?\.tfstate$|\/$/, "").split("/");
}

function plainName(name: string): string {
  return name.toLowerCase().replaceAll("-", "_");
}
