import type { Workspace } from "../workspace/workspace.ts";
import type { References } from "./names/references.ts";
import type { SchemaCatalog } from "./schema/catalog.ts";
import type { Slots } from "./schema/slots.ts";
import type { RemoteStates } from "./states/remote-states.ts";
import type { Evaluator } from "./values/evaluator.ts";
import type { Flow } from "./values/flow.ts";
import type { Shapes } from "./values/shapes.ts";
import type { Uses } from "./values/uses.ts";
import type { VariableDeclarations } from "./values/variable-declarations.ts";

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
  readonly variables: VariableDeclarations;
  readonly possible: Evaluator;
  readonly after: Evaluator;
}
