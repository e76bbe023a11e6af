import { basename } from "node:path";
import { defineTransform, renameFile, span } from "../../src/edit/index.ts";

export default defineTransform({
  id: "file-format",
  kind: "required",
  summary: "Rename a file whose name does not say whether it holds JSON.",
  why: "0.11 went by a file's first character. Later engines go by the `.json` at the end of its name.",
  example: {
    before: '# main.tf\n{ "output": { "zone": { "value": "north" } } }\n',
    after: '# main.tf.json\n{ "output": { "zone": { "value": "north" } } }\n',
  },

  visit: {
    file(file, { change, review, analysis }) {
      if (file.isJson === file.path.endsWith(".json") || file.original.trim() === "") return;
      const path = file.isJson ? `${file.path}.json` : file.path.slice(0, -".json".length);
      const at = span(file, 0, 0);
      const holds = `This file holds ${file.isJson ? "JSON" : "HCL"}, which later engines do not expect from its name.`;
      const { repository } = analysis.workspace;
      if (repository.disk.exists(path))
        review(at, { message: `${holds} The name that it needs is taken.`, remedy: "Rename it by hand." });
      else if (repository.isPrivate(file.path) && !repository.isPrivate(path))
        review(at, {
          message: `${holds} git ignores it, but would not under the name that it needs.`,
          remedy: `Add ${basename(path)} to .gitignore, and run again.`,
        });
      else
        change(at, renameFile(file, path), {
          note: { message: `${holds} It is renamed.`, remedy: "Update any script that names it." },
        });
    },
  },
});
