import {
  addEntry,
  blocksNamed,
  currentEngine,
  defineTransform,
  entryNamed,
  objectOf,
  setting,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "removed-blocks",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Spell out destroy in a removed block that moves between Terraform and OpenTofu.",
  why: "With no lifecycle, Terraform destroys the object and OpenTofu only forgets it. Where a lock file or a version file shows the present engine, its behaviour is written down. Otherwise the block stays and gets a review.",
  example: {
    before:
      '# main.tf\nterraform {\n  required_version = ">= 1.7"\n}\n\nremoved {\n  from = null_resource.old\n}\n\n# .terraform.lock.hcl\nprovider "registry.terraform.io/hashicorp/null" {\n  version = "3.2.2"\n}\n',
    after:
      '# main.tf\nterraform {\n  required_version = ">= 1.7"\n}\n\nremoved {\n  from = null_resource.old\n\n  lifecycle {\n    destroy = true\n  }\n}\n\n# .terraform.lock.hcl\nprovider "registry.terraform.io/hashicorp/null" {\n  version = "3.2.2"\n}\n',
  },

  visit: {
    file(file, { module, analysis, target, change, review }) {
      for (const { entry, body } of blocksNamed(file.role === "configuration" ? file.body : undefined, "removed")) {
        const engine = currentEngine(module, analysis.workspace.repository);
        if (entryNamed(body, "lifecycle") || engine === target) continue;
        if (!engine) {
          review(entry.key, {
            message: "Terraform destroys this object, and OpenTofu only forgets it. Nothing shows which was meant.",
            remedy: "Add lifecycle { destroy = true } or lifecycle { destroy = false }. OpenTofu reads it from 1.10.",
          });
          continue;
        }
        const destroys = engine === "terraform";
        const lifecycle = file.isJson
          ? setting(file, "lifecycle", objectOf(file, [setting(file, "destroy", String(destroys))]))
          : `\nlifecycle {\ndestroy = ${destroys}\n}`;
        change(entry.key, addEntry(body, lifecycle, body.entries.at(-1)), {
          note: {
            message: `${destroys ? "Terraform destroys this object" : "OpenTofu only forgets this object"}, and the block now says so, because the other engine's default is the opposite.`,
            remedy: destroys ? "It needs OpenTofu 1.10 or later." : "Set destroy = true if the object should go.",
          },
        });
      }
    },
  },
});
