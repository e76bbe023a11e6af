/** Gives a root the provider block that a major can no longer do without. */

import { headerOf, isSurelyRoot, localNamesOf, type Module, modulesUnder } from "../../../src/edit/index.ts";
import { addBlock } from "./addresses.ts";
import type { Course } from "./course.ts";

export function addDefaultBlock(course: Course): void {
  const { module, analysis, provider, table, start, target } = course;
  const needed = table.defaultBlock;
  if (!needed || start.high >= needed.since || target < needed.since || !isSurelyRoot(module, analysis)) return;
  const configures = (each: Module): boolean =>
    each.ofKind("provider").some(({ name }) => localNamesOf(each, provider).includes(name));
  if (modulesUnder(module, analysis).values().some(configures)) return;
  const anchor = module.ofKind("provider").at(-1) ?? module.declarations.find(({ kind }) => kind !== "local");
  if (!anchor) return;
  const [name = provider] = localNamesOf(module, provider);
  const at = headerOf(anchor);
  course.rewrites.push({ at, edits: addBlock(anchor, ["provider", name], needed.body(target)), isOnce: true });
  if (needed.review) course.remark("review", at, needed.since, needed.review);
}
