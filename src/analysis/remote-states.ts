/** Links each `terraform_remote_state` to the module that writes that state. */
import { basename, join, resolve, sep } from "node:path";
import { memoize, once } from "../memoize.ts";
import type { EntryNode, Expression, Name, ReferenceNode } from "../syntax/nodes.ts";
import { bodiesOf, entryNamed, literalText, outermost, unwrap } from "../syntax/tree.ts";
import type { Declaration } from "../workspace/declarations.ts";
import { roleOf } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import type { Analysis } from "./analysis.ts";
import { findStateHomes, STATE_SETTINGS, type StateHome } from "./backends.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Reader } from "./flow.ts";
import { type Binding, isInstanceStep, isReferenceTo } from "./references.ts";
import { readStateOutputs } from "./state-file.ts";
import { isFullyKnown, isOnly, member, SCALAR, Trait, Type, UNKNOWN, union, type Value, withTypes } from "./value.ts";

const WILDCARD = "\0";

export class RemoteStates {
  readonly #analysis: Analysis;

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
  }

  /** Every module's state: in a backend, or in its own folder. */
  readonly homes: () => readonly StateHome[] = once(() => findStateHomes(this.#analysis.workspace.repository));

  /** Several where the settings leave a choice, and none where the state is written elsewhere. */
  readonly producersOf: (reader: Declaration) => readonly Module[] = memoize((reader) => {
    const { workspace, references } = this.#analysis;
    const backend = literalText(entryNamed(reader.body, "backend")?.value) ?? "";
    const patterns = new Map((STATE_SETTINGS[backend] ?? []).map((name) => [name, this.#patternsOf(reader, name)]));
    const naming = [...patterns].find(([, each]) => each.length > 0);
    if (!naming) return [];
    const matches = (home: StateHome, name: string): boolean | undefined =>
      home.settings.get(name)?.some((value) => patterns.get(name)?.some((pattern) => matchesPattern(pattern, value)));
    const candidates = this.homes().filter((home) => home.backend.startsWith(backend.slice(0, 5)));
    let homes = candidates.filter(
      (home) =>
        matches(home, naming[0]) &&
        [...patterns].every(([name, each]) => each.length === 0 || matches(home, name) !== false),
    );
    // Wrappers such as Terragrunt name a state after its folder.
    if (homes.length === 0)
      homes = candidates.filter(
        (home) => !home.settings.has(naming[0]) && naming[1].some((key) => namesFolder(key, home.folder)),
      );

    const read = references
      .to(reader)
      .flatMap((reference) => this.#attributesOf(reference).find(({ text }) => text !== "outputs")?.text ?? []);
    const modules = homes
      .map((home) => workspace.moduleAt(home.folder))
      .filter((module) => !module.files.includes(reader.file) && module.failures.length === 0);
    const isExact = naming[1].every((pattern) => !pattern.includes(WILDCARD)) && modules.length === 1;
    return isExact || read.length === 0
      ? modules
      : modules.filter((module) => read.some((name) => module.find(`output.${name}`)));
  });

  /** The references, anywhere in the repository, that read this output of the producer's state. */
  readersOf(producer: Module, output: string): Reader[] {
    const { workspace, references } = this.#analysis;
    if (workspace.callsTo(producer).length > 0) return [];
    const modules = this.#readingFolders().flatMap(({ folder, names }) =>
      names.has(output) ? [workspace.moduleAt(folder)] : [],
    );
    return modules.flatMap((module) =>
      remoteStatesIn(module).flatMap((declaration) =>
        references.inModule(module, declaration.address).flatMap((reference) => {
          const attributes = this.#attributesOf(reference);
          if (!attributes.some(({ text }) => text === output) || !this.producersOf(declaration).includes(producer))
            return [];
          const [name] = this.outputSteps({ module, declaration }, attributes);
          return name?.text === output ? [{ reference, steps: reference.steps.indexOf(name) + 1 }] : [];
        }),
      ),
    );
  }

  /** The output is in a state that another configuration can read: one in a backend, or one that is read here. */
  mayBeRead(output: Declaration): boolean {
    return this.#analysis.workspace.modulesOf(output.file).some((module) => this.#isShared(module));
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
    const isLegacy = this.#analysis.references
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
    return asStoredBy011(union([known, fallback]));
  }

  readonly #storedOutputs: (reader: Declaration) => ReadonlyMap<string, Value> | undefined = memoize((reader) => {
    if (literalText(entryNamed(reader.body, "backend")?.value) !== "local") return undefined;
    const { disk } = this.#analysis.workspace.repository;
    const states = this.#patternsOf(reader, "path").map((path) => readStateOutputs(disk.readIfPossible(path) ?? ""));
    if (states.length === 0 || states.includes(undefined)) return undefined;
    const names = states.flatMap((outputs) => [...(outputs?.keys() ?? [])]);
    return new Map(names.map((name) => [name, union(states.map((outputs) => outputs?.get(name)))]));
  });

  #attributesOf({ steps }: ReferenceNode): readonly Name[] {
    return steps.slice(isInstanceStep(steps[3]) ? 4 : 3);
  }

  /** The texts that a setting can have, with a wildcard for each part that is not known. */
  #patternsOf(reader: Declaration, name: string): string[] {
    const settings = (entry: EntryNode | undefined): EntryNode[] =>
      entry ? bodiesOf(entry.value).flatMap((body) => body.entries) : [];
    const config = settings(entryNamed(reader.body, "config"));
    const setting = [...config, ...settings(config.find((entry) => entry.name === "workspaces"))].findLast(
      (entry) => entry.name === name,
    );
    if (!setting) return [];
    const folder = this.#analysis.workspace.modulesOf(reader.file)[0]?.folder ?? "";
    const patterns = this.#spell(setting.value, folder);
    const isLocalPath = name === "path" && literalText(entryNamed(reader.body, "backend")?.value) === "local";
    return patterns
      .filter((pattern) => pattern !== WILDCARD)
      .map((pattern) => (isLocalPath && pattern[0] !== WILDCARD ? resolve(folder, pattern) : pattern));
  }

  #spell(expression: Expression, folder: string): string[] {
    const node = unwrap(expression);
    if (isReferenceTo(node, "path.module", "path.root", "path.cwd")) return [folder];
    const value = this.#analysis.before.of(outermost(node));
    if (isFullyKnown(value)) return [...value.texts];
    if (node.kind !== "template") return [WILDCARD];
    return node.parts.reduce(
      (heads, part) => {
        const tails =
          part.kind === "text" ? [part.value] : part.expression ? this.#spell(part.expression, folder) : [WILDCARD];
        return heads.flatMap((head) =>
          (heads.length * tails.length > 16 ? [WILDCARD] : tails).map((tail) => head + tail),
        );
      },
      [""],
    );
  }

  /** The folders that read some remote state, with every name that they might read from it. */
  readonly #readingFolders: () => readonly { folder: string; names: ReadonlySet<string> }[] = once(() => {
    const { folders, disk } = this.#analysis.workspace.repository;
    return folders.flatMap((folder) => {
      const texts = disk
        .list(folder)
        .files.flatMap((name) => (roleOf(name) === "configuration" && disk.readIfPossible(join(folder, name))) || []);
      const names = texts.flatMap((text) =>
        [...text.matchAll(/terraform_remote_state\.[^.\s]+\.([\p{L}\p{N}_.*-]+)/gu)].flatMap(([, steps = ""]) =>
          steps.split("."),
        ),
      );
      return names.length > 0 ? [{ folder, names: new Set(names) }] : [];
    });
  });
}

export function remoteStatesIn(module: Module): Declaration[] {
  return module.declarations.filter(({ type }) => type === "terraform_remote_state");
}

function asStoredBy011(value: Value): Value {
  const types =
    value.types & SCALAR ? value.types | Type.string : value.types & Type.set ? value.types | Type.list : value.types;
  const fields = value.fields && new Map([...value.fields].map(([key, field]) => [key, asStoredBy011(field)]));
  return {
    ...value,
    types,
    traits: value.traits & ~(Trait.sensitive | Trait.flag),
    element: value.element && asStoredBy011(member(value)),
    fields,
  };
}

function matchesPattern(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split(WILDCARD);
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of pieces)
    at = text.includes(piece, at) ? text.indexOf(piece, at) + piece.length : Number.POSITIVE_INFINITY;
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** `prod/vpc.tfstate` and `prod/vpc/terraform.tfstate` both name a folder `vpc`. */
function namesFolder(key: string, folder: string): boolean {
  return (
    basename(key.replace(/(?:\/terraform|\/default)?\.tfstate$|\/$/, "").replaceAll("/", sep)) === basename(folder)
  );
}
