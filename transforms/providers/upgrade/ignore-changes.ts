/** Keeps `ignore_changes` pointing at the same settings. */

import {
  type Edit,
  type Expression,
  entryNamed,
  literalText,
  replaceItems,
  staticText,
} from "../../../src/edit/index.ts";
import type { Step } from "./course.ts";
import type { Draft } from "./declaration.ts";
import { checkPath } from "./schema-check.ts";

/** A name, and the indexes after it. */
const PART = /([\w-]+)((?:\[[^\]]*\]|\.\d+\b)*)/g;

export function rewriteIgnoredChanges(draft: Draft): Edit[] {
  const lists = draft.bodies.flatMap((body) =>
    body.bodiesAt(["lifecycle"]).map((each) => entryNamed(each.origin, "ignore_changes")?.value),
  );
  return lists.flatMap((list) => {
    if (list?.kind !== "list" || draft.course.isIgnored(list)) return [];
    const before = list.items.map(textOf);
    const after = list.items.map((item) => successorOf(item, draft));
    if (after.every((text, index) => text === before[index])) return [];
    const texts = after.map((text, index) => {
      const item = list.items[index] as Expression;
      if (text === before[index]) return [item.file.slice(item)];
      if (text === undefined || before.includes(text) || after.indexOf(text) < index) return [];
      return [list.file.isJson ? JSON.stringify(text) : text];
    });
    return replaceItems(list, texts);
  });
}

function textOf(item: Expression): string {
  return literalText(item) ?? staticText(item) ?? item.file.slice(item);
}

/** Absent where the setting has gone. */
function successorOf(item: Expression, draft: Draft): string | undefined {
  let parts = Array.from(textOf(item).matchAll(PART), ([, name = "", indexes = ""]) => ({ name, indexes }));
  let isMoved = false;
  const covers = ({ path, shows }: Step): boolean =>
    shows === "gone" && path.length > 0 && path.every((name, index) => parts[index]?.name === name);
  for (const step of draft.steps) {
    if (!covers(step)) continue;
    if (step.kind === "drop" || draft.adopted.has(step.readFrom ?? "")) return undefined;
    const to = step.to?.split(".");
    if (!to) continue;
    // A key of the old map picks nothing among the new blocks.
    const kept = step.kind === "attribute to blocks" ? "" : (parts[step.path.length - 1]?.indexes ?? "");
    const indexesAt = (name: string, index: number): string =>
      index === to.length - 1 ? kept : parts[index]?.name === name ? parts[index].indexes : "[0]";
    parts = [...to.map((name, index) => ({ name, indexes: indexesAt(name, index) })), ...parts.slice(step.path.length)];
    isMoved = true;
  }
  checkPath(
    draft,
    parts.map(({ name }) => name),
    item,
  );
  return isMoved ? parts.map(({ name, indexes }) => name + indexes).join(".") : textOf(item);
}
