import { decimalText, isBareLiteral } from "../src/analysis/legacy-types.ts";
import { rewrite } from "../src/engine/edits.ts";
import { defineTransform } from "../src/transform.ts";

export default defineTransform({
  id: "number-literals",
  kind: "required",
  summary: "Write octal, hex and half-written numbers in decimal.",
  why: "Later engines read `0644` as 644, where 0.11 read 420, and reject `0xFF` and `.5`.",
  example: { before: "locals {\n  mode = 0644\n}\n", after: "locals {\n  mode = 420\n}\n" },

  visit: {
    number(number, { change }) {
      const written = number.file.slice(number);
      const isOctal = number.isLegacy && isBareLiteral(number) && /^-?0\d+$/.test(written);
      if (!isOctal && !/x|^-?\.|\.(?!\d)/i.test(written)) return;
      const text = decimalText(number.value);
      change(
        number,
        rewrite(number, text),
        Number(written) === number.value ? {} : { meaning: `On 0.11 this was ${text}.` },
      );
    },
  },
});
