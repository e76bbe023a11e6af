import {
  blocksNamed,
  defineTransform,
  entryNamed,
  literalText,
  quote,
  remove,
  requirementPart,
  respell,
  span,
} from "../../src/edit/index.ts";

const HOST = "registry.terraform.io/";

export default defineTransform({
  id: "registry-host",
  kind: "default",
  targets: ["opentofu"],
  summary: "Drop registry.terraform.io/ from the sources of providers and modules.",
  why: "OpenTofu takes a host literally. With none it uses its own registry, and translates the addresses in the state by itself.",
  example: {
    before: 'module "vpc" {\n  source = "registry.terraform.io/terraform-aws-modules/vpc/aws"\n}\n',
    after: 'module "vpc" {\n  source = "terraform-aws-modules/vpc/aws"\n}\n',
  },

  visit: {
    declaration({ kind, body, file }, { change }) {
      const requirements = blocksNamed(kind === "terraform" ? body : undefined, "required_providers");
      const sources = [
        kind === "module" ? entryNamed(body, "source")?.value : undefined,
        ...requirements.flatMap((block) => block.body.entries.map((entry) => requirementPart(entry, "source"))),
      ];
      for (const source of sources) {
        const address = literalText(source);
        if (!source || !address?.toLowerCase().startsWith(HOST)) continue;
        const host = span(file, source.start + 1, source.start + 1 + HOST.length);
        change(source, file.isJson ? respell(source, quote(address.slice(HOST.length))) : remove(host));
      }
    },
  },
});
