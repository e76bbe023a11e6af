import {
  type Analysis,
  binding,
  type CallNode,
  code,
  constantText,
  defineTransform,
  type Expression,
  has,
  isCall,
  isEmptinessTest,
  isFullyKnown,
  isOnly,
  operand,
  Precedence,
  rewrite,
  SCALAR,
  Trait,
  Type,
  unwrap,
  type Value,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "string-lengths",
  kind: "required",
  summary: "Keep what `length` and `substr` gave for wide characters and for a length of 0.",
  why: "0.11 counted bytes, and later engines count characters. 0.12 alone takes a length of 0 for the whole string.",
  example: {
    before: 'locals {\n  size = 0\n  tag  = "${substr("9fceb02", 0, local.size)}"\n}\n',
    after: 'locals {\n  size = 0\n  tag  = local.size == 0 ? "" : substr("9fceb02", 0, local.size)\n}\n',
  },

  visit: {
    call(call, { change, review, analysis, target }) {
      const [text, , length] = call.args;
      if (!call.isLegacy || !text || !isCall(call, "length", "substr")) return;
      // Most lengths are of lists, whose callers need not be read.
      if (!length && /^(?:list|map)$/.test(analysis.shapes.declaredShapeOf(text) ?? "")) return;
      const value = analysis.before.of(text);
      const isWide = has(value, Trait.wide) && isOnly(value, SCALAR);
      if (!length) {
        const node = unwrap(text);
        const bytes = rewrite(node, code`replace(urlencode(${node}), "/%../", "x")`);
        if (isWide && !isEmptinessTest(call)) change(call, bytes, { meaning: "0.11 counted this string's bytes." });
        return;
      }

      if (isWide && !cutsOnlyAscii(call, value, analysis)) {
        review(call, {
          message: `0.11 cut this string by bytes, and later engines cut it by characters. It may have characters of several bytes, so ${analysis.flow.describeSink(call) ?? "the result"} can change.`,
          remedy: "Check the plan, and adjust the offset and length to count characters.",
        });
      }
      if (target !== "0.12" || !mayBeZero(length, text, analysis)) return;
      const meaning = 'On 0.11 a length of 0 gave "".';
      if (constantText(length) === "0") return change(call, rewrite(call, '""'), { meaning });
      const { types } = analysis.after.of(length);
      const size = operand(length, Precedence.comparison);
      const isZero = types === Type.number || types === Type.bool ? code`${size} == 0` : code`${size} + 0 == 0`;
      const guarded = binding(
        Precedence.conditional,
        code`${types === Type.string ? code`${size} == "0"` : isZero} ? "" : ${call}`,
      );
      change(call, rewrite(call, guarded), { meaning });
    },
  },
});

/** The cut ends before the first wide character of every text, so bytes and characters are the same there. */
function cutsOnlyAscii({ args }: CallNode, text: Value, { before }: Analysis): boolean {
  const bounds = args.slice(1).map(before.of);
  if (![text, ...bounds].every(isFullyKnown)) return false;
  const numbers = bounds.map(({ texts }) => texts.map(Number));
  const end = numbers.reduce((sum, each) => sum + Math.max(...each), 0);
  return numbers.flat().every((each) => each >= 0) && text.texts.every((each) => /^[ -~]*$/.test(each.slice(0, end)));
}

/** A length that is 0 only for an empty text does no harm. */
function mayBeZero(length: Expression, text: Expression, analysis: Analysis): boolean {
  const node = unwrap(length);
  const { file } = node;
  if (isCall(node, "length"))
    return !node.args.every((argument) => file.slice(unwrap(argument)) === file.slice(unwrap(text)));
  // Cutting the last character off a resource's attribute, such as the dot of a zone's name, leaves something.
  const isAttribute = analysis.references.resolve(unwrap(text))?.declaration.type;
  if (isAttribute && node.kind === "binary" && node.operator === "-" && constantText(node.right) === "1")
    return mayBeZero(node.left, text, analysis);
  if (isCall(node, "min")) return node.args.some((argument) => mayBeZero(argument, text, analysis));
  if (node.kind === "conditional")
    return [node.whenTrue, node.whenFalse].some((branch) => mayBeZero(branch, text, analysis));
  const value = analysis.before.of(node);
  return (
    value.texts.length === 0 ||
    has(value, Trait.computed | Trait.outside) ||
    value.texts.some((each) => Math.trunc(Number(each)) === 0)
  );
}
