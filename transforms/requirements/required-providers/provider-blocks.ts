/** What becomes of a provider block once its `version` has moved to `required_providers`. */

import {
  type Context,
  type Declaration,
  declarationAround,
  type Edit,
  type EntryNode,
  isSurelyRoot,
  type ObjectNode,
  providersUsedBy,
  proxyBlocks,
  removeEntry,
  removeTrailingGaps,
  replace,
} from "../../../src/edit/index.ts";

/** These need no settings, so it makes no difference whose configuration a module gets. */
const WITHOUT_SETTINGS = ["archive", "cloudinit", "external", "http", "local", "null", "random", "time", "tls"];

export function removePins(pins: readonly EntryNode[], context: Context): Edit[] {
  const { module, analysis } = context;
  const emptied: EntryNode[] = [];
  const edits = pins.flatMap((pin) => {
    const block = declarationAround(pin) as Declaration;
    if (proxyBlocks(module, block.name, analysis).some(({ declaration }) => declaration === block)) return [];
    const body = pin.parent as ObjectNode;
    if (body.entries.length > 1 || pin.file.commentsIn(body).length > 0)
      return [removeEntry(pin), ...removeTrailingGaps([pin])];
    if (!isSpare(block, context)) return [replace(body, "{}")];
    emptied.push(block.entry);
    return [];
  });
  return [...edits, ...emptied.map((block) => removeEntry(block)), ...removeTrailingGaps(emptied)];
}

/**
 * In a module that is called, even an empty block keeps the caller's configuration from being inherited. And 0.12 can
 * only pass on a configuration that has a block.
 */
function isSpare({ name, entry, file }: Declaration, { module, analysis }: Context): boolean {
  const users = providersUsedBy(module).get(name) ?? [];
  if (file.isJson || entry.parent !== file.body || users.some(({ kind }) => kind === "module")) return false;
  return (
    WITHOUT_SETTINGS.includes(name) ||
    (isSurelyRoot(module, analysis) && analysis.workspace.callsTo(module).length === 0)
  );
}
