import { BYTE_READERS } from "../../src/analysis/values/file-contents.ts";
import { code, rewrite, span } from "../../src/edit/edits.ts";
import { defineTransform } from "../../src/edit/transform.ts";
import { isCall, unwrap } from "../../src/syntax/tree.ts";

export default defineTransform({
  id: "file-hashes",
  kind: "required",
  summary: "Hash and encode a file's bytes with the `file…` functions.",
  why: "`file()` now rejects bytes that are not UTF-8 and normalises the rest, so a hash of it can fail or change.",
  example: {
    before: 'locals {\n  hash = "${base64sha256(file("lambda.zip"))}"\n}\n',
    after: 'locals {\n  hash = filebase64sha256("lambda.zip")\n}\n',
  },

  visit: {
    call(call, { change }) {
      const { file, name, args } = call;
      const replacement = BYTE_READERS.get(name.text);
      const argument = args[0] && unwrap(args[0]);
      if (!call.isLegacy || !replacement || !isCall(argument, "file")) return;
      change(call, rewrite(call, code`${replacement}${span(file, argument.name.end, argument.end)}`));
    },
  },
});
