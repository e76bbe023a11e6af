import {
  type Analysis,
  type Code,
  code,
  defineTransform,
  type EntryNode,
  type Expression,
  type Fragment,
  INLINE_COMMANDS,
  ITEM,
  isSplicing,
  type ListNode,
  literalText,
  loneInterpolation,
  onOneLine,
  rewrite,
  SEQUENCE,
  STATIC,
  splicedItems,
  Use,
} from "../../src/edit/index.ts";
import { bracketed, hasComments, type Placement, placeItems, type Row } from "./items.ts";

export default defineTransform({
  id: "list-brackets",
  kind: "required",
  summary: "Drop the brackets around a list, use `concat` where several shared them, and put a lone command in them.",
  why: "0.11 spliced a list written inside brackets into them. Later engines make a list of lists. It also took one string for a provisioner's `inline` list, which they reject.",
  example: {
    before: 'locals {\n  zones = ["a", "b"]\n  same  = ["${local.zones}"]\n  more  = ["${local.zones}", "c"]\n}\n',
    after: 'locals {\n  zones = ["a", "b"]\n  same  = local.zones\n  more  = concat(local.zones, ["c"])\n}\n',
  },

  visit: {
    list(list, { change, review, analysis }) {
      if (!isSplicing(list)) return;
      const entry = list.parent as EntryNode;
      const { form, field } = analysis.slots.of(entry);
      if (form === "block" || field === STATIC) return;
      const items = splicedItems(list);
      const shapes = items.map((item) => analysis.shapes.of(item));

      if (takesMap(entry, analysis) && !shapes.includes("list")) {
        change(
          list,
          rewrite(list, items.length === 0 ? "{}" : combine("merge", list, placeItems(list, items), () => false)),
        );
        return;
      }
      const hasInnerBrackets = list.items.some(({ kind }) => kind === "list");
      if (!hasInnerBrackets && shapes.every((shape) => shape === "string" || shape === "map")) return;

      // A schema that wants strings there rules out the other reading, whichever dialect the file is in.
      const details =
        field?.element && !field.element.element
          ? {}
          : { meaning: "0.11 spliced the lists inside these brackets into one list." };
      const unknown = items.filter((_, index) => shapes[index] === undefined);
      if (unknown.length > 0 && analysis.uses.of(list, [ITEM]) & Use.asList) {
        review(list, {
          message:
            "0.11 spliced this in if it is a list, but nothing here shows whether it is, and the result is used as a list of lists. flatten() removes that inner level too.",
          remedy: "If it is a list of lists, drop the flatten() and its brackets.",
        });
      }
      const holdsLists = (item: Expression): number => (analysis.before.of(item).element?.types ?? 0) & SEQUENCE;
      if (unknown.length > 0 && !items.some(holdsLists) && !list.file.isJson)
        change(list, rewrite(list, code`flatten(${list})`), details);
      else {
        const isSingle = (item: Expression): boolean => /^(?:string|map)$/.test(analysis.shapes.of(item) ?? "");
        change(list, rewrite(list, combine("concat", list, placeItems(list, items), isSingle, unknown)), details);
      }
    },

    named: {
      inline(entry, { change, analysis }) {
        if (analysis.slots.of(entry).field !== INLINE_COMMANDS) return;
        const { value } = entry;
        const shape = analysis.shapes.of(value);
        // A heredoc's closing marker must end its line.
        const list = value.kind === "template" && value.heredoc ? code`[\n${value}\n]` : code`[${value}]`;
        if (shape === "string") change(value, rewrite(value, list));
        else if (!shape && value.isLegacy && !value.file.isJson) change(value, rewrite(value, code`flatten(${list})`));
      },
    },
  },
});

/** 0.11 let a map in brackets stand for the map. */
function takesMap(entry: EntryNode, { slots, flow, variables, references, shapes }: Analysis): boolean {
  const destination = flow.destinationOf(entry);
  if (destination?.kind !== "variable") return slots.of(entry).field?.type === "map";
  const isReadAsMap = (reference: Expression): boolean => {
    const { parent } = reference;
    const key = parent?.kind === "index" && parent.target === reference ? literalText(parent.key) : undefined;
    return key === undefined ? shapes.demandedOf(reference) === "map" : !/^\d+$/.test(key);
  };
  return destination.variables.some((variable) => {
    const { type } = variables.statedTypeOf(variable);
    // A module that was migrated first may have given its map this type.
    if (type !== "any") return type === "map";
    return variables.defaultOf(variable)?.kind === "object" || references.to(variable).some(isReadAsMap);
  });
}

/** Calls the function on the items, with brackets around each run of single ones. One argument needs no call. */
function combine(
  name: string,
  list: ListNode,
  placement: Placement,
  isSingle: (item: Expression) => boolean,
  unknown: readonly Expression[] = [],
): Code {
  const { isJson } = list.file;
  const { items, below } = placement;
  const isMultiline = placement.isMultiline && !isJson;
  const [first] = items;
  if (items.length === 1 && first && !isSingle(first.item) && unknown.length === 0 && !hasComments(placement))
    return code`${onOneLine(first.item)}`;

  const written = (item: Expression): Fragment => {
    const bare = isJson ? (loneInterpolation(item) ?? item) : item;
    return unknown.includes(item) ? code`flatten([${bare}])` : bare;
  };
  const runs: { isSingles: boolean; rows: Row[] }[] = [];
  for (const placed of items) {
    const isSingles = isSingle(placed.item);
    if (!isSingles || !runs.at(-1)?.isSingles) runs.push({ isSingles, rows: [] });
    runs.at(-1)?.rows.push({
      ...placed,
      item: isJson && items.every(({ item }) => isSingle(item)) ? placed.item : written(placed.item),
    });
  }
  if (runs.every(({ isSingles }) => isSingles)) return bracketed("[", runs[0]?.rows ?? [], "]", isMultiline, below);

  const rows = runs.map(({ isSingles, rows: [row, ...more] }): Row => {
    const only = row as Row;
    if (!isSingles) return only;
    return more.length === 0
      ? { ...only, item: code`[${only.item}]` }
      : { above: "", beside: "", item: bracketed("[", [only, ...more], "]", isMultiline) };
  });
  const call = bracketed(`${name}(`, rows, ")", isMultiline, below);
  return isJson ? { ...code`\${${call}}`, isJsonString: true } : call;
}
