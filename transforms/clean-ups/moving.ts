/** Moves state with `moved` blocks. */

import { type Edit, type EntryNode, replace, span, withComments } from "../../src/edit/index.ts";

type Move = readonly [from: string, to: string];

/** The first release with `moved` blocks. */
export const MOVED_SINCE = "1.1";

export function movedBlocks(moves: readonly Move[]): string {
  return moves.map(([from, to]) => `\n\nmoved {\nfrom = ${from}\nto = ${to}\n}`).join("");
}

/** It replaces the last character, so that the same edit from two changes is made once. */
export function insertAfter(entry: EntryNode, text: string): Edit {
  const { file, end } = withComments(entry);
  return replace(span(file, end - 1, end), file.text[end - 1] + text);
}

/** 0.11 stored a lone instance with no index. An engine adds the `[0]` itself, but not beside another move. */
export function firstIndexMove(address: string): Move {
  return [address, `${address}[0]`];
}
