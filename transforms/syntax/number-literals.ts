import { decimalText, defineTransform, isBareLiteral, rewrite } from "../../src/edit/index.ts";

export default defineTransform({
  id: "number-literals",
  kind: "required",
  summary: "Write octal, hex and half-written numbers in decimal.",
  why: "Later engines read `0644` as 644, where 0.11 read 420, and reject `0xFF` and `.5`.",
  example: { before: "locals {\n  mode = 0644\n}\n", after: "locals {\n  mode = 420\n}\n" },

  visit: {
    number(number, { change }) {
      const written = number.file.slice(number);
      const hasLeadingZero = number.isLegacy && /^(?:-0|-?0\d+)$/.test(written);
      if (!hasLeadingZero && !/x|^-?\.|\.(?!\d)/i.test(written)) return;
      const isOctal = hasLeadingZero && isBareLiteral(number);
      const text = number.isFloat ? decimalText(number.value) : integerText(written, isOctal);
      const differs = isOctal && Number(written) !== number.value;
      change(number, rewrite(number, text), differs ? { meaning: `On 0.11 this was ${text}.` } : {});
    },
  },
});

/** 0.11's integers have 64 bits, which is more than a `number` holds. */
function integerText(written: string, isOctal: boolean): string {
  const digits = written.replace("-", "");
  const magnitude = BigInt(isOctal && !/[89]/.test(digits) ? `0o${digits}` : digits);
  return String(digits === written ? magnitude : -magnitude);
}
