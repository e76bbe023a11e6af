import type { Phase, Transform } from "../src/edit/index.ts";
import { cleanUps } from "./clean-ups/index.ts";
import { idioms } from "./idioms/index.ts";
import { meta } from "./meta/index.ts";
import { providers } from "./providers/index.ts";
import { requirements } from "./requirements/index.ts";
import { structure } from "./structure/index.ts";
import { surroundings } from "./surroundings/index.ts";
import { syntax } from "./syntax/index.ts";
import { targets } from "./targets/index.ts";
import { terragruntFiles } from "./terragrunt/index.ts";
import { values } from "./values/index.ts";
import { vendoring } from "./vendoring/index.ts";

/** The one order. Where two transforms wrap the same node, the later one's wrap goes outside. */
export const phases: readonly Phase[] = [
  vendoring,

  {
    name: "dialect",
    readsResult: true,
    migratesDialect: true,
    transforms: [...syntax, ...structure, ...values, ...meta, ...terragruntFiles, ...idioms],
  },

  { name: "target", transforms: [...targets, ...surroundings] },

  providers,

  ...cleanUps.map((cleanUp): Phase => ({ name: cleanUp.id, readsResult: true, transforms: [cleanUp] })),

  { name: "requirements", endsEachPass: true, transforms: requirements },
];

export const transforms: readonly Transform[] = phases.flatMap((phase) => phase.transforms);

export interface Group {
  /** That of its folder. */
  readonly name: string;
  readonly summary: string;
  readonly transforms: readonly Transform[];
}

/** The same transforms, as `explain` and the manual list them. */
export const groups: readonly Group[] = [
  { name: "vendoring", summary: "Remote modules that are still on 0.11.", transforms: vendoring.transforms },
  { name: "syntax", summary: "What later engines cannot parse.", transforms: syntax },
  { name: "structure", summary: "Blocks, lists, maps and references.", transforms: structure },
  { name: "values", summary: "Values that later engines would compute differently.", transforms: values },
  { name: "meta", summary: "Meta-arguments and names.", transforms: meta },
  { name: "terragrunt", summary: "Terragrunt's own files.", transforms: terragruntFiles },
  { name: "idioms", summary: "Workarounds that later engines have made needless.", transforms: idioms },
  { name: "targets", summary: "What Terraform 1.x and OpenTofu need beyond 0.12.", transforms: targets },
  { name: "surroundings", summary: "Version files, pipelines and scripts.", transforms: surroundings },
  { name: "providers", summary: "The move to a later major of a provider.", transforms: providers.transforms },
  { name: "clean-ups", summary: "Tidying that no engine demands.", transforms: cleanUps },
  { name: "requirements", summary: "Which engines and providers a module needs.", transforms: requirements },
];
