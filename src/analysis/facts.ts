import type { Declaration } from "../workspace/declarations.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { References } from "./names/references.ts";
import type { SchemaCatalog } from "./schema/catalog.ts";
import type { Field } from "./schema/field.ts";
import type { Slots } from "./schema/slots.ts";
import type { RemoteStates } from "./states/remote-states.ts";
import type { Evaluator } from "./values/evaluator.ts";
import type { Flow } from "./values/flow.ts";
import type { Shapes } from "./values/shapes.ts";
import type { Uses } from "./values/uses.ts";

/** How the parts of the analysis reach each other. Each fact is worked out when it is first asked for. */
export interface Facts {
  readonly workspace: Workspace;
  readonly schemas: SchemaCatalog;
  readonly slots: Slots;
  readonly references: References;
  readonly flow: Flow;
  readonly remoteStates: RemoteStates;
  readonly shapes: Shapes;
  readonly uses: Uses;
  readonly declared: Evaluator;
  readonly before: Evaluator;
  /** A value that passes into a variable takes its type, so facts about the value need that one decision. */
  readonly variables: { statedTypeOf(variable: Declaration): Field; typeOf(variable: Declaration): Field };
  readonly after: Evaluator;
}
