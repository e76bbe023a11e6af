import {
  baseProvider,
  type Context,
  defineTransform,
  localNamesOf,
  type Module,
  memoizeWeakly,
  type Phase,
  wantedMajors,
} from "../../src/edit/index.ts";
import { TABLES } from "./tables/index.ts";
import { reviewTemplates } from "./upgrade/archived-template.ts";
import { ID } from "./upgrade/course.ts";
import { planFrom } from "./upgrade/together.ts";

const example = (version: string, setting: string, attribute: string): string =>
  `terraform {\n  required_providers {\n    aws = {\n      source  = "hashicorp/aws"\n      version = "${version}"\n    }\n  }\n}\n\n` +
  `resource "aws_eip" "nat" {\n  ${setting}\n}\n\noutput "in_vpc" {\n  value = aws_eip.nat.${attribute}\n}\n`;

const providerUpgrade = defineTransform({
  id: ID,
  kind: "required",
  targets: ["terraform", "opentofu"],
  summary: "With --providers, move the code and its pins to a later major of each provider.",
  why: "A new major drops arguments, and changes some values and defaults with no error. docs/provider-upgrades.md has the details.",
  example: {
    options: { providers: ["aws@6"] },
    before: example("~> 5.0", "vpc = true", "vpc"),
    after: example("~> 6.0", 'domain = "vpc"', 'domain == "vpc"'),
  },
  // Only the options say what it visits.
  visit: {},
});

/** The rules of all majors change a draft in memory, one after another, so they share one parse. */
export const providers: Phase = {
  name: "providers",
  readsResult: true,
  transforms: [providerUpgrade],
  checkOptions: wantedMajors,
  split(_, options) {
    const wanted = wantedMajors(options);
    if (wanted.size === 0) return [];
    const isLatest = /(?:^|[\s,])latest\b/.test(String(options.providers));
    const names = [...wanted.keys(), ...(isLatest ? ["template"] : [])];
    const mention = new RegExp(`\\b(?:${names.join("|")})(?:_|"|\\s*=)`);
    const transform = { ...providerUpgrade, visit: { module: visitor(wanted, isLatest) } };
    const concerns = (texts: readonly string[]): boolean => texts.some((text) => mention.test(text));
    return [{ name: "providers", readsResult: true, concerns, transforms: [transform] }];
  },
};

function visitor(wanted: ReadonlyMap<string, number>, isLatest: boolean): (module: Module, context: Context) => void {
  const partsOf = memoizeWeakly((_: Module) => new Map<string, (context: Context) => void>());
  return (module, context) => {
    if (isLatest) reviewTemplates(module, context);
    for (const [provider, major] of wanted) {
      const table = TABLES[baseProvider(provider)];
      if (table && !partsOf(module).has(provider) && localNamesOf(module, provider).length > 0)
        for (const [member, part] of planFrom(module, provider, table, major, context.analysis))
          partsOf(member).set(provider, part);
      partsOf(module).get(provider)?.(context);
    }
  };
}
