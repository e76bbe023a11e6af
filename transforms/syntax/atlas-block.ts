import { defineTransform, removeEntry } from "../../src/edit/index.ts";

export default defineTransform({
  id: "atlas-block",
  kind: "required",
  summary: "Remove the top-level `atlas` block.",
  why: "It configured only `terraform push`, which 0.12 removed. Later engines reject the block, and no plan depends on it.",
  example: {
    before: 'atlas {\n  name = "example/web"\n}\n\noutput "zone" {\n  value = "north"\n}\n',
    after: 'output "zone" {\n  value = "north"\n}\n',
  },

  visit: {
    file({ role, body }, { change }) {
      const note = {
        message: "This block configured `terraform push`, which later engines lack, so it is removed.",
        remedy: "To run remotely, use the `remote` backend or a `cloud` block.",
      };
      for (const entry of role === "configuration" ? body.entries : []) {
        if (entry.name === "atlas") change(entry.key, removeEntry(entry), { note });
      }
    },
  },
});
