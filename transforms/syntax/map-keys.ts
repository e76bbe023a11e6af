import { defineTransform, isIdentifier, quote, removeEntry, respell, STATIC } from "../../src/edit/index.ts";

export default defineTransform({
  id: "map-keys",
  kind: "required",
  summary: "Quote the map keys that later engines would read as something else.",
  why: "A bare key with dots is now a reference, and `for` as the first key starts a loop.",
  example: {
    before: 'locals {\n  cores = {\n    t2.micro = "1"\n  }\n}\n',
    after: 'locals {\n  cores = {\n    "t2.micro" = "1"\n  }\n}\n',
  },

  visit: {
    file(file, { change }) {
      if (file.role !== "variables" || file.isJson) return;
      for (const entry of file.body.entries) {
        if (entry.name && isIdentifier(`_${entry.name}`)) continue;
        const note = {
          message:
            "No variable can have this name, so 0.11 ignored the value. Later engines reject it, so it is removed.",
          remedy: "If it was meant as a key of a map, move it into that map and check the plan.",
        };
        change(entry.key, removeEntry(entry), { note });
      }
    },

    object(map, { change, analysis: { slots } }) {
      if (slots.isBlockBody(map)) return;
      for (const entry of map.entries) {
        const { name = "", isLegacy } = entry;
        const isMisread = name === "for" ? entry === map.entries[0] : isLegacy && name.includes(".");
        if (!isMisread || entry.key.kind !== "word" || slots.of(entry).form !== "map-entry") continue;
        if (slots.fieldOf(map) !== STATIC) change(entry.key, respell(entry.key, quote(name)));
      }
    },
  },
});
