import {
  type Analysis,
  type BinaryNode,
  type ConditionalNode,
  type Context,
  childrenOf,
  defineTransform,
  type Edit,
  type Expression,
  has,
  isCall,
  isEquality,
  isOnly,
  isPlainNumber,
  legacyTypeOf,
  legacyTypeWanted,
  negated,
  outermost,
  rewrite,
  SCALAR,
  type Strictness,
  sidesOf,
  Trait,
  Type,
  toBool,
  toNumber,
  toText,
  Use,
  unwrap,
} from "../../src/edit/index.ts";

/** Uses that show whether a branch was converted. */
const SHOWS_BRANCH: number = Use.text | Use.wordTest | Use.numberTest | Use.switchTest | Use.output | Use.unknown;
const ASKS_IF_TRUE: ReadonlySet<string> = new Set(["x > 0", "x >= 1", "0 < x", "1 <= x"]);
const ASKS_IF_FALSE: ReadonlySet<string> = new Set(["x < 1", "x <= 0", "1 > x", "0 >= x"]);

export default defineTransform({
  id: "operand-types",
  kind: "required",
  summary: "Convert an operand where later engines no longer do.",
  why: '0.11 took a boolean for 1 or 0, a 1 or "True" for a condition, and cut a float that stood for a whole number.',
  example: {
    before: 'locals {\n  nat      = true\n  gateways = "${local.nat * 3}"\n}\n',
    after: "locals {\n  nat      = true\n  gateways = (local.nat ? 1 : 0) * 3\n}\n",
  },

  visit: {
    unary: convertOperands,
    binary: convertOperands,
    conditional: convertOperands,
    call: convertOperands,
  },
});

function convertOperands(parent: Expression, context: Context): void {
  if (!parent.isLegacy || isEquality(parent)) return;
  const condition = parent.kind === "binary" && asCondition(parent, context.analysis);
  if (condition) context.change(parent, condition, { meaning: "0.11 compared this boolean as 1 or 0." });
  else for (const node of childrenOf(parent)) convertOperand(node as Expression, parent, context);
}

/** `var.on > 0` only asks whether a boolean is true, so it needs no number. */
function asCondition(test: BinaryNode, { after }: Analysis): Edit | undefined {
  const [subject, constant] = sidesOf(test);
  const form = subject === test.left ? `x ${test.operator} ${constant}` : `${constant} ${test.operator} x`;
  const node = unwrap(subject);
  if (!(ASKS_IF_TRUE.has(form) || ASKS_IF_FALSE.has(form)) || after.of(node).types !== Type.bool) return undefined;
  return rewrite(test, ASKS_IF_TRUE.has(form) ? node : negated(node));
}

function convertOperand(node: Expression, parent: Expression, { change, analysis }: Context): void {
  const wanted = legacyTypeWanted(node);
  if (wanted === "int" && node.kind === "number" && !node.isFloat) return;

  const branchOf = parent.kind === "conditional" && node !== parent.condition ? parent : undefined;
  // A conditional of the right type converts its own branches.
  if (branchOf && wanted !== "string" && unwrap(node).kind === "conditional" && legacyTypeOf(node) === wanted) return;
  let edits: Edit[] = [];
  if (wanted === "bool")
    edits = toBool(node, branchOf ? branchStrictness(node, branchOf, analysis) : "implicit", analysis);
  else if (wanted === "int" || wanted === "float") {
    edits = toNumber(node, wanted, branchOf ? branchStrictness(node, branchOf, analysis) : "implicit", analysis);
  } else if (needsString(node, analysis)) edits = toText(node, analysis);
  if (edits.length === 0) return;
  change(node, edits, {
    meaning: `0.11 converted this to ${wanted === "int" ? "a whole number" : `a ${wanted ?? "string"}`}.`,
  });
}

/** Later engines make a string of the other branch instead. That shows only if the string is spelled otherwise. */
function branchStrictness(branch: Expression, conditional: ConditionalNode, { after, uses }: Analysis): Strictness {
  const value = after.of(branch);
  const isBool = legacyTypeOf(conditional) === "bool";
  const isSpelledAlike = isBool
    ? value.texts.length > 0 &&
      !has(value, Trait.computed | Trait.callersText) &&
      value.texts.every((text) => text === "true" || text === "false")
    : value.texts.every((text) => isPlainNumber(text) || text === "");
  const shows = isBool ? SHOWS_BRANCH : SHOWS_BRANCH | Use.condition;
  // A conditional that is itself a branch is seen wherever the one around it is.
  let outer = conditional;
  for (
    let { parent } = outermost(outer);
    parent?.kind === "conditional" && unwrap(parent.condition) !== outer;
    parent = outermost(outer).parent
  )
    outer = parent;
  return !isSpelledAlike && uses.of(outer) & shows ? "exact" : "implicit";
}

/** Later engines turn a number or a bool into a string almost anywhere, but not in these places. */
function needsString(node: Expression, { ownTypes, after }: Analysis): boolean {
  const { parent } = node;
  const peers =
    parent?.kind === "conditional"
      ? [parent.whenTrue, parent.whenFalse]
      : isCall(parent, "coalesce")
        ? parent.args
        : [];
  if (peers.length === 0 && !isCall(parent, "length")) return false;
  if (!(ownTypes.of(node).types & (Type.unknown | Type.bool | (peers.length === 0 ? Type.number : 0)))) return false;
  const value = after.of(node);
  if (!isOnly(value, SCALAR) || value.types === Type.string) return false;
  if (peers.length === 0) return true;
  const others = peers.filter((peer) => peer !== node).map((peer) => after.of(peer).types);
  return (
    peers.includes(node) &&
    (value.types & Type.bool) !== 0 &&
    !others.includes(Type.string) &&
    others.some((types) => types & Type.number)
  );
}
