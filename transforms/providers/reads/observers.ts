/** What becomes of the value that a read gives. */

import { callAround } from "../../../src/syntax/tree.ts";
import type { Read } from "./find-reads.ts";

/** An element is picked by its position. */
export function isIndexed({ traversal, position }: Read): boolean {
  const next = traversal.steps[position + 1];
  if (next) return next.kind === "bracket" || next.index !== undefined;
  const around = callAround(traversal.node);
  return around?.position === 0 && /^(?:element|slice|index)$/.test(around.call.name.text);
}
