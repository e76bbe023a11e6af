import { join } from "node:path";
import { span } from "../../src/edit/edits.ts";
import { defineTransform } from "../../src/edit/transform.ts";
import { terragruntSettingsIn } from "../../src/workspace/terragrunt.ts";

const SETTINGS = '# terraform.tfvars\nterragrunt = {\n  include {\n    path = "${find_in_parent_folders()}"\n  }\n}\n';

export default defineTransform({
  id: "terragrunt",
  kind: "default",
  summary: "Leave a Terragrunt terraform.tfvars as it is, and say what it needs.",
  why: "Later engines cannot read Terragrunt's settings in a variable file. Terragrunt 0.19 moved them to terragrunt.hcl.",
  example: { before: SETTINGS, after: SETTINGS },

  visit: {
    run(_, { analysis: { workspace }, review, note }) {
      const { disk, selectedFolders } = workspace.repository;
      const places = selectedFolders
        .flatMap((folder) =>
          disk.list(folder).files.flatMap((name) => (name.endsWith(".tfvars") ? [join(folder, name)] : [])),
        )
        .flatMap((path) => {
          const file = workspace.repository.isEditable(path) ? workspace.plainFile(path) : undefined;
          const start = terragruntSettingsIn(file?.text);
          return file && start !== undefined ? [span(file, start, start + "terragrunt".length)] : [];
        });
      const [first, ...others] = places;
      if (!first) return;
      review(first, {
        message: `This is a Terragrunt file${others.length > 0 ? `, one of ${places.length}` : ""}. It is left as it is, and later engines cannot read it.`,
        remedy:
          'With Terragrunt 0.19 or later, rename it to terragrunt.hcl, move its settings to the top level and its variables into inputs = { }, and write get_terragrunt_dir() for get_tfvars_dir(). Its values were not analysed: where a module prints an unquoted true or false, write "1" or "0", as 0.11 did.',
      });
      for (const other of others) {
        note(other, {
          message: "This Terragrunt file is left as it is too.",
          remedy: "Move it to terragrunt.hcl, like the first.",
        });
      }
    },
  },
});
