/**
 * Asks for a review of whatever the target's schema rejects once the rules are done. A name that no earlier major has
 * is none of the upgrade's doing: it is newer than the schemas, or belongs to a beta, or is a slip.
 */

import {
  type Field,
  fieldAt,
  fieldsOf,
  headerOf,
  majorsOf,
  memoizeWeakly,
  type Span,
  schemaAt,
} from "../../../src/edit/index.ts";
import type { Body, Item } from "../draft/body.ts";
import { itemsOf, type Value } from "../draft/value.ts";
import { typeKey } from "../subject.ts";
import { type Draft, whereIs } from "./declaration.ts";

type Test = (field: Field | undefined) => boolean;

/** The engine's own arguments and blocks. */
const META = /^(?:count|for_each|provider|depends_on|lifecycle|provisioner|connection|alias|version|id)$/;

export function checkBody(draft: Draft): void {
  const schema = fieldIn(draft, draft.course.target, []);
  if (!schema) {
    checkPath(draft, [], headerOf(draft.declaration));
    return;
  }
  for (const body of draft.bodies) checkBlock(draft, body, schema, []);
}

function checkBlock(draft: Draft, body: Body, schema: Field, path: readonly string[]): void {
  const fields = fieldsOf(schema);
  if (!fields) return;
  const isTop = path.length === 0;
  for (const item of body.items) {
    const field = fields.get(item.name);
    if ((isTop && META.test(item.name) && (!field || item.name === "id")) || draft.reviewed.has(item.origin ?? item))
      continue;
    const inner = [...path, item.name];
    if (!accepts(field, item)) {
      const problem = !field
        ? "has no"
        : field.isReadOnly
          ? "no longer lets you set"
          : `takes ${item.body ? "an argument" : "blocks"} for`;
      report(draft, inner, whereIs(item, body, draft), problem, (each) => accepts(each, item));
    } else if (field && item.body) checkBlock(draft, item.body, field, inner);
    else if (field && hasOldObjects(draft, item, field, inner))
      report(
        draft,
        inner,
        whereIs(item, body, draft),
        "wants other keys in each object of",
        (each) => each !== undefined && keysOf(each) !== keysOf(field),
      );
    if (field?.isSingle && item.body && body.blocks(item.name)[1] === item)
      report(
        draft,
        inner,
        whereIs(item, body, draft),
        "takes only one block for",
        (each) => each?.isSingle !== true && each !== undefined,
      );
  }
  // What is missing is most likely the successor of what has a review already.
  if (
    draft.reviewed.has(body) ||
    body.items.some((item) => draft.reviewed.has(item.origin ?? item)) ||
    (isTop && body !== draft.bodies[0])
  )
    return;
  for (const name of requiredNames(fields)) {
    if ((isTop ? draft.bodies : [body]).some((each) => each.named(name).length > 0)) continue;
    const wasOptional: Test = (parent) => parent !== undefined && !fieldsOf(parent)?.get(name)?.isRequired;
    report(draft, [...path, name], whereIs(undefined, body, draft), "requires", wasOptional, path);
  }
}

const requiredNames = memoizeWeakly((fields: ReadonlyMap<string, Field>): readonly string[] =>
  [...fields.keys()].filter((name) => fields.get(name)?.isRequired),
);

/** A list of objects that is written with `=` must give each of them every key that the provider has. */
function hasOldObjects(
  draft: Draft,
  { value }: Item & { value?: Value },
  field: Field,
  path: readonly string[],
): boolean {
  if (!value || value.constant === null || itemsOf(value)?.length === 0 || value.node?.file.isJson) return false;
  const old = field.element?.fields && fieldIn(draft, draft.course.start.high, path);
  return (
    old !== undefined && !old.isBlock && draft.course.start.high < draft.course.target && keysOf(old) !== keysOf(field)
  );
}

function keysOf(field: Field): string {
  return [...(fieldsOf(field)?.keys() ?? [])].join();
}

function accepts(field: Field | undefined, item: Item): boolean {
  if (!field || field.isReadOnly) return field !== undefined && item.body === undefined && item.value.constant === null;
  // A list of objects takes blocks too, and JSON writes both alike.
  if (item.origin?.file.isJson) return true;
  return item.body ? field.isBlock === true || field.element?.type === "object" : !field.isBlock;
}

/** For a name that is read or ignored, and for the type itself. */
export function checkPath(draft: Draft, path: readonly string[], at: Span): void {
  if (fieldIn(draft, draft.course.target, path)) return;
  // Only the first name that is missing is worth a review.
  const parent = path.slice(0, -1);
  if (path.length > 0 && !fieldIn(draft, draft.course.target, parent)) checkPath(draft, parent, at);
  else report(draft, path, at, "has no", (field) => field !== undefined);
}

export function fieldIn({ course, kind, type }: Draft, major: number, path: readonly string[]): Field | undefined {
  return fieldAt(schemaAt(course.provider, major, kind, type), path);
}

function report(draft: Draft, path: readonly string[], at: Span, problem: string, wasFine: Test, tested = path): void {
  const { course, kind, type } = draft;
  const majors = majorsOf(course.provider).filter((major) => major <= course.target);
  const last = majors.findLastIndex((major) => wasFine(fieldIn(draft, major, tested)));
  const major = last === -1 ? undefined : majors[last + 1];
  if (major === undefined) return;
  const name = [typeKey(kind, type), ...path].join(".");
  if (draft.steps.some((step) => step.at === name && step.staysIn === course.provider)) return;
  const remedy = draft.steps.findLast((step) => step.remedy && step.at === name)?.remedy;
  course.remark("review", at, major, {
    message: `Since ${major}.0, ${course.provider} ${problem} ${name}. No rewrite would mean the same here.`,
    remedy: remedy ?? "Change it by hand.",
    cause: `${course.module.folder}\0${draft.declaration.address}\0${name}`,
  });
}
