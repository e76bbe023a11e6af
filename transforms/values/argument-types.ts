import {
  type Analysis,
  code,
  constantText,
  declarationAround,
  defineTransform,
  type Edit,
  type EntryNode,
  type Expression,
  type FieldType,
  legacyTypeOf,
  respell,
  rewrite,
  Type,
  toBool,
  toNumber,
  unwrap,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "argument-types",
  kind: "required",
  summary: "Give bool and number arguments a value of that type.",
  why: '0.11 took 1, 0, "True" and "" for a bool, and a boolean for a count. Later engines reject them.',
  example: {
    before:
      'locals {\n  enabled = true\n}\n\nresource "random_string" "id" {\n  count  = "${local.enabled}"\n  length = 8\n  upper  = 0\n}\n',
    after:
      'locals {\n  enabled = true\n}\n\nresource "random_string" "id" {\n  count  = local.enabled ? 1 : 0\n  length = 8\n  upper  = false\n}\n',
  },

  visit: {
    entry(entry, { change, analysis }) {
      const { value } = entry;
      if (!entry.isLegacy || value.kind === "object" || value.kind === "list") return;
      const type = analysis.slots.of(entry).field?.type;
      if (type === value.kind) return;
      if (type === "bool" || type === "number") change(value, convertArgument(value, type, analysis));
      else if (type === undefined) change(value, convertInput(entry, analysis));
    },
  },
});

function convertArgument(value: Expression, type: FieldType, analysis: Analysis): Edit[] {
  const node = unwrap(value);
  const zero = type === "bool" ? "false" : "0";
  if (constantText(node) === "") return [respell(node, zero)];
  const edits =
    type === "bool"
      ? toBool(node, "implicit", analysis)
      : toNumber(node, legacyTypeOf(node) === "string" ? "int" : "float", "implicit", analysis);
  const { texts, types } = analysis.after.of(node);
  // A provider read "" as the zero value. 0.11 itself rejected it for a count.
  const mayBeEmpty = texts.includes("") && types & Type.string && (value.parent as EntryNode).name !== "count";
  if (!mayBeEmpty) return edits;
  const branches = node.kind === "conditional" ? [node.whenTrue, node.whenFalse] : [];
  const empty = branches.filter((branch) => analysis.after.of(branch).texts.includes(""));
  if (empty.length > 0 && empty.every((branch) => constantText(branch) === ""))
    return [...edits, ...empty.map((branch) => respell(unwrap(branch), `"${zero}"`))];
  return [rewrite(node, code`coalesce(${node}, ${zero})`), ...edits];
}

/** A value for a variable that is a bool or a number. A switch's own words are `ternary-count`'s to respell. */
function convertInput(entry: EntryNode, analysis: Analysis): Edit[] {
  const { flow, variables, ownTypes } = analysis;
  const destination = flow.destinationOf(entry);
  const variable = destination?.kind === "variable" ? destination.variables[0] : undefined;
  const possible = variable ? variables.ownValueOf(variable).types & (Type.bool | Type.number) : 0;
  if (!variable || !possible) return [];
  // A caller's string converts by itself, and finding out whether it must would mean reading every other caller.
  const isOwnLiteral = declarationAround(entry)?.kind !== "module" && constantText(entry.value) !== undefined;
  const given = ownTypes.of(entry.value).types;
  if (given === possible || (given === Type.string && !isOwnLiteral)) return [];
  const strictness = isOwnLiteral ? "exact" : "implicit";
  const asNumber = possible & Type.number ? toNumber(entry.value, "float", strictness, analysis) : [];
  const asBool = possible & Type.bool ? toBool(entry.value, strictness, analysis) : [];
  if (asNumber.length === 0 && asBool.length === 0) return [];
  const { type } = variables.typeOf(variable);
  if (type === "number") return asNumber;
  return type === "bool" && variables.switchTestsOf(variable).length === 0 ? asBool : [];
}
