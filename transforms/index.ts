import type { Transform } from "../src/edit/transform.ts";
import { cleanUps } from "./clean-ups/index.ts";
import { idioms } from "./idioms/index.ts";
import { meta } from "./meta/index.ts";
import { requirements } from "./requirements/index.ts";
import { structure } from "./structure/index.ts";
import { surroundings } from "./surroundings/index.ts";
import { syntax } from "./syntax/index.ts";
import { targets } from "./targets/index.ts";
import { terragruntFiles } from "./terragrunt/index.ts";
import { values } from "./values/index.ts";

/** The one order. Where two transforms wrap the same node, the later one's wrap goes outside. */
export const transforms: readonly Transform[] = [
  ...syntax,
  ...structure,
  ...values,
  ...meta,
  ...terragruntFiles,
  ...idioms,
  ...targets,
  ...surroundings,
  ...cleanUps,
  ...requirements,
];
