import {
  binding,
  callAround,
  code,
  defineTransform,
  descendantsOf,
  isConstant,
  isCounted,
  isNonNegative,
  legacyTypeOf,
  type Node,
  operand,
  Precedence,
  replace,
  rewrite,
  unwrap,
} from "../../src/edit/index.ts";

/** Subtracting the remainder writes each operand twice, so every division within another doubles the text. */
const MAX_REPEATED_DIVISIONS = 3;

function isDivision(node: Node): boolean {
  return node.kind === "binary" && node.operator === "/";
}

export default defineTransform({
  id: "integer-division",
  kind: "required",
  summary: "Keep dropping the remainder when whole numbers are divided.",
  why: "On 0.11 `5 / 2` was 2. Later engines give 2.5.",
  example: {
    before: 'locals {\n  servers = 5\n  quorum  = "${local.servers / 2 + 1}"\n}\n',
    after: "locals {\n  servers = 5\n  quorum  = floor(local.servers / 2) + 1\n}\n",
  },

  visit: {
    binary(division, { change, analysis }) {
      if (division.operator !== "/" || !division.isLegacy || legacyTypeOf(division) !== "int") return;
      const { left, right, file } = division;
      const [dividend, divisor] = [left, right].map((side) => Number(analysis.before.of(side).texts[0]));
      if (
        isConstant(right) &&
        (divisor === 1 || (isConstant(left) && (dividend as number) % (divisor as number) === 0))
      )
        return;

      const details = { meaning: "On 0.11 this division dropped its remainder." };
      const { call } = callAround(division) ?? {};
      const mayBeNegative =
        !isCounted(division, analysis) && !(isNonNegative(left, analysis) && isNonNegative(right, analysis));
      if (mayBeNegative && descendantsOf(division).filter(isDivision).length > MAX_REPEATED_DIVISIONS) {
        change(division, rewrite(division, code`parseint(split(".", ${division})[0], 10)`), details);
      } else if (mayBeNegative) {
        const [first, factor, last] = [
          operand(unwrap(left), Precedence.sum),
          operand(left, Precedence.product),
          operand(right, Precedence.unary),
        ];
        change(
          division,
          rewrite(division, binding(Precedence.product, code`(${first} - ${factor} % ${last}) / ${last}`)),
          details,
        );
      } else if (call?.name.text === "ceil") {
        const note = {
          message: "On 0.11 the remainder was gone before ceil() saw it, so this has always rounded down.",
          remedy: "If it was meant to round up, write ceil() again and check the plan.",
        };
        change(division, replace({ file, ...call.name }, "floor"), { ...details, note });
      } else if (call?.name.text !== "floor") change(division, rewrite(division, code`floor(${division})`), details);
    },
  },
});
