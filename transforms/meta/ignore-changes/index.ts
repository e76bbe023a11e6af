import {
  type ChangeDetails,
  type Context,
  commentLines,
  type Declaration,
  declarationAround,
  defineTransform,
  type EntryNode,
  type Expression,
  insert,
  literalText,
  RESOURCE_META,
  replaceItems,
  respell,
  STATIC,
} from "../../../src/edit/index.ts";
import { type AttributePath, completionsOf, pathOfFlatKey, withLongerKeys } from "./flat-keys.ts";

const EMPTY_KEY: ChangeDetails = {
  note: {
    message: "Every key starts with an empty one, so 0.11 ignored all changes here. It is written all.",
    remedy: "If nothing was meant to be ignored, remove ignore_changes and read the next plan.",
  },
};

export default defineTransform({
  id: "ignore-changes",
  kind: "required",
  summary: 'Write the flat keys in ignore_changes as attribute paths, and "*" as all.',
  why: "0.11 matched them against the start of each key in the state. Later engines check them against the schema, and reject what is not in it.",
  example: {
    before:
      'resource "null_resource" "a" {\n  lifecycle {\n    ignore_changes = ["triggers.%", "triggers.built"]\n  }\n}\n',
    after: 'resource "null_resource" "a" {\n  lifecycle {\n    ignore_changes = [triggers["built"]]\n  }\n}\n',
  },

  visit: {
    named: {
      ignore_changes: rewriteKeys,
    },
  },
});

const UNNAMEABLE: Readonly<Record<NonNullable<AttributePath["widened"]>, string>> = {
  size: "the size of a collection",
  hash: "one element of a set",
  prefix: "all the keys that start alike",
};

function rewriteKeys(entry: EntryNode, context: Context): void {
  const { value, file } = entry;
  // 0.11 took one string for a list of it. In JSON, later engines take "all".
  const isLoneKey = value.isLegacy && value.kind === "template" && !(file.isJson && value.literal === "all");
  const items = value.kind === "list" ? value.items : isLoneKey ? [value] : [];
  if (!items.some(({ kind }) => kind === "template") || context.analysis.slots.of(entry).field !== STATIC) return;
  const isEmptyKey = (item: Expression): boolean => item.isLegacy && literalText(item) === "";
  if (items.some((item) => literalText(item) === "*" || isEmptyKey(item))) {
    const comments = commentLines(value);
    const all = respell(value, file.isJson ? '"all"' : "all");
    const details = items.some(isEmptyKey) ? EMPTY_KEY : {};
    context.change(entry, comments ? [insert(file, entry.start, comments), all] : all, details);
    return;
  }
  const texts = translate(items, declarationAround(entry) as Declaration, context);
  context.change(
    entry,
    value.kind === "list" ? replaceItems(value, texts) : respell(value, `[${texts.flat().join(", ")}]`),
  );
}

function translate(items: readonly Expression[], resource: Declaration, context: Context): string[][] {
  const all = items.map((item) => pathsOf(item, resource, context));
  const exact = all.flat().flatMap(({ text, widened }) => (widened ? [] : [text]));
  const wholeMaps = all.flat().flatMap(({ text, widened }) => (widened === "prefix" ? [text] : []));
  const seen = new Set<string>();
  return items.map((item, index) =>
    (all[index] ?? []).flatMap(({ text, widened, member }) => {
      // Ignoring a key already covers its coming and going, which is what the size was listed for.
      const isSizeCovered =
        widened === "size" && (wholeMaps.includes(text) || exact.some((other) => other.startsWith(`${text}[`)));
      const isCovered = widened ? isSizeCovered || exact.includes(text) : member && wholeMaps.includes(member.map);
      if (isCovered || seen.has(text)) return [];
      seen.add(text);
      if (widened) {
        context.note(item, {
          message: `Later engines cannot name ${UNNAMEABLE[widened]}, so all of ${text} is now ignored.`,
          remedy: `While you change ${text} on purpose, take it out of this list.`,
        });
      }
      return [item.file.isJson ? JSON.stringify(text) : text];
    }),
  );
}

function pathsOf(item: Expression, resource: Declaration, { module, analysis, note }: Context): AttributePath[] {
  const key = literalText(item);
  if (key === undefined || key.includes("[")) return [{ text: key ?? item.file.slice(item) }];
  const schema = analysis.slots.schemaOf(resource);
  const written = module
    .definitions(resource.address)
    .flatMap(({ body }) => body?.entries.flatMap(({ name }) => name ?? []) ?? [])
    .filter((name) => !RESOURCE_META.fields?.has(name));
  // As a prefix, "name" covered name_prefix too.
  const longer = item.isLegacy
    ? [...written.filter((name) => name !== key && name.startsWith(key)), ...completionsOf(key, schema)]
    : [];

  const [attribute = ""] = key.split(".");
  const field = schema?.fields?.get(attribute);
  const isSettable =
    written.includes(attribute) || (schema ? field && !field.isReadOnly : !RESOURCE_META.fields?.has(attribute));
  const path = isSettable ? pathOfFlatKey(key, schema) : undefined;
  if (!path && longer.length === 0) {
    note(item, {
      message: field?.isReadOnly
        ? `Only the provider sets ${attribute}, so later engines have no change to ignore in it, and warn. It is removed.`
        : `"${key}" matches nothing in ${resource.type}, which 0.11 let pass and later engines reject. It is removed.`,
      remedy: "If it was meant to name another argument, add that one.",
      cause: `${resource.type}.${key}`,
    });
  }
  if (path?.member && item.isLegacy) {
    const map = module.argument(resource, path.member.map)?.value;
    return withLongerKeys(path.member, [...((map && analysis.before.of(map).fields?.keys()) ?? [])]);
  }
  return [...(path ? [path] : []), ...longer.flatMap((each) => pathOfFlatKey(each, schema) ?? [])];
}
