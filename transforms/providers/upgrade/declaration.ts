/** Applies a course's rules to one resource, data source or provider block. */

import {
  type Declaration,
  declarationAt,
  type Edit,
  type Field,
  fieldAt,
  fieldsOf,
  headerOf,
  localNamesOf,
  majorsOf,
  type ObjectNode,
  providersUsedBy,
  type SchemaKind,
  type Span,
  type StateStep,
  schemaAt,
} from "../../../src/edit/index.ts";
import { Body, copyOf, type Item, type Reader, readBody } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { editsOf } from "../draft/print.ts";
import { sourcesOf } from "../reads/observers.ts";
import { rewriteReads } from "../reads/rewrite-reads.ts";
import type { Place } from "../rule.ts";
import { typeKey } from "../subject.ts";
import { adopt, adoptInOverride, dataSource, instanceOf, retype } from "./addresses.ts";
import type { Course, Step } from "./course.ts";
import { addDefaultBlock } from "./default-block.ts";
import { rewriteIgnoredChanges } from "./ignore-changes.ts";
import { checkBody } from "./schema-check.ts";

/** A declaration and its overrides, as the rules so far have left them. */
export interface Draft {
  readonly course: Course;
  readonly declaration: Declaration;
  readonly kind: SchemaKind;
  type: string;
  /** One for each definition, overrides last. */
  readonly bodies: readonly Body[];
  /** The rules that it has been through. */
  readonly steps: Step[];
  /** What a rule has asked a review for. */
  readonly reviewed: Set<unknown>;
  /** The address of each resource that has taken over a part of it, instance for instance, by type. */
  readonly adopted: Map<string, string>;
  /** Those outside its own bodies. */
  readonly edits: Edit[];
  readonly stateSteps: StateStep[];
  needsVersion?: string;
}

export function upgradeModule(course: Course): void {
  const { module, provider } = course;
  for (const declaration of localNamesOf(module, provider).flatMap((name) => providersUsedBy(module).get(name) ?? [])) {
    const isOverride = declaration.kind !== "provider" && !module.isFirst(declaration);
    if (declaration.kind === "module" || isOverride || declaration.file.reading === "0.11") continue;
    if (!course.isIgnored(declaration.entry)) upgradeDeclaration(declaration, course);
  }
  addDefaultBlock(course);
}

function upgradeDeclaration(declaration: Declaration, course: Course): void {
  const { module, provider } = course;
  const { type } = declaration;
  const kind = declaration.kind as SchemaKind;
  const definitions = kind === "provider" ? [declaration] : module.definitionsOf(declaration);
  const isBlock = (path: readonly string[]): boolean =>
    path[0] === "lifecycle" ||
    majorsOf(provider).some((major) => holdsObjects(fieldAt(schemaAt(provider, major, kind, type), path)));
  const reader: Reader = { isBlock, sourcesOf: (node) => sourcesOf(node, course.analysis) };
  const bodies = definitions.map(({ body }) => readBody(body as ObjectNode, reader));
  const draft: Draft = {
    course,
    declaration,
    kind,
    type,
    bodies,
    steps: [],
    reviewed: new Set(),
    adopted: new Map(),
    edits: [],
    stateSteps: [],
  };

  let isOnce = false;
  let steps = course.stepsFor(typeKey(kind, type));
  for (let step = steps.shift(); step; step = steps.shift()) {
    const typeBefore = draft.type;
    const at = write(step, draft);
    if (at && course.use(step, at)) isOnce = true;
    draft.steps.push(step);
    const { order } = step;
    if (draft.type !== typeBefore)
      steps = course.stepsFor(typeKey(kind, draft.type)).filter((each) => each.order > order);
  }
  completeOverrides(draft);
  if (kind !== "provider") rewriteReads(draft);
  const edits = [...bodies.flatMap(editsOf), ...rewriteIgnoredChanges(draft), ...draft.edits];
  if (edits.length > 0)
    course.rewrites.push({
      at: headerOf(declaration),
      edits,
      isOnce,
      needsVersion: draft.needsVersion,
      stateSteps: draft.stateSteps,
    });
  checkBody(draft);
}

function holdsObjects(field: Field | undefined): boolean {
  return fieldsOf(field) !== undefined && field?.type !== "map";
}

/** Gives the place where the rule changed something, if it did. */
function write(step: Step, draft: Draft): Span | undefined {
  let changed: Span | undefined;
  const name = step.path.at(-1) ?? "";
  for (const top of step.write ? draft.bodies : []) {
    for (const body of top.bodiesAt(step.path.slice(0, -1))) {
      const [item] = body.named(name);
      const node = item?.origin ?? body.origin;
      if (node && draft.course.isIgnored(node)) continue;
      const before = Body.revision + draft.edits.length;
      step.write?.(placeOf(step, draft, top, body));
      if (Body.revision + draft.edits.length > before) changed ??= whereIs(item, body, draft);
    }
  }
  return changed;
}

function placeOf(step: Step, draft: Draft, top: Body, body: Body): Place {
  const { course, declaration, bodies } = draft;
  return {
    body,
    name: step.path.at(-1) ?? "",
    top,
    declaration,
    module: course.module,
    analysis: course.analysis,
    release: course.release(step.major),
    from: course.start.low,
    target: course.target,
    lacks: (name) => (body === top ? top === bodies[0] && !bodies.some((each) => each.has(name)) : !body.has(name)),
    note: (item, advice) => course.remark("note", whereIs(item, body, draft), step.major, advice),
    review(item, advice) {
      draft.reviewed.add(item?.origin ?? item ?? body);
      course.remark("review", whereIs(item, body, draft), step.major, advice);
    },
    retype: (type, keptBy) => (top === bodies.at(-1) ? retype(draft, step, type, keptBy) : undefined),
    adopt(adoption) {
      const override = top !== bodies[0] && top.origin && declarationAt(top.origin);
      return override ? adoptInOverride(draft, step, adoption, override) : adopt(draft, step, adoption);
    },
    needsVersion(version) {
      draft.needsVersion ??= version;
    },
    dataSource: (type) => expression(dataSource(draft, type)),
    handOver: ({ type, address }) => void draft.adopted.set(type, address),
    edit: (edits) => void draft.edits.push(...edits),
    fieldIn: (major) => fieldAt(schemaAt(course.provider, major, draft.kind, draft.type), step.path),
    get self() {
      return instanceOf(declaration.address, draft);
    },
  };
}

/** The item's key, else the header of its block. */
export function whereIs(item: Item | undefined, body: Body, { declaration, bodies }: Draft): Span {
  const owner = bodies.includes(body) ? undefined : body.origin?.parent;
  return item?.origin?.key ?? (owner?.kind === "entry" ? owner.key : headerOf(declaration));
}

/** An override's block replaces the whole block, so one that a rule has added needs the rest of what it replaces. */
function completeOverrides({ bodies, course }: Draft): void {
  for (const [index, override] of bodies.entries()) {
    for (const { name, body } of override.items.filter((item) => item.body && !item.body.origin)) {
      const replaced = bodies.slice(0, index).findLast((each) => each.has(name));
      const missing = replaced?.blocks(name)[0]?.body.items.filter((item) => !body?.has(item.name)) ?? [];
      const from = replaced?.origin?.file.path ?? "";
      if (missing.length > 0 && override.origin && course.analysis.workspace.repository.isPrivate(from))
        course.remark("review", override.origin, course.target, {
          message: `This override now replaces the whole ${name} block, the rest of which is in a git-ignored file.`,
          remedy: "Add that block's other arguments here.",
        });
      else for (const item of missing) body?.add(copyOf(item));
    }
  }
}
