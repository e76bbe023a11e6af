import { isUtf8 } from "node:buffer";
import {
  type Context,
  contentHazardOf,
  defineTransform,
  type Expression,
  entryAround,
  hasCombiningAccents,
} from "../../src/edit/index.ts";
import { isReadAsBytes } from "./file-hashes.ts";

export default defineTransform({
  id: "binary-strings",
  kind: "required",
  summary: "Ask about strings whose bytes later engines reject or change.",
  why: "A 0.11 string held any bytes. Now it must be UTF-8, and a letter with a combining accent is composed into one character.",
  example: {
    before: 'locals {\n  code = "${base64gzip(file("handler.zip"))}"\n}\n',
    after: 'locals {\n  code = base64gzip(file("handler.zip"))\n}\n',
  },

  visit: {
    template(template, context) {
      if (!template.isLegacy || template.lone) return;
      const hasAccents =
        template.literal === undefined
          ? template.parts.some((part) => part.kind === "text" && hasCombiningAccents(part.value))
          : hasCombiningAccents(template.literal);
      if (hasAccents && entryAround(template)?.name !== "description") ask(template, "accents", context);
    },

    call(call, context) {
      const { analysis, module } = context;
      const [argument] = call.args;
      if (!call.isLegacy || !argument) return;
      if (call.name.text === "file" && !isReadAsBytes(call, context)) {
        ask(call, contentHazardOf(argument, module, analysis), context);
      } else if (call.name.text === "base64decode") {
        const decoded = analysis.before.of(argument).texts.map((text) => Buffer.from(text, "base64"));
        const hasAccents = decoded.some((bytes) => hasCombiningAccents(bytes.toString()));
        ask(call, decoded.every(isUtf8) ? (hasAccents ? "accents" : undefined) : "binary", context);
      }
    },
  },
});

function ask(at: Expression, hazard: "binary" | "accents" | undefined, { review, analysis }: Context): void {
  if (hazard === undefined) return;
  const sink = analysis.flow.describeSink(at) ?? "whatever reads it";
  review(at, {
    message:
      hazard === "binary"
        ? `These bytes are not UTF-8 text. Later engines reject such a string, so ${sink} fails.`
        : `This text has combining accents, which later engines compose. Its bytes change in ${sink}.`,
    remedy:
      "To keep the bytes, read them from a file with filebase64() and give them to an argument that takes Base64.",
  });
}
