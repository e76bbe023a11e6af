/** Arguments that used to follow the cloud when they were left out, and are now reset. */

import { expression } from "../draft/expression.ts";
import { itemsOf, listOf } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";

/** No value can be written out, since only the state knows it. `ignore_changes` keeps it as before. */
export function keepUnmanaged(at: string, when?: (place: Place) => boolean): Rule {
  return {
    kind: "no longer computed",
    at,
    shows: "nothing",
    write(place) {
      if (!place.lacks(place.name) || when?.(place) === false) return;
      const path = pathOf(at);
      const siblings = place.top.bodiesAt(path.slice(0, -1));
      const [parent] = path.length > 1 ? [`${path[0]}[${siblings.indexOf(place.body)}].`] : [];
      ignoreChanges(place, `${parent ?? ""}${place.name}`);
    },
  };
}

export function ignoreChanges({ top }: Place, path: string): void {
  for (const lifecycle of top.open(["lifecycle"])) {
    const present = lifecycle.value("ignore_changes");
    const items = present ? itemsOf(present) : [];
    // Without items it is `all`.
    if (!items || items.some(({ node }) => node?.file.slice(node).replaceAll('"', "") === path)) continue;
    lifecycle.set("ignore_changes", listOf([...items, expression(path)]));
  }
}
