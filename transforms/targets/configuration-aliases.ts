import {
  addEntry,
  type Context,
  configurationAliases,
  defineTransform,
  type Edit,
  type EntryNode,
  entryNamed,
  missingRequirements,
  proxyBlocks,
  removeEntry,
  removeTrailingGaps,
  requirementOf,
  requirementPart,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "configuration-aliases",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Replace a child module's empty provider blocks with configuration_aliases.",
  why: "Later engines warn about an empty block that only stands for what the caller passes in. It goes where every caller does pass it.",
  example: {
    before:
      '# main.tf\nterraform {\n  required_version = ">= 1.6"\n}\n\nmodule "child" {\n  source    = "./child"\n  providers = { aws.replica = aws }\n}\n\n# child/main.tf\nterraform {\n  required_version = ">= 1.6"\n\n  required_providers {\n    aws = {\n      source = "hashicorp/aws"\n    }\n  }\n}\n\nprovider "aws" {\n  alias = "replica"\n}\n',
    after:
      '# main.tf\nterraform {\n  required_version = ">= 1.6"\n}\n\nmodule "child" {\n  source    = "./child"\n  providers = { aws.replica = aws }\n}\n\n# child/main.tf\nterraform {\n  required_version = ">= 1.6"\n\n  required_providers {\n    aws = {\n      source                = "hashicorp/aws"\n      configuration_aliases = [aws.replica]\n    }\n  }\n}\n',
  },

  visit: {
    completedModule(module, context) {
      const removed: EntryNode[] = [];
      const edits = [...new Set(module.ofKind("provider").map(({ name }) => name))].flatMap((provider) => {
        const blocks = proxyBlocks(module, provider, context.analysis).map(({ declaration }) => declaration.entry);
        const aliases = blocks.length > 0 ? declareAliases(provider, context) : undefined;
        if (aliases) removed.push(...blocks);
        return aliases ?? [];
      });
      const removals = [...removed.map((block) => removeEntry(block)), ...removeTrailingGaps(removed)];
      if (removed[0]) context.change(removed[0], [...edits, ...removals]);
    },
  },
});

/** Nothing if there is no requirement to put them in. A requirement that this run writes has them already. */
function declareAliases(provider: string, { module, analysis, target }: Context): Edit[] | undefined {
  if (missingRequirements(module, analysis, target).some(({ name }) => name === provider)) return [];
  const requirement = requirementOf(module, provider);
  const body = requirement?.value;
  if (body?.kind !== "object" || body.file.isJson || !requirementPart(requirement, "source")) return undefined;
  const aliases = configurationAliases(module, provider, analysis);
  if (!aliases) return [];
  if (entryNamed(body, "configuration_aliases")) return undefined;
  return addEntry(body, `configuration_aliases = ${aliases}`, body.entries.at(-1));
}
