import { defineTransform, describeSource, headerOf, remoteCallsIn011 } from "../../src/edit/index.ts";

const EXAMPLE = `# main.tf
module "zones" {
  source = "example/zones/aws"
}

# .terraform/modules/modules.json
{ "Modules": [{ "Source": "example/zones/aws", "Version": "1.2.0", "Dir": ".terraform/modules/0a" }] }

# .terraform/modules/0a/main.tf
variable "names" {
  type = "list"
}
`;

export default defineTransform({
  id: "remote-modules",
  kind: "default",
  summary: "Ask for a review of each remote module that init has fetched, and that is still written for 0.11.",
  why: "Later engines reject such a module, or read it differently, and it is not part of this repository.",
  example: { before: EXAMPLE, after: EXAMPLE },

  visit: {
    module(module, { analysis, review }) {
      for (const { declaration, source, installation } of remoteCallsIn011(module, analysis.workspace)) {
        const name = describeSource(source, installation.version);
        review(headerOf(declaration), {
          message: `The remote module ${name} is written for 0.11. Later engines reject it, or read it differently.`,
          remedy:
            "Run with --with vendor-modules, which migrates a copy of it. Or move each call to a later release, and check its plan.",
          cause: name,
        });
      }
    },
  },
});
