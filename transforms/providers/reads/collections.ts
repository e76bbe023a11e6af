/** A list that became a set, or the reverse, shows in the schemas. So it needs no line in a table. */

import { fieldAt, majorsOf, schemaAt } from "../../../src/edit/index.ts";
import { listToSet, setToList } from "../operations/blocks.ts";
import { typeKey } from "../subject.ts";
import type { Step } from "../upgrade/course.ts";
import type { Draft } from "../upgrade/declaration.ts";

/** The declaration's rules, and last one for this path if it has changed between list and set and has none. */
export function stepsForRead(path: readonly string[], { course, kind, type, steps }: Draft): readonly Step[] {
  const { provider, start, target } = course;
  const typeIn = (major: number): string | undefined => fieldAt(schemaAt(provider, major, kind, type), path)?.type;
  const now = typeIn(target);
  if (now !== "list" && now !== "set") return steps;
  const last = majorsOf(provider).findLast(
    (major) => major >= start.low && major < target && typeIn(major) === (now === "set" ? "list" : "set"),
  );
  const at = [typeKey(kind, type), ...path].join(".");
  if (last === undefined || steps.some((step) => step.at === at && step.read)) return steps;
  return [...steps, { ...(now === "set" ? listToSet(at) : setToList(at)), major: last + 1, path, order: Infinity }];
}
