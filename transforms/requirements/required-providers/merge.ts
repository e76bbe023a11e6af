/** Until 0.13 a module could have several `required_providers` blocks. Now it may have one, apart from overrides. */

import {
  addEntry,
  type Context,
  type EntryNode,
  isOverrideFile,
  isOwnFile,
  joinCode,
  type LabelledBlock,
  type Module,
  type ObjectNode,
  removeEntry,
  removeTrailingGaps,
  requirementBlocks,
  requirementOf,
  templateProviderGoes,
  withComments,
} from "../../../src/edit/index.ts";

/** The template provider's entry may be on its way out, and would take new lines with it. */
export function lastKeptIn(body: ObjectNode): EntryNode | undefined {
  return body.entries.findLast(({ name }) => name !== "template");
}

/** The block that stays, and takes new entries. */
export function mainBlockOf(module: Module): LabelledBlock | undefined {
  const blocks = requirementBlocks(module);
  const ordinary = blocks.filter(({ body }) => !isOverrideFile(body.file.path));
  return ordinary.find(({ body }) => lastKeptIn(body)) ?? blocks[0];
}

export function mergeBlocks({ module, analysis, change, review }: Context): void {
  const blocks = requirementBlocks(module).filter(({ body }) => !isOverrideFile(body.file.path));
  const main = blocks.length > 1 && mainBlockOf(module);
  if (!main) return;
  const extra = blocks.filter(({ body }) => body !== main.body);
  const at = (extra[0] as LabelledBlock).entry.key;
  if (blocks.some(({ body: { file } }) => file.isJson || !isOwnFile(file, analysis))) {
    review(at, {
      message: "Since 0.13 a module may have only one required_providers block. One of these is JSON or shared.",
      remedy: "Move all the entries into one of the blocks.",
    });
    return;
  }
  // Of two entries for one provider the last stays, and takes the constraints of both.
  const isRepeated = (entry: EntryNode): boolean => {
    const last = requirementOf(module, entry.name ?? "") as EntryNode;
    return last !== entry && !isOverrideFile(last.file.path);
  };
  const goes = (entry: EntryNode): boolean =>
    isRepeated(entry) || (entry.name === "template" && templateProviderGoes(module, analysis));
  const moved = extra.flatMap(({ body }) => body.entries.filter((entry) => !goes(entry)).map(withComments));
  const lastKept = main.body.entries.findLast((entry) => !goes(entry));
  const outermost = extra.map(({ entry }) => {
    const terraform = entry.parent as ObjectNode;
    return terraform.entries.length === 1 ? (terraform.parent as EntryNode) : entry;
  });
  change(at, [
    ...(moved.length > 0 ? addEntry(main.body, joinCode(moved, "\n"), lastKept) : []),
    ...main.body.entries.filter(isRepeated).map((entry) => removeEntry(entry)),
    ...outermost.map((entry) => removeEntry(entry, moved)),
    ...removeTrailingGaps(outermost),
  ]);
}
