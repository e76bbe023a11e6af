import {
  CONNECTION,
  type Context,
  childrenOf,
  code,
  constantText,
  defineTransform,
  distinct,
  type Edit,
  type EntryNode,
  type Expression,
  entryNamed,
  insert,
  isLiteralContext,
  joinCode,
  type Node,
  type ObjectNode,
  removeEntry,
  removeTrailingGaps,
  rewrite,
  STATIC,
  spreadOverLines,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "repeated-arguments",
  kind: "required",
  summary: "Write an argument once, with the value that 0.11 gave it.",
  why: "0.11 kept the last string, or the first count or connection, joined lists and merged maps. Later engines reject a repeat.",
  example: {
    before: 'output "zones" {\n  value = ["a"]\n  value = ["b"]\n}\n',
    after: 'output "zones" {\n  value = ["a", "b"]\n}\n',
  },

  visit: {
    declaration(resource, { change, module }) {
      const count = resource.type ? entryNamed(resource.body, "count") : undefined;
      if (!count?.isLegacy || constantText(count.value) !== "1") return;
      const definitions = module.definitions(resource.address);
      const overridden = definitions.slice(0, definitions.indexOf(resource));
      if (!overridden.some(({ body }) => entryNamed(body, "count"))) return;
      change(count.key, removeEntry(count), {
        meaning: "0.11 ignored a count of 1 in an override file.",
        note: {
          message: `0.11 ignored a count of 1 in an override file, so it is removed, and ${resource.address} keeps the count that it had.`,
          remedy: "Write it again if you want exactly one.",
        },
      });
    },

    object(body, context) {
      if (body.entries.length < 2 || !body.isLegacy || body.file.isJson) return;
      if (distinct(body.entries.map(({ name }) => name)).length === body.entries.length) return;
      for (const [name, group] of context.analysis.slots.entriesByName(body)) {
        if (name !== undefined && group.length > 1) keepOne(body, group, context);
      }
    },
  },
});

function keepOne(body: ObjectNode, group: readonly EntryNode[], context: Context): void {
  const { slots } = context.analysis;
  const first = group[0] as EntryNode;
  const isConnection = slots.of(first).field === CONNECTION;
  const kept = first.name === "count" || isConnection ? first : (group.at(-1) as EntryNode);
  const { form } = slots.of(kept);
  const { kind } = kept.value;
  // In a map the last value wins in every version, unless 0.11 merged them. A call's `providers` is no such map.
  if (
    (form === "block" && !isConnection) ||
    (form === "map-entry" && kind !== "object" && slots.fieldOf(body) !== STATIC)
  )
    return;
  const dropped = group.filter((entry) => entry !== kept);
  const isJoined = (kind === "object" && !isConnection) || (kind === "list" && body.file.role !== "variables");
  const joined = isJoined ? dropped.map(({ value }) => value).filter((value) => value.kind === kind) : [];
  const { edits, moved } = kept.labels.length > 0 ? { edits: [], moved: joined } : join(joined, kept.value, context);

  const note = {
    message: `${kept.name} was set more than once. The value that 0.11 ignored is removed.`,
    remedy: "Check that the value that is left is the one you meant.",
  };
  context.change(
    kept.key,
    [...edits, ...dropped.map((entry) => removeEntry(entry, moved)), ...removeTrailingGaps(dropped)],
    joined.length === 0 ? { note } : {},
  );
}

function join(
  earlier: readonly Expression[],
  last: Expression,
  { analysis }: Context,
): { edits: Edit[]; moved: readonly Node[] } {
  const moved = earlier.flatMap(childrenOf);
  if (moved.length === 0) return { edits: [], moved };
  if (last.kind === "object") {
    return {
      edits: [
        insert(last.file, last.start + 1, joinCode(moved.map((entry) => code`\n${entry}`))),
        ...spreadOverLines(last),
      ],
      moved,
    };
  }
  const items = [...moved, ...childrenOf(last)] as Expression[];
  if (
    !isLiteralContext(last) &&
    items.some((item) => analysis.shapes.of(item) !== "string") &&
    !/^(?:depends_on|ignore_changes)$/.test((last.parent as EntryNode).name ?? "")
  ) {
    return { edits: [rewrite(last, code`concat(${joinCode([...earlier, last], ", ")})`)], moved: earlier };
  }
  const isMultiline = /^\[[ \t]*\r?\n/.test(last.file.slice(last));
  return {
    edits: [
      insert(
        last.file,
        last.start + 1,
        joinCode(moved.map((item) => (isMultiline ? code`\n${item},` : code`${item}, `))),
      ),
    ],
    moved,
  };
}
