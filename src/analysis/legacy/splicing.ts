/** 0.11 spliced a list written inside brackets into them. */
import type { Expression, ListNode, Node } from "../../syntax/nodes.ts";
import { declarationAround } from "../../workspace/declarations.ts";

/** Variable defaults and variable files were not interpolated, and so not spliced. */
export function isLiteralContext(node: Node): boolean {
  return node.file.role === "variables" || declarationAround(node)?.kind === "variable";
}

export function isSplicing(list: ListNode): boolean {
  return list.isLegacy && list.parent?.kind === "entry" && !isLiteralContext(list);
}

/** Brackets directly inside the list were removed when the file was read, before the splice proper. */
export function splicedItems(list: ListNode): readonly Expression[] {
  return list.items.flatMap((item) => (item.kind === "list" ? item.items : [item]));
}

/** The list that splices this expression in if it is a list. */
export function splicingListAround(item: Expression): ListNode | undefined {
  const { parent } = item;
  if (parent?.kind !== "list") return undefined;
  const list = parent.parent?.kind === "list" ? parent.parent : parent;
  return isSplicing(list) ? list : undefined;
}
