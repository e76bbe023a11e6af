/** A resource's instances, and the `import` blocks that attach existing objects to them from each root. */

import {
  type Advice,
  type Analysis,
  type Context,
  code,
  type Declaration,
  type Edit,
  headerOf,
  insert,
  isSurelyRoot,
  type Module,
  type ModuleCall,
  type ObjectNode,
  releaseInUse,
  type TransformId,
  withComments,
} from "../../../src/edit/index.ts";
import { type Body, bodyOf, readBody } from "../../providers/draft/body.ts";
import { expression } from "../../providers/draft/expression.ts";
import { printBody } from "../../providers/draft/print.ts";
import type { Value } from "../../providers/draft/value.ts";
import { sourcesOf } from "../../providers/reads/observers.ts";
import { obstacleTo } from "../obstacles.ts";
import { inRoot, joined, respelled } from "./substitute.ts";

/** The first release with `for_each` and expressions in an `import` block. */
const IMPORT_SINCE = "1.7";
/** OpenTofu takes a tuple there, but not the list that `range` gives. */
const INDEXES = "[for index in range(count) : index]";

export interface Repetition {
  readonly count?: Value;
  readonly for_each?: Value;
}

export interface Import {
  readonly address: string;
  readonly repetition: Repetition;
  /** Its parts, in the terms of one instance. One is absent where only the state knows it. */
  readonly id: readonly (Value | undefined)[];
  /** What stands for `count.index` in the id, where a `for_each` has taken the place of a `count`. */
  readonly index?: string;
}

/** What a clean-up does to one declaration. */
export interface Plan {
  readonly declaration: Declaration;
  readonly edits: readonly Edit[];
  readonly imports: readonly Import[];
  readonly needsVersion?: string;
  /** Why it, or parts of it, stay as they are. */
  readonly notes: readonly Advice[];
}

export function reasonToWait(module: Module, { workspace }: Analysis): string | undefined {
  const major = releaseInUse(module, "aws", workspace)?.major;
  return major !== undefined && major < 4
    ? `aws ${major} may be running it, and --providers aws@4 comes first`
    : undefined;
}

/** Clean-ups edit no JSON, so the syntax says what is a block. */
export function draftOf({ body }: Declaration, analysis: Analysis): Body {
  return readBody(body as ObjectNode, { isBlock: () => false, sourcesOf: (node) => sourcesOf(node, analysis) });
}

export function blockAfter({ entry, file }: Declaration, header: string, body: Body): Edit[] {
  const { text, edits } = printBody(body);
  return [insert(file, withComments(entry).end, code`\n\n${header} ${text}`), ...edits];
}

/**
 * Makes the planned changes in a module, and in a root the imports for itself and the modules below it. `plansOf`
 * is asked for each of those modules, and must give the same plans each time.
 */
export function carryOut(
  id: TransformId,
  plansOf: (module: Module, analysis: Analysis) => readonly Plan[],
  context: Context,
): void {
  const { module, analysis, change, note } = context;
  for (const { declaration, edits, imports, needsVersion, notes } of plansOf(module, analysis)) {
    const at = headerOf(declaration);
    for (const advice of notes) note(at, advice);
    if (edits.length === 0) continue;
    const paths = pathsTo(module, analysis);
    const isImported = paths.every((path) => importsAlong(id, path, module, imports, analysis));
    const own = paths.some((path) => path.length === 0) ? importsAlong(id, [], module, imports, analysis) : undefined;
    change(at, [...edits, ...(own ?? []).flatMap((block) => blockAfter(declaration, "import", block))], {
      needsVersion: needsVersion ?? (own && IMPORT_SINCE),
      note: imports.length > 0 && paths.length > 0 && isImported ? REMOVE_LATER : undefined,
      review:
        imports.length > 0 && (paths.length === 0 || !isImported)
          ? {
              message: `Some root may have ${declaration.address} but no import blocks for what takes its place, so its plan creates those resources. That only sends the same settings or content again.`,
              remedy: "Accept that plan, or import each instance first.",
            }
          : undefined,
    });
  }
  if (module.ofKind("module").length > 0 && isSurelyRoot(module, analysis))
    importFromBelow(id, plansOf, [], module, context);
}

const REMOVE_LATER: Advice = {
  message: "import blocks attach what exists to the new resources.",
  remedy: "Remove them once every workspace has applied them: a new, empty one has nothing to import.",
  cause: "imports",
};

/** Modules that call each other many times over have too many paths to list. */
const MAX_DEPTH = 4;

/** The calls that lead from each root to the module. Where a caller is no root, the path starts at it all the same. */
function pathsTo(module: Module, analysis: Analysis, depth = 0): ModuleCall[][] {
  const calls = analysis.workspace.callsTo(module);
  if (calls.length === 0) return depth > 0 || isSurelyRoot(module, analysis) ? [[]] : [];
  if (depth > MAX_DEPTH) return [[]];
  return calls.flatMap((call) => pathsTo(call.caller, analysis, depth + 1).map((path) => [...path, call]));
}

function importFromBelow(
  id: TransformId,
  plansOf: (module: Module, analysis: Analysis) => readonly Plan[],
  above: readonly ModuleCall[],
  caller: Module,
  context: Context,
): void {
  const { analysis, change } = context;
  for (const declaration of above.length < MAX_DEPTH ? caller.ofKind("module") : []) {
    const child = analysis.workspace.childOf({ caller, declaration });
    if (!child || !caller.isFirst(declaration)) continue;
    const path = [...above, { caller, declaration }];
    const { declaration: top } = path[0] as ModuleCall;
    const imports = plansOf(child, analysis).flatMap(
      (plan) => importsAlong(id, path, child, plan.imports, analysis) ?? [],
    );
    const edits = imports.flatMap((block) => blockAfter(top, "import", block));
    change(headerOf(top), edits, { needsVersion: IMPORT_SINCE });
    importFromBelow(id, plansOf, path, child, context);
  }
}

/** The blocks for the root at the start of the path. Absent where that root cannot tell the ids. */
function importsAlong(
  id: TransformId,
  path: readonly ModuleCall[],
  module: Module,
  imports: readonly Import[],
  analysis: Analysis,
): Body[] | undefined {
  const [top] = path;
  const root = top?.caller ?? module;
  const isRepeated = path.some(({ caller, declaration }) =>
    ["count", "for_each"].some((name) => caller.argument(declaration, name)),
  );
  const isRoot = isSurelyRoot(root, analysis) && analysis.workspace.callsTo(root).length === 0;
  if (!isRoot || isRepeated || path.length > MAX_DEPTH) return undefined;
  if (top && obstacleTo(id, top.declaration, [], { module: root, analysis })) return undefined;

  const prefix = path.map(({ declaration }) => `${declaration.address}.`).join("");
  const blocks: Body[] = [];
  for (const { address, repetition, id: parts, index } of imports) {
    const stated = repetition.for_each ?? repetition.count;
    const instances = stated && inRoot(stated, module, path);
    const count = repetition.count && instances;
    if (count?.constant === 0) continue;
    const key = count?.constant === 1 ? "0" : "each.key";
    const lifted = parts.flatMap(
      (part) => (part && inRoot(respelled(part, { "count.index": index ?? key }), module, path)) ?? [],
    );
    if (lifted.length < parts.length || (stated && !instances)) return undefined;
    blocks.push(
      bodyOf({
        for_each: key === "0" ? undefined : count ? expression(INDEXES, { count }) : instances,
        to: expression(`${prefix}${address}${stated ? `[${key}]` : ""}`),
        id: joined(lifted),
      }),
    );
  }
  return blocks;
}
