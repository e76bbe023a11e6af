import type { Phase } from "../src/edit/phase.ts";
import type { Transform } from "../src/edit/transform.ts";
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
