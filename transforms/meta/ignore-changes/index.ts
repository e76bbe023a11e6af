import {
  type Context,
  commentLines,
  type Declaration,
  declarationAround,
  defineTransform,
  type Expression,
  insert,
  isIdentifier,
  type ListNode,
  literalText,
  RESOURCE_META,
  replaceItems,
  respell,
  STATIC,
} from "../../../src/edit/index.ts";
import { type AttributePath, pathOfFlatKey } from "./flat-keys.ts";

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
      ignore_changes(entry, context) {
        const { value, file } = entry;
        if (value.kind !== "list" || context.analysis.slots.of(entry).field !== STATIC) return;
        if (value.items.some((item) => literalText(item) === "*")) {
          const comments = commentLines(value);
          const all = respell(value, file.isJson ? '"all"' : "all");
          context.change(entry, comments ? [insert(file, entry.start, comments), all] : all);
        } else if (value.items.some(({ kind }) => kind === "template")) {
          context.change(
            entry,
            replaceItems(value, translate(value, declarationAround(entry) as Declaration, context)),
          );
        }
      },
    },
  },
});

function translate(list: ListNode, resource: Declaration, context: Context): string[][] {
  const all = list.items.map((item) => pathsOf(item, resource, context));
  const exact = all.flat().flatMap(({ text, widened }) => (widened ? [] : [text]));
  const seen = new Set<string>();
  return list.items.map((item, index) =>
    (all[index] ?? []).flatMap(({ text, widened }) => {
      // Ignoring a key already covers its coming and going, which is what the size was listed for.
      const isCovered =
        widened && exact.some((other) => other === text || (widened === "size" && other.startsWith(`${text}[`)));
      if (isCovered || seen.has(text)) return [];
      seen.add(text);
      if (widened) {
        context.note(item, {
          message: `Later engines cannot name ${widened === "size" ? "the size of a collection" : "one element of a set"}, so all of ${text} is now ignored.`,
          remedy: `While you change ${text} on purpose, take it out of this list.`,
        });
      }
      return [list.file.isJson ? JSON.stringify(text) : text];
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
  const longer =
    item.isLegacy && isIdentifier(key) ? written.filter((name) => name !== key && name.startsWith(key)) : [];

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
  return [...(path ? [path] : []), ...longer.map((text) => ({ text }))];
}
