/** Reads a state of format 3 (0.11) or 4, and does to a copy what the state steps do to the real one. */
import { UsageError } from "../../support/migration.ts";

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json };
export type Flatmap = Readonly<Record<string, string>>;

interface Output {
  readonly value: Json;
  readonly sensitive?: boolean;
}

interface OldResource {
  readonly type: string;
  readonly provider?: string;
  readonly primary?: { readonly attributes?: Flatmap } | null;
}

interface OldModule {
  readonly path: readonly string[];
  readonly outputs?: Readonly<Record<string, Output>>;
  readonly resources?: Readonly<Record<string, OldResource>>;
}

interface Resource {
  readonly module?: string;
  readonly mode: string;
  readonly type: string;
  readonly name: string;
  readonly provider: string;
  readonly instances: readonly {
    readonly index_key?: number | string;
    readonly attributes?: Json;
    readonly attributes_flat?: Flatmap;
  }[];
}

interface Document {
  readonly version: number;
  readonly modules?: readonly OldModule[];
  readonly resources?: readonly Resource[];
  readonly outputs?: OldModule["outputs"];
}

export interface StoredInstance {
  /** With its modules, and without its own key. */
  readonly address: string;
  readonly isData: boolean;
  readonly type: string;
  readonly key: number | string | undefined;
  readonly attributes: Json | undefined;
  readonly flat: Flatmap | undefined;
}

const OLD_KEY = /^((?:data\.)?[^.]+\.[^.]+)(?:\.(\d+))?$/;
const LEGACY_PROVIDER = /(?:^|\.)provider(?:\.([\w-]+)|\["[^"]*\/-\/([\w-]+)"\])/;

export class StoredState {
  readonly text: string;
  readonly #document: Document;

  /** `name` says where the text is from. The parser's own message would quote the text. */
  constructor(text: string, name: string) {
    this.text = text.replace(/^\uFEFF/, "");
    let document: Partial<Document> | undefined;
    try {
      document = JSON.parse(this.text);
    } catch {}
    const content = document?.version === 3 ? document.modules : document?.version === 4 && (document.resources ?? []);
    if (!Array.isArray(content))
      throw new UsageError(`${name} is not a state of format 3 or 4. Make one with: terraform state pull > FILE`);
    this.#document = document as Document;
  }

  get isFrom011(): boolean {
    return this.#document.version === 3;
  }

  get outputs(): Readonly<Record<string, Output>> {
    const { modules, outputs } = this.#document;
    return outputs ?? modules?.find(({ path }) => path.length === 1)?.outputs ?? {};
  }

  instances(): StoredInstance[] {
    const { modules = [], resources = [] } = this.#document;
    const old = modules.flatMap((module) =>
      Object.entries(module.resources ?? {}).map(([key, { type, primary }]): StoredInstance => {
        const [, address = key, index] = OLD_KEY.exec(key) ?? [];
        return {
          address: prefixOf(module) + address,
          isData: key.startsWith("data."),
          type,
          key: index === undefined ? undefined : Number(index),
          attributes: undefined,
          flat: primary?.attributes ?? {},
        };
      }),
    );
    const later = resources.flatMap((resource) =>
      resource.instances.map(({ index_key, attributes, attributes_flat }) => ({
        address: addressOf(resource),
        isData: resource.mode === "data",
        type: resource.type,
        key: index_key,
        attributes,
        flat: attributes_flat,
      })),
    );
    return [...old, ...later];
  }

  /** The providers of managed resources that have no namespace. */
  legacyProviders(): Set<string> {
    const { modules = [], resources = [] } = this.#document;
    const old = modules
      .flatMap((module) => Object.values(module.resources ?? {}))
      .map(({ provider, type }) => {
        const address = provider || (type.split("_", 1)[0] as string);
        return LEGACY_PROVIDER.test(address) ? address : `provider.${address}`;
      });
    const matches = [...old, ...resources.map(({ provider }) => provider)].map((each) => LEGACY_PROVIDER.exec(each));
    return new Set(matches.flatMap((match) => match?.[1] ?? match?.[2] ?? []));
  }

  /** Data sources go, since later engines read them afresh. Only a state of 0.11 can hold a name that has to change. */
  converted(rename: (address: string) => string, isDropped: (address: string) => boolean): StoredState {
    const { modules, resources } = this.#document;
    const convertModule = (module: OldModule): OldModule => {
      const prefix = prefixOf(module);
      const newPrefix = rename(prefix);
      const entries = Object.entries(module.resources ?? {}).flatMap(([key, resource]) => {
        const [, address = key, index] = OLD_KEY.exec(key) ?? [];
        if (key.startsWith("data.") || isDropped(prefix + address)) return [];
        const name = rename(prefix + address).slice(newPrefix.length);
        const provider = resource.provider?.replace(/^(?:module\.[^.]+\.)+/, rename);
        return [[index === undefined ? name : `${name}.${index}`, { ...resource, provider, depends_on: [] }]];
      });
      const names = newPrefix.split(".").filter((_, index) => index % 2 === 1);
      return { ...module, path: ["root", ...names], resources: Object.fromEntries(entries) };
    };
    const document = {
      ...this.#document,
      backend: undefined,
      modules: modules?.map(convertModule),
      resources: resources?.filter((resource) => resource.mode !== "data" && !isDropped(addressOf(resource))),
    };
    return new StoredState(JSON.stringify(document), "The converted state");
  }
}

function prefixOf({ path }: OldModule): string {
  return path
    .slice(1)
    .map((name) => `module.${name}.`)
    .join("");
}

function addressOf({ module, mode, type, name }: Resource): string {
  return `${module ? `${module}.` : ""}${mode === "data" ? "data." : ""}${type}.${name}`;
}
