import {
  type Code,
  type Context,
  code,
  commentLines,
  defineTransform,
  type EntryNode,
  type Expression,
  insert,
  isCoreBlock,
  joinCode,
  loneInterpolation,
  member,
  onOneLine,
  remove,
  removeEntry,
  replace,
  rewrite,
  type Shape,
  span,
} from "../../../src/edit/index.ts";
import { placeItems } from "../items.ts";
import {
  type DynamicBlock,
  hasKnownKeys,
  planDynamicBlock,
  printDynamicBlock,
  printJsonMembers,
} from "./dynamic-blocks.ts";

const NEWER_PROVIDERS = "The providers of 0.11 took this for nested blocks. A newer one may take it as it is written.";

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
      const { file, equalsAt, value, name = "" } = entry;
      if (!equalsAt || context.analysis.slots.of(entry).form !== "block") return;
      const details = mayBeArgument(entry) ? { meaning: NEWER_PROVIDERS } : {};
      const items = value.kind === "list" ? value.items : [value];
      if (file.isJson) {
        if (name === "//" || items.every(({ kind }) => kind === "object")) return;
        writeJsonBlock(entry, items, context);
      } else if (value.kind === "object")
        context.change(entry.key, remove(span(file, equalsAt, equalsAt + 1)), details);
      else if (items.length === 0) context.change(entry.key, removeEntry(entry), details);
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
          details,
        );
      }
    },
  },
});

/** Newer providers have made arguments of many blocks, and nothing in the file's syntax rules one out. */
function mayBeArgument(entry: EntryNode): boolean {
  return !entry.file.legacyOnly && !isCoreBlock(entry);
}

function dynamicBlockFor(entry: EntryNode, source: Expression, context: Context): Code {
  const shape = shapeOf(entry, source, context);
  const collection = shape === "list" ? onOneLine(source) : shape ? code`[${source}]` : code`flatten([${source}])`;
  return printDynamicBlock(planFor(entry, source, context), collection);
}

function writeJsonBlock(entry: EntryNode, [source, ...others]: readonly Expression[], context: Context): void {
  const { file, key, value, name } = entry;
  const expression = source && loneInterpolation(source);
  if (!expression || others.length > 0) {
    context.review(key, {
      message: `An expression cannot stand among the ${name} blocks on later engines, so they reject this.`,
      remedy: `Write "dynamic": { "${name}": { "for_each": …, "content": … } } for it.`,
    });
    return;
  }
  const collection = shapeOf(entry, source, context) === "list" ? expression : code`flatten([${expression}])`;
  context.change(key, [
    replace(key, `"dynamic": { "${name}": { "for_each"`),
    ...(value === source && collection === expression
      ? []
      : [rewrite(value, { ...code`\${${collection}}`, isJsonString: true })]),
    insert(file, value.end, `, ${printJsonMembers(planFor(entry, source, context))} } }`),
  ]);
}

function shapeOf(entry: EntryNode, source: Expression, { analysis }: Context): Shape | undefined {
  return analysis.shapes.of(source) ?? (source === entry.value ? "list" : undefined);
}

function planFor(entry: EntryNode, source: Expression, context: Context): DynamicBlock {
  const { analysis, review } = context;
  const { field } = analysis.slots.of(entry);
  const value = analysis.possible.of(source);
  const element = shapeOf(entry, source, context) === "map" ? value : member(value);
  const schema = field?.element ?? field;
  if (!hasKnownKeys(element) && !schema?.fields) {
    const keys = [...(element.fields?.keys() ?? [])];
    const content = keys.length > 0 ? `any key but ${keys.join(", ")} is dropped` : "their content is empty";
    review(entry.key, {
      message: `No schema says which keys the ${entry.name} blocks can have, so ${content}.`,
      remedy: "Fill in `content`, or run again with `--schema` and the output of `terraform providers schema -json`.",
    });
  }
  return planDynamicBlock(entry.name ?? "", schema, element);
}
