/** A Terragrunt unit: a folder with settings, which runs one module against one state. */
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { distinct } from "../../support/collections.ts";
import { isInside } from "../../support/paths.ts";
import type { Expression, ObjectNode } from "../../syntax/nodes.ts";
import { bodiesOf, entryNamed } from "../../syntax/tree.ts";
import { blocksNamed } from "../declarations.ts";
import { pathIn } from "../disk.ts";
import { isAutoLoaded } from "../file-names.ts";
import { localFolder } from "../module-sources.ts";
import { ancestorsOf, type Repository } from "../repository.ts";
import { patternOf, UNKNOWN_PART } from "../scripts.ts";
import { argumentIn, type Place, readSettings, type Settings, textOf, textsOf, UNIT_FILES } from "./settings.ts";

/** An expression, and what it gives in this unit. A part that only a run can tell is `UNKNOWN_PART`. */
export interface Setting {
  readonly text: string;
  readonly node: Expression;
}

export interface RemoteState {
  readonly backend: string;
  readonly body: ObjectNode;
  readonly config: ReadonlyMap<string, Setting>;
}

/** `extra_arguments`, or a hook. */
export interface NamedBlock {
  readonly body: ObjectNode;
  readonly place: Place;
}

/** One `-var` or one `-var-file`. The environment may choose among several files. */
export type VariableOption =
  | { readonly kind: "value"; readonly name: string; readonly value: Setting }
  | { readonly kind: "file"; readonly paths: readonly string[] };

export class Unit {
  readonly folder: string;
  /** Of its settings, with no link resolved. */
  readonly path: string;
  /** Terragrunt reads the file without being told to. */
  readonly isFoundByName: boolean;
  readonly own: Settings;
  /** The file that it includes. */
  readonly parent: Settings | undefined;
  /** It has an `include`, and the file is not there or cannot be read. */
  readonly lacksParent: boolean;
  readonly source: Setting | undefined;
  /** Where its code is: its own folder if it has no source. Absent where the source is remote or unknown. */
  readonly moduleFolder: string | undefined;
  readonly #repository: Repository;
  #variableOptions: readonly VariableOption[] | undefined;

  constructor(path: string, own: Settings, repository: Repository) {
    const { disk } = repository;
    const folder = dirname(path);
    this.folder = folder;
    this.path = path;
    this.isFoundByName = UNIT_FILES.includes(basename(path));
    this.own = own;
    this.#repository = repository;
    const include = argumentIn(own, "include", "path");
    const included = include && textOf(include, { disk, folder, settings: own, takesDefaults: true });
    this.parent = included === undefined ? undefined : readSettings(disk, this.pathOf(included));
    this.lacksParent = !this.parent && entryNamed(own.body, "include") !== undefined;

    const place = this.#places.findLast(({ settings }) => argumentIn(settings, "terraform", "source"));
    const node = place && argumentIn(place.settings, "terraform", "source");
    const text = place && node ? textOf(node, { ...place, takesDefaults: true }) : "";
    this.source = node && text !== "" ? { text, node } : undefined;
    this.moduleFolder = this.source ? this.#localFolder(text.replace(/^file:\/\//, "")) : folder;
  }

  /** An absolute source that is not there names the repository as a container mounts it, so only its end can match. */
  #localFolder(source: string): string | undefined {
    const { disk, root } = this.#repository;
    const folder = localFolder(disk, this.folder, source);
    if (folder !== undefined || !isAbsolute(source)) return folder;
    const steps = source.split("/").filter(Boolean);
    const ends = steps.slice(1, -1).map((_, index) => steps.slice(index + 1).join("/"));
    const above = ancestorsOf(this.folder).filter((each) => isInside(each, root));
    return ends
      .flatMap((end) => above.map((each) => join(each, end)))
      .find((each) => disk.list(each).configuration.length > 0);
  }

  /** The parent's first, since the unit's own settings replace those. */
  get #places(): Place[] {
    const parentFolder = this.parent && dirname(this.parent.file.path);
    const { folder, own, parent } = this;
    const { disk } = this.#repository;
    return (parent ? [parent, own] : [own]).map((settings) => ({ disk, folder, settings, parentFolder }));
  }

  placeIn(settings: Settings): Place {
    return this.#places.find((place) => place.settings.file === settings.file) as Place;
  }

  pathOf(text: string): string {
    return resolve(this.folder, text.replaceAll("\\", "/"));
  }

  /** `skip`, or an `exclude` that always holds. */
  get isSkipped(): boolean {
    const condition = entryNamed(this.own.body, "skip")?.value ?? argumentIn(this.own, "exclude", "if");
    return condition !== undefined && textOf(condition, this.placeIn(this.own)) === "true";
  }

  /** The folders of the units that run before it. */
  get dependencies(): string[] {
    const places = this.#places.filter(({ settings }) => entryNamed(settings.body, "dependencies"));
    const listed = (this.own.isLegacy ? places.slice(-1) : places).flatMap((place) =>
      textsOf(argumentIn(place.settings, "dependencies", "paths"), place),
    );
    const read = this.#places.flatMap((place) =>
      blocksNamed(place.settings.body, "dependency", 1).flatMap(({ body }) => {
        const path = entryNamed(body, "config_path");
        return path ? [textOf(path.value, place)] : [];
      }),
    );
    const known = [...listed, ...read].filter((text) => !text.includes(UNKNOWN_PART));
    return distinct(known.map((text) => this.#repository.disk.realPath(this.pathOf(text))));
  }

  get remoteState(): RemoteState | undefined {
    const place = this.#places.findLast(({ settings }) => entryNamed(settings.body, "remote_state"));
    const body = blocksNamed(place?.settings.body, "remote_state").at(-1)?.body;
    const backend = entryNamed(body, "backend");
    if (!place || !body || !backend) return undefined;
    const config = new Map(settingsIn(entryNamed(body, "config")?.value, place));
    return { backend: textOf(backend.value, place), body, config };
  }

  /** The unit's own block takes the place of the parent's of the same name. */
  blocks(type: "extra_arguments" | "before_hook" | "after_hook"): NamedBlock[] {
    const named = this.#places.flatMap((place) =>
      blocksNamed(place.settings.body, "terraform")
        .flatMap(({ body }) => blocksNamed(body, type, 1))
        .map(({ labels, body }) => [labels[0]?.text, { body, place }] as const),
    );
    return [...new Map(named).values()];
  }

  /** The `TF_VAR_` entries of `env_vars`, by the variable's name. They rank below every variable file. */
  get environmentValues(): [name: string, value: Setting][] {
    return this.blocks("extra_arguments")
      .flatMap(({ body, place }) => settingsIn(entryNamed(body, "env_vars")?.value, place))
      .flatMap(([name, value]) => (name.startsWith("TF_VAR_") ? [[name.slice("TF_VAR_".length), value]] : []));
  }

  /** The variable files in its own folder that an engine loads unasked, in that order. */
  get automaticFiles(): string[] {
    const paths = this.#repository.disk.list(this.folder).variables.filter(isAutoLoaded);
    const isFirst = (path: string): boolean => basename(path).startsWith("terraform.tfvars");
    return [...paths.filter(isFirst), ...paths.filter((path) => !isFirst(path))].map(this.#repository.disk.realPath);
  }

  /** What `extra_arguments` give the engine, in order. They rank above the automatic files. */
  get variableOptions(): readonly VariableOption[] {
    this.#variableOptions ??= this.#readVariableOptions();
    return this.#variableOptions;
  }

  #readVariableOptions(): VariableOption[] {
    return this.blocks("extra_arguments").flatMap(({ body, place }): VariableOption[] => {
      const node = entryNamed(body, "arguments")?.value as Expression;
      const words = textsOf(node, place);
      const options = words.flatMap((word, index): VariableOption[] => {
        const [, flag, operand = words[index + 1] ?? ""] = /^--?(var|var-file)(?:=(.*))?$/s.exec(word) ?? [];
        const [, name, text = ""] = /^([\w-]+)=(.*)$/s.exec(operand) ?? [];
        if (flag === "var-file") return [{ kind: "file", paths: this.#variableFilesAt(operand) }];
        return flag && name ? [{ kind: "value", name, value: { text, node } }] : [];
      });
      const files = ["required_var_files", "optional_var_files"]
        .flatMap((name) => textsOf(entryNamed(body, name)?.value, place))
        .map((text): VariableOption => ({ kind: "file", paths: this.#variableFilesAt(text) }));
      return [...options, ...files];
    });
  }

  /** The files that `extra_arguments` name and that exist. */
  get namedFiles(): string[] {
    return distinct(this.variableOptions.flatMap((option) => (option.kind === "file" ? option.paths : [])));
  }

  /** The configuration files that are laid over its module: those in its own folder, and those that a hook copies. */
  get addedFiles(): string[] {
    const { disk } = this.#repository;
    const own = disk.list(this.folder).configuration;
    const copied = [...this.blocks("before_hook"), ...this.blocks("after_hook")]
      .flatMap(({ body, place }) => copiedBy(textsOf(entryNamed(body, "execute")?.value, place)))
      .map((text) => text.replaceAll("*", UNKNOWN_PART).replace(/\/\.?$/, `/${UNKNOWN_PART}`))
      .flatMap((text) => this.#filesAt(text))
      .filter((path) => disk.list(dirname(path)).configuration.includes(path))
      .filter((path) => !own.includes(join(this.folder, basename(path))));
    return distinct([...(this.moduleFolder === this.folder ? [] : own.map(disk.realPath)), ...copied]);
  }

  #variableFilesAt(text: string): string[] {
    return text === UNKNOWN_PART ? [] : this.#filesAt(text.endsWith(UNKNOWN_PART) ? `${text}.tfvars` : text);
  }

  /** A relative path starts where the engine runs, among the unit's files and its module's. */
  #filesAt(text: string): string[] {
    const { disk, folders } = this.#repository;
    // Not even its folder is known.
    if (text.startsWith(UNKNOWN_PART) && !/^\0[^\0/]*\.tfvars$/.test(text)) return [];
    const bases = isAbsolute(text) ? [this.folder] : distinct([this.folder, this.moduleFolder ?? this.folder]);
    const found = bases.map((base) => {
      const path = resolve(base, text.replaceAll("\\", "/").replaceAll(UNKNOWN_PART, "*"));
      if (!text.includes(UNKNOWN_PART)) return disk.list(dirname(path)).files.includes(basename(path)) ? [path] : [];
      const pattern = new RegExp(`^${patternOf(path.replaceAll(sep, "/").replaceAll("*", UNKNOWN_PART))}$`);
      return (dirname(path).includes("*") ? folders : [dirname(path)])
        .flatMap((folder) => disk.list(folder).files.map((name) => pathIn(folder, name)))
        .filter((each) => pattern.test(each.replaceAll(sep, "/")) && !isAutoLoaded(each));
    });
    return (found.find((paths) => paths.length > 0) ?? []).map(disk.realPath);
  }
}

function settingsIn(map: Expression | undefined, place: Place): [string, Setting][] {
  return (map ? bodiesOf(map) : [])
    .flatMap(({ entries }) => entries)
    .map(({ name = "", value }) => [name, { text: textOf(value, place), node: value }]);
}

/** The paths that a command copies or links into the folder in which it runs. */
export function copiedBy(command: readonly string[]): string[] {
  const [program = "", ...words] = command;
  if (/(?:^|\/)(?:ba)?sh$/.test(program) && words[0] === "-c") {
    const commands = (words[1] ?? "").replace(/["']/g, "").split(/&&|;|\n/);
    return commands.flatMap((each) => copiedBy(each.trim().split(/\s+/)));
  }
  const operands = words.filter((word) => !word.startsWith("-"));
  const isCopy = /(?:^|\/)(?:cp|ln)$/.test(program) && /^(?:\.\/?|(?:\.\/)?[^/]+\.tf)$/.test(operands.at(-1) ?? "");
  return isCopy ? operands.slice(0, -1) : [];
}
