/** Reads the output of `providers schema -json`, as Terraform 0.12 and everything since print it. */

import { readFileSync } from "node:fs";
import { UsageError } from "../../support/migration.ts";
import type { Field, SchemaKind } from "./field.ts";

type Dictionary<Value> = Readonly<Record<string, Value>>;

type TypeJson =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", TypeJson]
  | readonly ["object", Dictionary<TypeJson>]
  | readonly ["tuple", readonly TypeJson[]];

interface NestingJson {
  readonly nesting_mode: "single" | "group" | "list" | "set" | "map";
  readonly min_items?: number;
  readonly max_items?: number;
}

interface AttributeJson {
  readonly type: TypeJson;
  readonly nested_type?: NestingJson & BlockJson;
  readonly required?: boolean;
  readonly optional?: boolean;
  readonly computed?: boolean;
  readonly sensitive?: boolean;
  readonly deprecated?: boolean;
}

interface BlockJson {
  readonly attributes?: Dictionary<AttributeJson>;
  readonly block_types?: Dictionary<NestedBlockJson>;
  readonly deprecated?: boolean;
}

interface NestedBlockJson extends NestingJson {
  readonly block?: BlockJson;
}

interface SchemaJson {
  readonly block?: BlockJson;
}

interface ProviderJson {
  readonly provider?: SchemaJson;
  readonly resource_schemas?: Dictionary<SchemaJson>;
  readonly data_source_schemas?: Dictionary<SchemaJson>;
}

export function schemaKey(kind: SchemaKind, name: string): string {
  return `${kind} ${name}`;
}

export class SchemaDocument {
  readonly #path: string;
  readonly #schemas = new Map<string, SchemaJson>();

  constructor(path: string) {
    this.#path = path;
    const providers = this.#explainFailure(() => readProviders(path));
    for (const [address, provider] of providers) {
      this.#schemas.set(schemaKey("provider", address.slice(address.lastIndexOf("/") + 1)), provider.provider ?? {});
      this.#addAll("resource", provider.resource_schemas);
      this.#addAll("data", provider.data_source_schemas);
    }
  }

  keys(): Iterable<string> {
    return this.#schemas.keys();
  }

  find(key: string): Field | undefined {
    const schema = this.#schemas.get(key);
    return schema && this.#explainFailure(() => fromBlock(schema.block));
  }

  #addAll(kind: SchemaKind, schemas: Dictionary<SchemaJson> | undefined): void {
    for (const [name, schema] of Object.entries(schemas ?? {})) this.#schemas.set(schemaKey(kind, name), schema);
  }

  #explainFailure<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (cause) {
      throw new UsageError(`Cannot read the schema file ${this.#path}: ${(cause as Error).message}`, { cause });
    }
  }
}

function readProviders(path: string): [string, ProviderJson][] {
  const text = new TextDecoder().decode(readFileSync(path));
  const providers = Object.entries<ProviderJson>(JSON.parse(text)?.provider_schemas ?? {});
  if (providers.length === 0) {
    throw new Error('it has no "provider_schemas". Save the output of `providers schema -json`, run after `init`.');
  }
  for (const [address, provider] of providers) {
    if (!(provider?.provider || provider?.resource_schemas || provider?.data_source_schemas)) {
      throw new Error(`it holds no schema for ${JSON.stringify(address)}`);
    }
  }
  return providers;
}

function fromBlock(block: BlockJson | undefined): Field {
  const fields = new Map([
    ...convertAll(block?.attributes, fromAttribute),
    ...convertAll(block?.block_types, fromNestedBlock),
  ]);
  return { type: "object", fields, ...(block?.deprecated && { isDeprecated: true }) };
}

function fromAttribute(attribute: AttributeJson): Field {
  const nested = attribute.nested_type;
  return {
    ...(nested ? nest(nested, fromBlock(nested)) : fromType(attribute.type)),
    ...(attribute.required && { isRequired: true }),
    ...(attribute.computed && !attribute.optional && { isReadOnly: true }),
    ...(attribute.computed && attribute.optional && { isComputed: true }),
    ...(attribute.sensitive && { isSensitive: true }),
    ...(attribute.deprecated && { isDeprecated: true }),
  };
}

function fromNestedBlock(nested: NestedBlockJson): Field {
  const field = nest(nested, fromBlock(nested.block));
  return {
    ...field,
    isBlock: true,
    ...(nested.block?.deprecated && { isDeprecated: true }),
    ...(field.element && nested.max_items === 1 && { isSingle: true }),
    ...(Boolean(nested.min_items) && { isRequired: true }),
  };
}

function nest({ nesting_mode: mode }: NestingJson, object: Field): Field {
  if (mode === "single" || mode === "group") return object;
  if (mode === "list" || mode === "set" || mode === "map") return { type: mode, element: object };
  throw new Error(`${JSON.stringify(mode)} is not a nesting mode`);
}

function fromType(type: TypeJson): Field {
  if (type === "string" || type === "number" || type === "bool") return { type };
  if (type === "dynamic") return { type: "any" };
  switch (type?.[0]) {
    case "list":
    case "set":
    case "map":
      return { type: type[0], element: fromType(type[1]) };
    case "object":
      return { type: "object", fields: new Map(convertAll(type[1], fromType)) };
    case "tuple":
      return { type: "list", element: { type: "any" } };
    default:
      throw new Error(`${JSON.stringify(type)} is not an attribute type`);
  }
}

function convertAll<Json>(values: Dictionary<Json> | undefined, convert: (json: Json) => Field): [string, Field][] {
  return Object.entries(values ?? {}).map(([name, json]) => [name, convert(json)]);
}
