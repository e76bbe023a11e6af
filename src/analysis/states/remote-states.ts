/** What passes through `terraform_remote_state`: who reads an output, and what they get. */

import { addToGroup, distinct } from "../../support/collections.ts";
import { letterPattern, namesIn } from "../../support/letters.ts";
import { memoize, once } from "../../support/memoize.ts";
import type { Name, ReferenceNode } from "../../syntax/nodes.ts";
import { entryNamed } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import { textSearch } from "../../workspace/file-cache.ts";
import type { Module } from "../../workspace/module.ts";
import { survey } from "../../workspace/survey.ts";
import type { Facts } from "../facts.ts";
import { type Binding, isInstanceStep } from "../names/references.ts";
import type { Evaluator } from "../values/evaluator.ts";
import type { Reader } from "../values/flow.ts";
import {
  isOnly,
  makeValue,
  member,
  SCALAR,
  Trait,
  Type,
  UNKNOWN,
  union,
  type Value,
  withTraits,
  withTypes,
} from "../values/value.ts";
import { findStateHomes, type StateHome } from "./backends.ts";
import { readStateOutputs } from "./state-file.ts";
import { backendOf, type StateLink, StateLinks } from "./state-links.ts";

const READ_STEPS = letterPattern(String.raw`terraform_remote_state\.[^.\s]+\.([\p{L}\p{N}_.*-]+)`, "g");

const namesRead = (text: string): string[] => namesIn(text, READ_STEPS).flatMap((steps) => steps.split("."));
const namesReadIn = textSearch(namesRead);

/** For each name, the folders that might read it from some remote state. */
const foldersByNameIn = survey(({ folders, disk }) => {
  const index = new Map<string, string[]>();
  for (const folder of folders) for (const name of distinct(namesReadIn(disk, folder))) addToGroup(index, name, folder);
  return index;
}, namesRead);

export class RemoteStates {
  readonly #facts: Facts;
  readonly #links: StateLinks;

  constructor(facts: Facts) {
    this.#facts = facts;
    this.#links = new StateLinks(facts);
  }

  /** Every module's state: in a backend, or in its own folder. */
  readonly homes: () => readonly StateHome[] = once(() =>
    findStateHomes(this.#facts.workspace.repository, this.#facts.workspace),
  );

  readonly linkOf: (reader: Declaration) => StateLink = memoize((reader) =>
    this.#links.find(reader, this.outputsNeededBy(reader)),
  );

  /** The outputs that code reads from it, and that its `defaults` do not cover. */
  outputsNeededBy(reader: Declaration): string[] {
    const { references, before } = this.#facts;
    const read = references
      .to(reader)
      .flatMap((reference) => this.#attributesOf(reference).find(({ text }) => text !== "outputs")?.text ?? []);
    const defaults = entryNamed(reader.body, "defaults");
    const optional = defaults && before.of(defaults.value).fields;
    return distinct(read).filter((name) => !optional?.has(name));
  }

  /** Whether the reader gets an output of that name. Absent where neither the state nor its producer is in sight. */
  hasOutput(reader: Declaration, name: string): boolean | undefined {
    const defaults = entryNamed(reader.body, "defaults");
    if (defaults && this.#facts.before.of(defaults.value).fields?.has(name)) return true;
    const producers = this.producersOf(reader);
    if (producers.length === 0) return this.#storedOutputs(reader)?.has(name);
    const having = producers.filter((producer) => producer.find(`output.${name}`));
    if (having.length > 0) return having.length === producers.length || undefined;
    // It may stand in a file that cannot be read.
    return producers.some(({ failures }) => failures.length > 0) ? undefined : false;
  }

  /** It reads a local state, and the file is there. */
  isOnDisk(reader: Declaration): boolean {
    return this.#storedOutputs(reader) !== undefined;
  }

  /** Several where the settings leave a choice, and none where the state is written elsewhere. */
  producersOf(reader: Declaration): readonly Module[] {
    return this.linkOf(reader).producers;
  }

  /** The references, anywhere in the repository, that read this output of the producer's state. */
  readersOf(producer: Module, output: string): readonly Reader[] {
    if (this.#facts.workspace.callsTo(producer).length > 0) return [];
    return this.#readersByProducer(output).get(producer) ?? [];
  }

  readonly #readersByProducer: (output: string) => ReadonlyMap<Module, readonly Reader[]> = memoize((output) => {
    const { workspace, references } = this.#facts;
    const readers = new Map<Module, Reader[]>();
    for (const module of this.#foldersByName().get(output)?.map(workspace.moduleAt) ?? []) {
      for (const declaration of remoteStatesIn(module)) {
        for (const reference of references.inModule(module, declaration.address)) {
          const attributes = this.#attributesOf(reference);
          if (!attributes.some(({ text }) => text === output)) continue;
          const [name] = this.outputSteps({ module, declaration }, attributes);
          if (name?.text !== output) continue;
          const reader = { reference, steps: reference.steps.indexOf(name) + 1 };
          for (const producer of this.producersOf(declaration)) addToGroup(readers, producer, reader);
        }
      }
    }
    return readers;
  });

  /** The output is in a state that another configuration can read: one in a backend, or one that is read here. */
  mayBeRead(output: Declaration): boolean {
    return this.#facts.workspace.modulesOf(output.file).some((module) => this.#isShared(module));
  }

  readonly #isShared: (module: Module) => boolean = memoize(
    (module) =>
      module.ofKind("terraform").some(({ body }) => entryNamed(body, "backend")) ||
      module.ofKind("output").some(({ name }) => this.readersOf(module, name).length > 0),
  );

  /** The steps of a reference from the output's name on, without the `outputs` that the newer dialect puts first. */
  outputSteps(reader: Binding, attributes: readonly Name[]): readonly Name[] {
    return attributes[0]?.text === "outputs" && !this.hasOutputNamedOutputs(reader, attributes[0])
      ? attributes.slice(1)
      : attributes;
  }

  /** Only a file that is still 0.11 can mean an output by that step. */
  hasOutputNamedOutputs({ declaration, module }: Binding, step: Name): boolean {
    const isLegacy = this.#facts.references
      .inModule(module, declaration.address)
      .some(({ steps, isLegacy }) => isLegacy && steps.includes(step));
    if (!isLegacy) return false;
    return (
      this.producersOf(declaration).some((producer) => producer.find("output.outputs")) ||
      (this.#storedOutputs(declaration)?.has("outputs") ?? false)
    );
  }

  /** Holds before and after the producer migrates: until then every scalar is a string. */
  valueOf({ declaration }: Binding, output: string, evaluator: Evaluator): Value {
    const producers = this.producersOf(declaration).filter((producer) => producer.find(`output.${output}`));
    const produced =
      producers.length > 0
        ? union(producers.map((producer) => evaluator.outputOf(producer, output)))
        : this.#storedOutputs(declaration)?.get(output);
    const defaults = entryNamed(declaration.body, "defaults");
    const fallback = defaults && evaluator.of(defaults.value).fields?.get(output);
    const known = produced ?? (fallback && isOnly(fallback, SCALAR) ? withTypes(UNKNOWN, SCALAR) : UNKNOWN);
    // A producer elsewhere may migrate at any time, and its "1" is `true` from then on.
    return withTraits(asStoredBy011(union([known, fallback])), producers.length > 0 ? 0 : Trait.callersText);
  }

  readonly #storedOutputs: (reader: Declaration) => ReadonlyMap<string, Value> | undefined = memoize((reader) => {
    if (backendOf(reader) !== "local") return undefined;
    const { disk } = this.#facts.workspace.repository;
    const states = this.#links
      .patternsOf(reader, "path")
      .map((path) => readStateOutputs(disk.readIfPossible(path) ?? ""));
    if (states.length === 0 || states.includes(undefined)) return undefined;
    const names = states.flatMap((outputs) => [...(outputs?.keys() ?? [])]);
    return new Map(names.map((name) => [name, union(states.map((outputs) => outputs?.get(name)))]));
  });

  #attributesOf({ steps }: ReferenceNode): readonly Name[] {
    return steps.slice(isInstanceStep(steps[3]) ? 4 : 3);
  }

  readonly #foldersByName: () => ReadonlyMap<string, readonly string[]> = once(() =>
    foldersByNameIn(this.#facts.workspace.repository),
  );
}

export function remoteStatesIn(module: Module): Declaration[] {
  return module.declarations.filter(({ type }) => type === "terraform_remote_state");
}

function asStoredBy011(value: Value): Value {
  const types =
    value.types & SCALAR ? value.types | Type.string : value.types & Type.set ? value.types | Type.list : value.types;
  const fields = value.fields && new Map([...value.fields].map(([key, field]) => [key, asStoredBy011(field)]));
  const traits = value.traits & ~(Trait.sensitive | Trait.flag);
  return makeValue(types, traits, value.texts, value.element && asStoredBy011(member(value)), fields, value.schema);
}
