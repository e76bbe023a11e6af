import type { Facts } from "../analysis/facts.ts";
import { providerSigns } from "../analysis/legacy/provider-signs.ts";
import { References } from "../analysis/names/references.ts";
import type { SchemaCatalog } from "../analysis/schema/catalog.ts";
import { Slots } from "../analysis/schema/slots.ts";
import { RemoteStates } from "../analysis/states/remote-states.ts";
import { Evaluator } from "../analysis/values/evaluator.ts";
import { Flow } from "../analysis/values/flow.ts";
import { Shapes } from "../analysis/values/shapes.ts";
import { Uses } from "../analysis/values/uses.ts";
import { SCALAR } from "../analysis/values/value.ts";
import type { Dialect, Target } from "../support/migration.ts";
import type { TransformId } from "../support/transform-ids.ts";
import type { Node } from "../syntax/nodes.ts";
import type { Repository } from "../workspace/repository.ts";
import { Workspace } from "../workspace/workspace.ts";
import { Spelling } from "./spelling.ts";
import { isConvertedTemplate } from "./templates/conversions.ts";
import { Variables } from "./variables.ts";

/** What the user has asked of this run. A decision must not count on a change that will not be made. */
export interface Scope {
  readonly target: Target;
  /** The major that each provider is to move to. */
  readonly wantedMajors: ReadonlyMap<string, number>;
  isEnabled(transform: TransformId): boolean;
  /** A comment in the code turns the transform off here. */
  isSuppressed(transform: TransformId, node: Node): boolean;
  /** The transform is on, not suppressed, and free to edit the node's file. */
  mayChange(transform: TransformId, node: Node): boolean;
}

/** Facts about the original code, each computed when it is first asked for. */
export class Analysis implements Facts {
  readonly workspace: Workspace;
  readonly schemas: SchemaCatalog;
  readonly scope: Scope;
  /** The code as the run found it. Only a clean-up reads other text than that. */
  readonly original: Workspace;
  readonly slots: Slots;
  readonly references: References;
  readonly flow: Flow = new Flow(this);
  readonly remoteStates: RemoteStates = new RemoteStates(this);
  readonly shapes: Shapes = new Shapes(this);
  readonly variables: Variables = new Variables(this);
  readonly spelling: Spelling = new Spelling(this);

  /** What observes a value in its own module and in those that it calls. It reads no callers. */
  readonly ownUses: Uses = new Uses(this, { leavesModule: false });

  /** What observes a value anywhere, in the code as it is. */
  readonly plainUses: Uses = new Uses(this, { leavesModule: true });

  /** What still observes it once variables have their types, and booleans their conversions. */
  readonly uses: Uses = new Uses(this, {
    leavesModule: true,
    decisions: {
      typeOf: (variable) => this.variables.typeOf(variable),
      canConvertFlag: (node, path) => this.spelling.canConvertFlag(node, path),
      takesBothSpellings: (test) => this.spelling.takesBothSpellings(test),
    },
  });

  /** Only the shapes, from declarations. It reads no callers, so ask it first where that is enough. */
  readonly declared: Evaluator = new Evaluator(this, {
    typeOf: (variable) => this.variables.statedTypeOf(variable),
    respell: (_, value) => value,
    declaredValueOf: (variable) => this.variables.statedValueOf(variable),
  });

  /** The same, with every type that a variable's own module lets it get. */
  readonly ownTypes: Evaluator = new Evaluator(this, {
    typeOf: (variable) => this.variables.statedTypeOf(variable),
    respell: (_, value) => value,
    declaredValueOf: (variable) => this.variables.ownValueOf(variable),
  });

  /** The values in sight, in the code as it is. It depends on no decision, so decisions can depend on it. */
  readonly before: Evaluator = new Evaluator(this, {
    typeOf: (variable) => this.variables.statedTypeOf(variable),
    respell: (_, value) => value,
  });

  /** The values that any caller can bring about, once variables have their types. */
  readonly possible: Evaluator = new Evaluator(this, {
    typeOf: (variable) => this.variables.typeOf(variable),
    forAnyCaller: (variable, value) => this.variables.forAnyCaller(variable, value),
    isMigratedFlag: (variable) => this.variables.isMigratedFlag(variable),
    respell: (_, value) => value,
  });

  /** The same once numbers and booleans have their spellings too. The texts stay those of 0.11. */
  readonly after: Evaluator = new Evaluator(this, {
    typeOf: (variable) => this.variables.typeOf(variable),
    forAnyCaller: (variable, value) => this.variables.forAnyCaller(variable, value, SCALAR),
    isMigratedFlag: (variable) => this.variables.isMigratedFlag(variable),
    respell: (node, value) => this.spelling.respell(node, value),
    isExpression: (declaration) => isConvertedTemplate(declaration, this),
  });

  constructor(
    repository: Repository,
    schemas: SchemaCatalog,
    from: Dialect | undefined,
    scope: Scope,
    original?: Workspace,
  ) {
    this.schemas = schemas;
    this.scope = scope;
    this.slots = new Slots(schemas);
    this.workspace = new Workspace(repository, from, providerSigns(this.slots, schemas));
    this.original = original ?? this.workspace;
    this.references = new References(this.workspace);
  }
}
