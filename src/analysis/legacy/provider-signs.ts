/** The signs of a file's dialect that only schemas and providers' histories reveal. */
import type { EntryNode, Node, ObjectNode } from "../../syntax/nodes.ts";
import type { SourceFile } from "../../syntax/source-file.ts";
import { bodiesOf, entryNamed, isIdentifier, literalText } from "../../syntax/tree.ts";
import { blocksNamed, type Declaration, declarationsIn, RESERVED_VARIABLES } from "../../workspace/declarations.ts";
import type { ProviderSigns } from "../../workspace/dialect.ts";
import { admitsAnyBetween, parseConstraint } from "../../workspace/version-constraint.ts";
import { lastMajorFor011 } from "../names/provider-registry.ts";
import { requirementPart } from "../names/providers.ts";
import { OPEN_BLOCK, PROVIDER_META, STRING_MAP } from "../schema/built-in-schemas.ts";
import type { SchemaCatalog } from "../schema/catalog.ts";
import type { Field } from "../schema/field.ts";
import { majorsOf, schemaAt } from "../schema/majors.ts";
import { isCoreBlock, ownerOf, type Slots } from "../schema/slots.ts";

const REMOTE_STATE_NAMES = /^(?:outputs|backend|config|defaults|workspace|\*|\d+)$/;

export function providerSigns(slots: Slots, schemas: SchemaCatalog): ProviderSigns {
  return {
    hasLegacyUsage: (file, mayUseNewerProviders) => hasLegacyUsage(file, mayUseNewerProviders, slots),
    hasLaterPin: (file) => declarationsIn(file).some(pinsLaterProvider),
    fitsLaterSchema: (file) => declarationsIn(file).some((each) => fitsLaterSchema(each, slots, schemas)),
  };
}

/**
 * Forms that both dialects parse, but that a later engine rejects. Newer providers have made arguments of many blocks,
 * and have blocks with the names of maps, so in code that may use one neither proves anything.
 */
function hasLegacyUsage(file: SourceFile, mayUseNewerProviders: boolean, slots: Slots): boolean {
  const isMiswritten = (entry: EntryNode): boolean => {
    if (entry.value.kind !== "object" || !entry.isLegacy) return false;
    const { form, field } = slots.of(entry);
    if (form === "argument") {
      if (entry.equalsAt !== undefined) return false;
      if (isCoreBlock(entry) || isCoreBlock(ownerOf(entry.parent as ObjectNode))) return true;
      return field !== undefined && !(mayUseNewerProviders && field === STRING_MAP);
    }
    if (entry.equalsAt && mayUseNewerProviders && !isCoreBlock(entry)) return false;
    return (entry.equalsAt !== undefined && field !== OPEN_BLOCK) || entry.value.entries.some(isMiswritten);
  };
  const isMisdeclared = (declaration: Declaration): boolean => {
    const { body, entry } = declaration;
    return hasRejectedName(declaration) || (body ? body.entries.some(isMiswritten) : isMiswritten(entry));
  };
  if (file.isJson) return false;
  return (
    declarationsIn(file).some(isMisdeclared) ||
    (file.text.includes("terraform_remote_state") && file.nodes.some(readsOutputDirectly))
  );
}

function hasRejectedName({ kind, name }: Declaration): boolean {
  return kind !== "terraform" && (!isIdentifier(name) || (kind === "variable" && RESERVED_VARIABLES.has(name)));
}

function readsOutputDirectly(node: Node): boolean {
  return (
    node.kind === "reference" &&
    node.isLegacy &&
    node.stepCount === 4 &&
    node.steps[1]?.text === "terraform_remote_state" &&
    !REMOTE_STATE_NAMES.test(node.steps[3]?.text ?? "")
  );
}

/** Its type, or something in it, came after the provider's last release for 0.11. */
function fitsLaterSchema(declaration: Declaration, slots: Slots, schemas: SchemaCatalog): boolean {
  const { kind, type, name, body } = declaration;
  if (kind !== "resource" && kind !== "data" && kind !== "provider") return false;
  const [provider = ""] = kind === "provider" ? [name] : type.split("_", 1);
  // The last releases for 0.11 accepted this block only to prepare for the next major, which requires it.
  if (kind === "provider" && provider === "azurerm" && entryNamed(body, "features")) return true;
  const lastFor011 = lastMajorFor011(provider) ?? 0;
  const majors = Map.groupBy(majorsOf(provider), (major) => major <= lastFor011);
  const schemasOf = (isFor011: boolean): Field[] =>
    majors.get(isFor011)?.flatMap((major) => schemaAt(provider, major, kind, type) ?? []) ?? [];
  if (!majors.has(true)) {
    if (!schemas.knowsProvider(provider)) return false;
    return !slots.schemaOf(declaration) || hasUnknownName(body, slots);
  }
  const older = schemasOf(true);
  if (older.length > 0) return isNewer(body, older, schemasOf(false));
  return schemasOf(false).length > 0 || !slots.schemaOf(declaration);
}

function hasUnknownName(body: ObjectNode | undefined, slots: Slots): boolean {
  return (body?.entries ?? []).some((entry) => {
    if (isCoreBlock(entry) || PROVIDER_META.fields?.has(entry.name ?? "")) return false;
    const { form, field } = slots.of(entry);
    if (field === undefined || field === STRING_MAP || field === OPEN_BLOCK) return true;
    return form === "block" && bodiesOf(entry.value).some((inner) => hasUnknownName(inner, slots));
  });
}

/** Only the newer schemas have one of its names, or make an argument of what it writes as one. */
function isNewer(body: ObjectNode | undefined, older: readonly Field[], newer: readonly Field[]): boolean {
  return (body?.entries ?? []).some(({ name, value, equalsAt }) => {
    const within = (schemas: readonly Field[]): Field[] =>
      schemas.flatMap((schema) => (schema.element ?? schema).fields?.get(name ?? "") ?? []);
    const [before, after] = [within(older), within(newer)];
    if (before.length === 0 || after.length === 0) return after.length > 0;
    if (value.kind !== "object" || !before.every(({ isBlock }) => isBlock)) return false;
    return equalsAt === undefined ? isNewer(value, before, after) : after.some(({ isBlock }) => !isBlock);
  });
}

function pinsLaterProvider({ kind, name, body }: Declaration): boolean {
  if (kind === "provider") return isLaterPin(name, entryNamed(body, "version")?.value);
  if (kind !== "terraform") return false;
  return blocksNamed(body, "required_providers")
    .flatMap((block) => block.body.entries)
    .some((entry) => isLaterPin(entry.name ?? "", requirementPart(entry, "version")));
}

function isLaterPin(provider: string, pin: Node | undefined): boolean {
  const last = lastMajorFor011(provider);
  const clauses = parseConstraint(literalText(pin) ?? "");
  return last !== undefined && clauses !== undefined && !admitsAnyBetween(clauses, [0], [last + 1]);
}
