import { requirementOf, requirementPart } from "../src/analysis/providers.ts";
import { configurationAliases, proxyBlocks } from "../src/analysis/proxy-providers.ts";
import { missingRequirements } from "../src/analysis/requirements.ts";
import type { Edit } from "../src/engine/edits.ts";
import { addEntry, removeEntry } from "../src/rewrite/entries.ts";
import { entryNamed } from "../src/syntax/tree.ts";
import { type Context, defineTransform } from "../src/transform.ts";

const CALL =
  'provider "null" {\n  alias = "a"\n}\n\nmodule "child" {\n  source = "./child"\n\n  providers = {\n    null.replica = null.a\n  }\n}\n';

export default defineTransform({
  id: "configuration-aliases",
  kind: "default",
  targets: ["terraform", "opentofu"],
  summary: "Replace a child module's empty provider blocks with configuration_aliases.",
  why: 'Later engines warn about an empty block that only stands for what the caller passes in. Here the child\'s provider "null" { alias = "replica" } becomes configuration_aliases = [null.replica], and the call stays as it is.',
  example: { before: CALL, after: CALL },

  visit: {
    completedModule(module, context) {
      for (const provider of new Set(module.ofKind("provider").map(({ name }) => name))) {
        const blocks = proxyBlocks(module, provider, context.analysis).map(({ declaration }) => declaration.entry);
        const edits = blocks.length > 0 ? declareAliases(provider, context) : undefined;
        if (blocks[0] && edits) context.change(blocks[0], [...edits, ...blocks.map((block) => removeEntry(block))]);
      }
    },
  },
});

/** Nothing if there is no requirement to put them in. A requirement that this run writes has them already. */
function declareAliases(provider: string, { module, analysis }: Context): Edit[] | undefined {
  if (missingRequirements(module, analysis).some(({ name }) => name === provider)) return [];
  const requirement = requirementOf(module, provider);
  const body = requirement?.value;
  if (body?.kind !== "object" || body.file.isJson || !requirementPart(requirement, "source")) return undefined;
  const aliases = configurationAliases(module, provider, analysis);
  if (!aliases) return [];
  if (entryNamed(body, "configuration_aliases")) return undefined;
  return addEntry(body, `configuration_aliases = ${aliases}`, body.entries.at(-1));
}
