import { isUtf8 } from "node:buffer";
import { code, rewrite, span } from "../src/engine/edits.ts";
import { callAround, isCall, unwrap } from "../src/syntax/tree.ts";
import { defineTransform } from "../src/transform.ts";

const READS_BYTES: Readonly<Record<string, string>> = {
  md5: "filemd5",
  sha1: "filesha1",
  sha256: "filesha256",
  sha512: "filesha512",
  base64sha256: "filebase64sha256",
  base64sha512: "filebase64sha512",
  base64encode: "filebase64",
};

const BINARY_FILE = /\.(?:zip|gz|tgz|tar|bz2|xz|jar|war|png|jpe?g|gif|ico|pdf|p12|pfx|der|jks|bin|exe)"\s*\)$/i;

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
    call(call, { change, review, analysis }) {
      const { file, name, args } = call;
      const argument = args[0] && unwrap(args[0]);
      if (!call.isLegacy || !argument) return;
      const replacement = Object.hasOwn(READS_BYTES, name.text) ? READS_BYTES[name.text] : undefined;
      if (replacement && isCall(argument, "file")) {
        change(call, rewrite(call, code`${replacement}${span(file, argument.name.end, argument.end)}`));
        return;
      }

      const readsBinary =
        name.text === "file" &&
        BINARY_FILE.test(file.slice(call)) &&
        !isCall(callAround(call)?.call, ...Object.keys(READS_BYTES));
      const decodesBinary =
        name.text === "base64decode" &&
        analysis.before.of(argument).texts.some((text) => !isUtf8(Buffer.from(text, "base64")));
      if (!readsBinary && !decodesBinary) return;
      review(call, {
        message: `${name.text}() gives bytes that are not UTF-8 here, and later engines reject such a string.`,
        remedy: "Keep the content in Base64, with filebase64(), and give it to an argument that takes Base64.",
      });
    },
  },
});
