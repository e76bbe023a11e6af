/** All that a table is written with. docs/adding-a-provider.md describes each. */

export { type Block, Body, bodyOf } from "../draft/body.ts";
export { expression } from "../draft/expression.ts";
export { entriesOf, itemsOf, listOf, literal, truthOf, type Value } from "../draft/value.ts";
export type { Place, Rule, Table } from "../rule.ts";
export { custom, drop, gone, move, onlyWhen, rename } from "./arguments.ts";
export { attributeToBlocks, blocksFor, blockToAttribute, listToSet, objectToList } from "./blocks.ts";
export { notEmpty, nowRequiredBlock, onWhenPresent, removedFeature, switchToBlock, withoutSwitch } from "./features.ts";
export { flattenBlock, valueFrom } from "./flatten.ts";
export { link } from "./links.ts";
export { objectsToBlocks } from "./objects.ts";
export { exactCase, renamedValues, renameWithValues, textsInSight } from "./spellings.ts";
export { replaceType } from "./types.ts";
export { keepUnmanaged } from "./unmanaged.ts";
export { changedBehaviour, changedValue, convert, keepDefault, nowRequired } from "./values.ts";
