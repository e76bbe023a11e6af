/** How to tell a map from a nested block where no schema says. */
import type { EntryNode } from "../../syntax/nodes.ts";
import { bodiesOf } from "../../syntax/tree.ts";

const MAP_NAMES =
  /(?:^|_)(?:tags|labels|annotations|vars|variables|triggers|keepers|parameters|headers|attributes|properties|metadata|data)$/;
const BLOCK_NAMES =
  /(?:^|_)(?:timeouts|config|configuration|block|policy|settings|options|spec|rule|filter|disk|device|interface|network|resources|params|ingress|egress|listener|condition|action|target|check|healthcheck|profile|template|route|record|schedule|content|replace|append|dropin|vcl)$/;

export interface Guess {
  readonly isBlock: boolean;
  /** The code or a common name shows it. */
  readonly isEvident: boolean;
}

export function hasMapName(name: string): boolean {
  return MAP_NAMES.test(name);
}

/** For an entry whose value is written with braces. `isRepeated`: its block has another entry of that name. */
export function guessForm(entry: EntryNode, isRepeated: boolean): Guess {
  const name = entry.name ?? "";
  const inner = bodiesOf(entry.value).flatMap((body) => body.entries);
  const hasFreeKeys = inner.some((child) => !/^[a-z_][a-z0-9_]*$/.test(child.name ?? ""));
  if (hasFreeKeys) return { isBlock: false, isEvident: true };
  // The maps of 0.11's providers held only strings.
  const isNested = inner.some(({ value }) => value.kind === "object" || value.kind === "list");
  if (isRepeated || isNested || entry.value.kind === "list" || entry.labels.length > 0)
    return { isBlock: true, isEvident: true };
  if (hasMapName(name)) return { isBlock: false, isEvident: true };
  if (BLOCK_NAMES.test(name)) return { isBlock: true, isEvident: true };
  return { isBlock: entry.equalsAt === undefined, isEvident: false };
}
