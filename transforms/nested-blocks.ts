import type { Field } from "../src/analysis/schema/field.ts";
import { has, isOnly, member, SEQUENCE, Trait, Type, UNKNOWN, type Value } from "../src/analysis/value.ts";
import { type Code, code, type Fragment, joinCode, onOneLine, remove, replace, span } from "../src/engine/edits.ts";
import { commentLines, removeEntry } from "../src/rewrite/entries.ts";
import { placeItems } from "../src/rewrite/items.ts";
import type { EntryNode, Expression } from "../src/syntax/nodes.ts";
import { type Context, defineTransform } from "../src/transform.ts";

export default defineTransform({
  id: "nested-blocks",
  kind: "required",
  summary: "Write nested blocks as blocks, and as `dynamic` blocks where an expression fed them.",
  why: "0.11 let a map, a list of maps or an expression stand for nested blocks. Later engines do not.",
  example: {
    before: 'resource "tls_cert_request" "web" {\n  subject = {\n    common_name = "example.com"\n  }\n}\n',
    after: 'resource "tls_cert_request" "web" {\n  subject {\n    common_name = "example.com"\n  }\n}\n',
  },

  visit: {
    entry(entry, context) {
      const { file, equals, value, name = "" } = entry;
      if (!equals || context.analysis.slots.of(entry).form !== "block") return;
      const items = value.kind === "list" ? value.items : [value];
      if (file.isJson) {
        if (name === "//" || items.every(({ kind }) => kind === "object")) return;
        context.review(entry.key, {
          message: `An expression cannot stand for the ${name} blocks on later engines, and tflift writes no dynamic blocks in JSON.`,
          remedy: `Write "dynamic": { "${name}": { "for_each": …, "content": … } }.`,
        });
      } else if (value.kind === "object") context.change(entry.key, remove({ file, ...equals }));
      else if (items.length === 0) context.change(entry.key, removeEntry(entry));
      else {
        const placed = placeItems(value, items);
        const isSpaced = items.length > 1 && placed.isMultiline;
        const blocks = placed.items.map(({ item, above, beside }, index) => {
          const block = item.kind === "object" ? code`${name} ${item}` : dynamicBlockFor(entry, item, context);
          return code`${isSpaced && index > 0 && !above.startsWith("\n") ? "\n" : ""}${above}${block}${beside}`;
        });
        const header = commentLines(span(file, entry.start, value.start));
        context.change(
          entry.key,
          replace(entry, code`${header}${joinCode(blocks, "\n")}${placed.below && `\n${placed.below.trimEnd()}`}`),
        );
      }
    },
  },
});

function dynamicBlockFor(entry: EntryNode, source: Expression, { analysis, review, note }: Context): Code {
  const { field } = analysis.slots.of(entry);
  const value = analysis.before.of(source);
  const shape = analysis.shapes.of(source) ?? (source === entry.value ? "list" : undefined);
  const collection = shape === "list" ? onOneLine(source) : shape ? code`[${source}]` : code`flatten([${source}])`;
  const element = shape === "map" ? value : member(value);
  const known = has(value, Trait.outside | Trait.unset) ? UNKNOWN : element;
  const schema = field?.element ?? field;
  if (hasKnownKeys(known)) {
    note(entry.key, {
      message: `The ${entry.name} blocks are now written out from the keys that the values in this repository have: ${[...known.fields.keys()].join(", ")}.`,
      remedy: "Add a line to `content` before you pass any other key.",
    });
  } else if (!schema?.fields) {
    review(entry.key, {
      message: `Nothing shows which keys the ${entry.name} blocks have, so their content is empty.`,
      remedy: "Fill in `content`, or run again with `--schema` and the output of `terraform providers schema -json`.",
    });
  }
  return dynamicBlock(entry.name ?? "", collection, schema, known, []);
}

function hasKnownKeys(value: Value): value is Value & { readonly fields: NonNullable<Value["fields"]> } {
  return value.types === Type.map && value.fields !== undefined && !has(value, Trait.otherKeys | Trait.unset);
}

/** `outer` holds the iterators that are in use, since a block may have the name of one around it. */
function dynamicBlock(
  name: string,
  collection: Fragment,
  schema: Field | undefined,
  element: Value,
  outer: readonly string[],
): Code {
  const iterator =
    outer.includes(name) || /^(?:var|local|module|data|path|self|count|each|terraform)$/.test(name)
      ? `${name}_${outer.length + 1}`
      : name;
  const settable = [...(schema?.fields ?? [])]
    .filter(([, field]) => !field.isReadOnly && !field.isLater)
    .map(([key]) => key);
  const keys = hasKnownKeys(element) ? [...element.fields.keys()] : settable;
  const isNested = (key: string): boolean => {
    const field = schema?.fields?.get(key);
    return Boolean(field?.isBlock || (field?.element?.type === "object" && field.type !== "map"));
  };

  const lines = keys
    .filter((key) => !isNested(key))
    .map((key) => {
      const isSure = schema?.fields?.get(key)?.isRequired;
      return `${key} = ${isSure ? `${iterator}.value.${key}` : `lookup(${iterator}.value, "${key}", null)`}`;
    });
  const blocks = keys.filter(isNested).map((key) => {
    const field = schema?.fields?.get(key);
    const inner = hasKnownKeys(element) ? member(element, key) : UNKNOWN;
    const read = `try(${iterator}.value.${key}, [])`;
    // 0.11 took one map for a list of one.
    const isList = isOnly(inner, SEQUENCE);
    const items = isList ? member(inner) : inner.types === Type.map ? inner : UNKNOWN;
    return dynamicBlock(key, isList ? read : `flatten([${read}])`, field?.element ?? field, items, [
      ...outer,
      iterator,
    ]);
  });
  const content = joinCode([...(lines.length > 0 ? [lines.join("\n")] : []), ...blocks], "\n\n");
  const renamed = iterator === name ? "" : `iterator = ${iterator}\n`;
  return code`dynamic "${name}" {\nfor_each = ${collection}\n${renamed}\ncontent {\n${content}\n}\n}`;
}
