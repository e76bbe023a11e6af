import { defineTransform, escapeMarkers, escapeQuoted, replace } from "../../src/edit/index.ts";

const SPECIAL = /[$%\\\r\n]/;
/** Text that the dialects may read differently. The first branch steps over an escaped backslash. */
const SUSPECT = /\\\\|(\$\$|[$%]\{|\\[^nrt"uU]|[\r\n])/g;

export default defineTransform({
  id: "string-escapes",
  kind: "required",
  summary: "Escape each string so that it keeps its text.",
  why: "In 0.11 `$$` was always one dollar, `%{` was plain text, byte escapes existed, and a variable's default was no template.",
  example: {
    before: 'locals {\n  probe = "echo $$HOME %{http_code}"\n}\n',
    after: 'locals {\n  probe = "echo $HOME %%{http_code}"\n}\n',
  },

  visit: {
    template(template, { change }) {
      const { file } = template;
      if (!template.isLegacy || template.heredoc || template.lone || !SPECIAL.test(file.slice(template))) return;
      const { parts } = template;
      for (const part of parts) {
        if (part.kind !== "text") continue;
        // A JSON string that is no template is plain text to later engines too.
        const isPlainJson = file.isJson && part.start < file.original.length;
        const written = file.slice(part);
        if (isPlainJson || !SPECIAL.test(written)) continue;
        if (![...written.matchAll(SUSPECT)].some((match) => match[1])) continue;
        const escaped = (file.isJson ? escapeMarkers : escapeQuoted)(part.value, part !== parts.at(-1));
        const meaning = `On 0.11 this text was ${JSON.stringify(part.value)}.`;
        if (escaped !== written) change(template, replace({ file, ...part }, escaped), { meaning, isRepeatable: true });
      }
    },
  },
});
