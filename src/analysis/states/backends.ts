/** Where each root module keeps its state. Found by a text search, so that only the modules that match are parsed. */

import { join, posix, resolve } from "node:path";
import type { Disk } from "../../workspace/disk.ts";
import { textSearch } from "../../workspace/file-cache.ts";
import { roleOf } from "../../workspace/file-names.ts";
import type { Repository } from "../../workspace/repository.ts";
import { survey } from "../../workspace/survey.ts";
import type { Unit } from "../../workspace/terragrunt/unit.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Stands for a part of a setting that is not known. */
export const WILDCARD = "\0";

/** The settings that together name one state, for each kind of backend. The first is the most telling. */
export const STATE_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  s3: ["key", "bucket"],
  gcs: ["prefix", "bucket"],
  azurerm: ["key", "container_name", "storage_account_name"],
  consul: ["path", "address"],
  local: ["path"],
  remote: ["name", "organization", "hostname"],
  atlas: ["name"],
  http: ["address"],
  pg: ["schema_name", "conn_str"],
};

export interface StateHome {
  readonly folder: string;
  readonly backend: string;
  /** A setting has several values where partial configuration gives one for each environment. */
  readonly settings: ReadonlyMap<string, readonly string[]>;
}

type Setting = readonly [name: string, value: string];

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*")|<<-?(\w+)\r?\n[\s\S]*?\n\s*\2\b|(?:#|\/\/).*|\/\*[\s\S]*?\*\//g;
const STRING_OR_BRACE = /"(?:[^"\\\n]|\\.)*"|[{}]/g;
const TERRAFORM_BLOCK = /(?:^\s*|[{,]\s*")"?terraform"?[\s=:[]*(?=\{|backend\b)/gm;
const BACKEND_BLOCK = /\b(?:backend"?[\s=:[{]*"?(\w+)|cloud)"?[\s=:[]*\{/;
const SETTING = /\b(\w+)"?\s*[=:]\s*"([^"\n]*)"/g;
const COMMAND_LINE_SETTING = /-backend-config[= ]["']?(\w+)=["']?([^\s"']+)/g;
const SHELL_VALUE = /\$+(?:\{[^}]*\}|\([^)]*\)?|\w+)/g;
const SETTINGS_FILE = /backend|\.(?:hcl|conf|config)$/;
const SCRIPT = /^Makefile$|\.(?:sh|mk)$/;

/** The name under which a backend's readers and writers meet. */
export function kindOfBackend(name: string): string {
  return name === "azure" ? "azurerm" : name === "cloud" ? "remote" : name;
}

export const findStateHomes: (repository: Repository, workspace: Workspace) => readonly StateHome[] = survey(
  stateHomesIn,
  backendBlocksOf,
);

function stateHomesIn({ disk, folders }: Repository, workspace: Workspace): StateHome[] {
  return folders.flatMap((folder) => {
    if (!workspace.holdsModule(folder)) return [];
    const ofUnits = workspace.units.running(folder).flatMap((unit) => homeOfUnit(unit, folder, disk));
    if (ofUnits.length > 0) return ofUnits;
    const block = backendBlocksIn(disk, folder).at(-1);
    const backend = kindOfBackend(block?.name ?? "local");
    const own = block?.settings ?? [];
    const isPartial = block && STATE_SETTINGS[backend]?.some((name) => !own.some(([given]) => given === name));
    const settings = new Map<string, string[]>();
    for (const [name, value] of [...own, ...(isPartial ? partialSettings(disk, folder) : [])])
      settings.set(name, [...(settings.get(name) ?? []), value]);
    if (backend === "local") {
      const paths = settings.get("path") ?? ["terraform.tfstate"];
      settings.set(
        "path",
        paths.map((path) => resolve(folder, path)),
      );
    }
    return [{ folder, backend, settings }];
  });
}

/** Terragrunt's `remote_state` completes the module's backend, in another way for each unit. */
function homeOfUnit(unit: Unit, folder: string, disk: Disk): StateHome[] {
  const state = unit.remoteState;
  if (!state) return [];
  const backend = kindOfBackend(state.backend);
  const given = [...state.config].map(([name, { text }]): Setting => [name, text]);
  const all = [...(backendBlocksIn(disk, folder).at(-1)?.settings ?? []), ...given];
  const spelled = ([name, text]: Setting): string =>
    backend === "local" && name === "path" ? unit.pathOf(text) : text;
  return [{ folder, backend, settings: new Map(all.map((setting) => [setting[0], [spelled(setting)]])) }];
}

/** What a reader may give for a setting: the values themselves, and the names of their other workspaces. */
export function spellingsOf({ folder, backend, settings }: StateHome, name: string): string[] {
  const valuesOf = (setting: string): readonly string[] => settings.get(setting) ?? [];
  const own = valuesOf(name);
  switch (`${backend}.${name}`) {
    case "s3.key": {
      const [prefix = "env:"] = valuesOf("workspace_key_prefix");
      return own.flatMap((key) => [key, posix.join(withoutSlashes(prefix), WILDCARD, key)].map(cleanKey));
    }
    case "gcs.prefix":
      return [...own, ...valuesOf("path").map(prefixOfObject)].map(withoutSlashes);
    case "azurerm.key":
      return own.flatMap((key) => [key, `${key}env:${WILDCARD}`]);
    case "consul.path":
      return own.flatMap((path) => [withoutSlashes(path), `${withoutSlashes(path)}-env:${WILDCARD}`]);
    case "local.path":
      return [...own, join(folder, "terraform.tfstate.d", WILDCARD, "terraform.tfstate")];
    case "remote.name":
      return [...own, ...valuesOf("prefix").map((prefix) => prefix + WILDCARD)];
    default:
      return [...own];
  }
}

/** The key at which engines before 1.6 kept a state in S3. */
export function cleanKey(key: string): string {
  return key && posix.normalize(key);
}

/** The gcs backend once took an object's `path`, which it read as a prefix and a workspace. */
export function prefixOfObject(path: string): string {
  return path.replace(/\/[^/]*$/, "");
}

export function withoutSlashes(path: string): string {
  return path.replace(/^\/|\/$/g, "");
}

const backendBlocksIn = textSearch(backendBlocksOf);

function backendBlocksOf(original: string): { name: string; settings: Setting[] }[] {
  if (!/\b(?:backend|cloud)\b/.test(original) || original.search(TERRAFORM_BLOCK) === -1) return [];
  const text = withoutComments(original);
  for (const { index, 0: opening } of text.matchAll(TERRAFORM_BLOCK)) {
    const terraform = upToClosingBrace(text, index + opening.length);
    const match = BACKEND_BLOCK.exec(terraform);
    if (match) return [{ name: match[1] ?? "cloud", settings: settingsIn(upToClosingBrace(terraform, match.index)) }];
  }
  return [];
}

function upToClosingBrace(text: string, start: number): string {
  const rest = text.slice(start);
  let depth = 0;
  for (const { index, 0: token } of rest.matchAll(STRING_OR_BRACE)) {
    if (token === "{") depth++;
    else if (token === "}" && --depth === 0) return rest.slice(0, index);
  }
  return rest;
}

function withoutComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, "$1 ");
}

function settingsIn(text: string): Setting[] {
  return [...text.matchAll(SETTING)].map(([, name = "", value = ""]) => [name, value]);
}

/** What `init -backend-config` may be given: files beside the module or in a subfolder, and its scripts' arguments. */
function partialSettings(disk: Disk, folder: string): Setting[] {
  const { files, folders } = disk.list(folder);
  const nested = folders.flatMap((name) => {
    const inner = disk.list(join(folder, name));
    return inner.configuration.length > 0 ? [] : inner.files.map((file) => join(name, file));
  });
  const read = (name: string): string => disk.readIfPossible(join(folder, name)) ?? "";
  const candidates = [
    ...files.filter((name) => SETTINGS_FILE.test(name) && roleOf(name) !== "configuration"),
    ...nested.filter((name) => name.includes("backend")),
  ].filter((name) => !SCRIPT.test(name) && !/^\.terraform|^terragrunt/.test(name));
  const fromScripts = files
    .filter((name) => SCRIPT.test(name))
    .flatMap((name) => [...read(name).matchAll(COMMAND_LINE_SETTING)])
    .map(([, name = "", value = ""]): Setting => [name, value.replace(SHELL_VALUE, WILDCARD)]);
  return [...candidates.flatMap((name) => settingsIn(withoutComments(read(name)))), ...fromScripts];
}
