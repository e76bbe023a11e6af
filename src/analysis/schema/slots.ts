/** What each entry is to an engine: a block, an argument, or part of a map. 0.11's syntax does not say. */

import { memoize, memoizeRecent } from "../../support/memoize.ts";
import type { EntryNode, Expression, ObjectNode } from "../../syntax/nodes.ts";
import { bodiesOf, outermost } from "../../syntax/tree.ts";
import { type Declaration, declarationAround, declarationAt } from "../../workspace/declarations.ts";
import { guessForm } from "../legacy/conventions.ts";
import { CORE_BLOCKS, OPEN_BLOCK, PROVIDER_META, REMOTE_STATE, RESOURCE_META, STRING_MAP } from "./built-in-schemas.ts";
import type { SchemaCatalog } from "./catalog.ts";
import type { Field } from "./field.ts";

export interface Slot {
  /** How the newer dialect must write it. */
  readonly form: "block" | "argument" | "map-entry";
  /** Absent where no schema covers it. */
  readonly field: Field | undefined;
  /** Neither a schema nor the code shows the form. */
  readonly isGuess?: boolean;
}

const PLAIN_ARGUMENT: Slot = { form: "argument", field: undefined };
const PLAIN_BLOCK: Slot = { form: "block", field: OPEN_BLOCK };
const PLAIN_MAP_ENTRY: Slot = { form: "map-entry", field: undefined };
const META: Partial<Record<Declaration["kind"], Field>> = {
  resource: RESOURCE_META,
  data: RESOURCE_META,
  provider: PROVIDER_META,
};

export class Slots {
  readonly #schemas: SchemaCatalog;

  constructor(schemas: SchemaCatalog) {
    this.#schemas = schemas;
  }

  readonly of: (entry: EntryNode) => Slot = memoizeRecent((entry) => this.#slotOf(entry));

  #slotOf(entry: EntryNode): Slot {
    const body = entry.parent as ObjectNode;
    if (body === entry.file.body) return entry.file.role === "variables" ? PLAIN_ARGUMENT : PLAIN_BLOCK;
    const declaration = declarationAt(body);
    if (declaration) {
      const core = CORE_BLOCKS.get(declaration.kind);
      const field = (core ?? META[declaration.kind])?.fields?.get(entry.name ?? "");
      return core || field ? coreSlot(entry, field) : this.#providerSlot(entry, this.schemaOf(declaration));
    }
    if (declarationAt(entry)) return PLAIN_ARGUMENT;

    const owner = ownerOf(body);
    const outer = owner && this.of(owner);
    if (!owner || outer?.form !== "block") {
      const container = this.fieldOf(body);
      const field = container?.element ?? container?.fields?.get(entry.name ?? "");
      return field ? { form: "map-entry", field } : PLAIN_MAP_ENTRY;
    }
    // JSON writes a block's labels as keys.
    if (entry.file.isJson && isLabelKey(entry, owner)) return outer;
    if (isCoreBlock(owner)) return coreSlot(entry, outer.field?.fields?.get(entry.name ?? ""));
    if (owner.name === "dynamic") return entry.name === "content" ? outer : PLAIN_ARGUMENT;
    return this.#providerSlot(entry, outer.field?.element ?? outer.field);
  }

  /** The schema of a resource, data source or provider. */
  schemaOf({ kind, type, name }: Declaration): Field | undefined {
    if (type === "terraform_remote_state") return REMOTE_STATE;
    if (kind === "provider") return this.#schemas.find(kind, name);
    if (kind !== "resource" && kind !== "data") return undefined;
    return this.#schemas.find(kind, type) ?? (kind === "resource" ? this.#schemas.find("data", type) : undefined);
  }

  /** The type that a schema asks of an argument's value, or of an element written in it. */
  fieldOf(expression: Expression): Field | undefined {
    const node = outermost(expression);
    const { parent } = node;
    if (parent?.kind === "entry") return parent.value === node ? this.of(parent).field : undefined;
    if (parent?.kind !== "list") return undefined;
    const container = this.fieldOf(parent);
    return container?.type === "list" || container?.type === "set" ? container.element : container;
  }

  /** Whether these braces are a block's body once migrated, so that their keys are names. */
  isBlockBody(body: ObjectNode): boolean {
    const owner = ownerOf(body);
    return body === body.file.body || (owner !== undefined && this.of(owner).form === "block");
  }

  /** The entries of these braces by name. */
  readonly entriesByName: (body: ObjectNode) => ReadonlyMap<string | undefined, EntryNode[]> = memoize((body) =>
    Map.groupBy(body.entries, (entry) => entry.name),
  );

  #providerSlot(entry: EntryNode, schema: Field | undefined): Slot {
    const name = entry.name ?? "";
    const isWrittenAsBlock = entry.equalsAt === undefined;
    if (name === "dynamic" && isWrittenAsBlock) {
      return { form: "block", field: schema?.fields?.get(entry.labels[0]?.text ?? "") ?? OPEN_BLOCK };
    }
    const field = schema?.fields?.get(name);
    if (field?.isBlock && !isWrittenAsBlock && isForNewerProvider(entry)) return PLAIN_ARGUMENT;
    if (field) {
      const isEmptyList = entry.value.kind === "list" && entry.value.items.length === 0;
      // Such an attribute takes blocks too. As a list of objects it would need every key of every object.
      const takesBlocks = field.element?.type === "object" && field.type !== "map";
      const isBlock = field.isBlock || (takesBlocks && (isWrittenAsBlock || (entry.isLegacy && !isEmptyList)));
      return { form: isBlock ? "block" : "argument", field };
    }
    const hasBraces = bodiesOf(entry.value).length > 0;
    if (!hasBraces) return PLAIN_ARGUMENT;
    if (!entry.isLegacy) return isWrittenAsBlock ? PLAIN_BLOCK : PLAIN_ARGUMENT;
    const isRepeated = (this.entriesByName(entry.parent as ObjectNode).get(name)?.length ?? 0) > 1;
    const { isBlock, isEvident } = guessForm(entry, isRepeated);
    return { form: isBlock ? "block" : "argument", field: isBlock ? OPEN_BLOCK : STRING_MAP, isGuess: !isEvident };
  }
}

/** Code that runs on a later engine knows its provider better than the built-in schema does. */
function isForNewerProvider({ file, value }: EntryNode): boolean {
  return file.reading === "0.12" && !file.isJson && value.kind !== "template";
}

/** The entry whose value these braces are, directly or as an item of its list. */
export function ownerOf(body: ObjectNode): EntryNode | undefined {
  const holder = body.parent?.kind === "list" ? body.parent.parent : body.parent;
  return holder?.kind === "entry" && (holder.value === body || holder.value === body.parent) ? holder : undefined;
}

function coreSlot(entry: EntryNode, field: Field | undefined): Slot {
  const backend = !field && /^backend$/i.test(entry.name ?? "") && declarationAround(entry)?.kind === "terraform";
  const known = backend ? CORE_BLOCKS.get("terraform")?.fields?.get("backend") : field;
  if (known) return { form: known.isBlock ? "block" : "argument", field: known };
  return entry.equalsAt === undefined && !mayBeMap(entry) ? PLAIN_BLOCK : PLAIN_ARGUMENT;
}

/** Elsewhere in Terraform's own blocks, braces under an unknown name are a block that a later version has added. */
function mayBeMap(entry: EntryNode): boolean {
  if (declarationAround(entry)?.kind === "module" && declarationAt(entry.parent as ObjectNode)) return true;
  if (declarationAt(entry.parent as ObjectNode)) return entry.name === "default" || entry.name === "value";
  const owner = ownerOf(entry.parent as ObjectNode);
  return entry.isLegacy && /^(?:backend|provisioner|connection|required_providers)$/i.test(owner?.name ?? "");
}

/** A block that Terraform defines, and not a provider. */
export function isCoreBlock(entry: EntryNode | undefined): boolean {
  for (let current = entry; current; current = ownerOf(current.parent as ObjectNode)) {
    const declaration = declarationAt(current.parent as ObjectNode);
    if (declaration) return !META[declaration.kind] || (RESOURCE_META.fields?.has(current.name ?? "") ?? false);
    if (current.parent === current.file.body) return CORE_BLOCKS.has(current.name ?? "");
  }
  return false;
}

function isLabelKey(entry: EntryNode, owner: EntryNode): boolean {
  if (owner.parent === owner.file.body && /^(?:import|moved|removed)$/.test(owner.name ?? "")) return false;
  const isAboveDeclaration = declarationAround(owner) === undefined || declarationAt(entry.value) !== undefined;
  return isAboveDeclaration || ((owner.name === "provisioner" || owner.name === "backend") && isCoreBlock(owner));
}
