import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { memoize, once } from "../../support/memoize.ts";
import { SchemaDocument, schemaKey } from "./document.ts";
import type { Field, SchemaKind } from "./field.ts";
import { INDEX_FOLDER, ProviderIndex } from "./provider-index.ts";

const ALIASES: ReadonlyMap<string, string> = new Map([["google-beta", "google"]]);
const IMPLICIT_ID: Field = { type: "string", isReadOnly: true };

/** Provider schemas: the user's `--schema` files, the last one first, and then the built-in index. */
export class SchemaCatalog {
  readonly #documents: readonly SchemaDocument[];

  constructor(extraFiles: readonly string[]) {
    this.#documents = extraFiles.map((path) => new SchemaDocument(path)).reverse();
  }

  /** `name` is a type such as `aws_instance`, or a provider's name for the kind "provider". */
  find(kind: SchemaKind, name: string): Field | undefined {
    return this.#finderOf(kind)(name);
  }

  readonly #finderOf: (kind: SchemaKind) => (name: string) => Field | undefined = memoize((kind) =>
    memoize((name) => {
      const schema = this.#findInDocuments(schemaKey(kind, name)) ?? this.#findBuiltIn(kind, name);
      return schema && kind !== "provider" ? withId(schema) : schema;
    }),
  );

  knowsProvider(name: string): boolean {
    return this.find("provider", name) !== undefined;
  }

  #findInDocuments(key: string): Field | undefined {
    for (const document of this.#documents) {
      const schema = document.find(key);
      if (schema) return schema;
    }
    return undefined;
  }

  #findBuiltIn(kind: SchemaKind, name: string): Field | undefined {
    const original = kind === "provider" && ALIASES.get(name);
    if (original) return this.find(kind, original);
    const [provider = name] = name.split("_", 1);
    return builtInIndex(provider)?.find(schemaKey(kind, name));
  }
}

const indexFiles = once(() => readdirSync(INDEX_FOLDER));

/** The index never changes, so a language server's many runs share it. */
const builtInIndex: (provider: string) => ProviderIndex | undefined = memoize((provider) => {
  const file = `${provider}.txt`;
  return indexFiles().includes(file) ? new ProviderIndex(readFileSync(join(INDEX_FOLDER, file))) : undefined;
});

/** 0.11 gave every resource and data source an `id`, whether or not its schema lists one. */
function withId(schema: Field): Field {
  return schema.fields?.has("id") ? schema : { ...schema, fields: new Map(schema.fields).set("id", IMPLICIT_ID) };
}
