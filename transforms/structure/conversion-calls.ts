import { code, defineTransform, rewrite } from "../../src/edit/index.ts";

const CONVERSIONS: Readonly<Record<string, string>> = {
  String: "tostring",
  Int: "tonumber",
  Float: "tonumber",
  Bool: "tobool",
};

export default defineTransform({
  id: "conversion-calls",
  kind: "required",
  summary: "Replace 0.11's internal `__builtin_…` conversions.",
  why: "They were never documented, but 0.11 let code call them. Later engines have `tostring`, `tonumber` and `tobool`.",
  example: {
    before: 'locals {\n  ratio = "${__builtin_StringToFloat("1.5")}"\n}\n',
    after: 'locals {\n  ratio = tonumber("1.5")\n}\n',
  },

  visit: {
    call(call, { change }) {
      const [argument] = call.args;
      const result = /^__builtin_(?:String|Int|Float|Bool)To(String|Int|Float|Bool)$/.exec(call.name.text)?.[1];
      // `operand-types` cuts a fraction off the argument where that is needed.
      if (result && argument) change(call, rewrite(call, code`${CONVERSIONS[result] ?? ""}(${argument})`));
    },
  },
});
