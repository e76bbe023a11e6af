/** Where each root module keeps its state. Found by a text search, so that only the modules that match are parsed. */
import { basename, join, resolve } from "node:path";
import { roleOf } from "../workspace/file-names.ts";
import type { Repository } from "../workspace/repository.ts";

/** The settings that together name one state, for each kind of backend. The first is the most telling. */
export const STATE_SETTINGS: Readonly<Record<string, readonly string[]>> = {
  s3: ["key", "bucket"],
  gcs: ["prefix", "path", "bucket"],
  azurerm: ["key", "container_name", "storage_account_name"],
  azure: ["key", "container_name", "storage_account_name"],
  consul: ["path"],
  local: ["path"],
  remote: ["name", "organization"],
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

const BACKEND_BLOCK = /^[^#/\n]*?\bbackend"?[\s:{]*"?(\w+)"?\s*[=:]?\s*\{([^}]*)/im;
const SETTING = /^[^#/\n]*?\b(\w+)"?\s*[=:]\s*"([^"\n]*)"/gm;
const PARTIAL_CONFIGURATION = /backend|\.(?:hcl|conf|config)$/;

export function findStateHomes(repository: Repository): StateHome[] {
  const { disk } = repository;
  return repository.folders.flatMap((folder) => {
    const { files, folders } = disk.list(folder);
    const texts = files
      .filter((name) => roleOf(name) === "configuration")
      .map((name) => disk.readIfPossible(join(folder, name)) ?? "");
    if (texts.length === 0) return [];
    const blocks = texts
      .filter((text) => /\bterraform"?\s*[={:b]/.test(text) && /backend/i.test(text))
      .map((text) => BACKEND_BLOCK.exec(text));
    const [, backend, body] = blocks.find((block) => block && Object.hasOwn(STATE_SETTINGS, block[1] as string)) ?? [];
    const settings = new Map<string, string[]>();
    const add = (text: string): void => {
      for (const [, name = "", value = ""] of text.matchAll(SETTING))
        settings.set(name, [...(settings.get(name) ?? []), value]);
    };
    add(body ?? "");
    if (backend === undefined || backend === "local") {
      settings.set(
        "path",
        (settings.get("path") ?? ["terraform.tfstate"]).map((path) => resolve(folder, path)),
      );
    } else if (!STATE_SETTINGS[backend]?.some((name, index) => index === 0 && settings.has(name))) {
      const nested = folders
        .filter((name) => /backend/.test(name))
        .flatMap((name) => disk.list(join(folder, name)).files.map((file) => join(name, file)));
      const partial = [...files, ...nested].filter(
        (name) => PARTIAL_CONFIGURATION.test(name) && roleOf(basename(name)) !== "configuration",
      );
      for (const name of partial) add(disk.readIfPossible(join(folder, name)) ?? "");
    }
    return [{ folder, backend: backend ?? "local", settings }];
  });
}
