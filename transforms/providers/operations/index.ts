/** All that a table is written with. docs/adding-a-provider.md describes each. */

export { type Block, Body, bodyOf, copyOf, type Item } from "../draft/body.ts";
export { expression } from "../draft/expression.ts";
export { entriesOf, itemsOf, listOf, literal, mayBe, truthOf, type Value, written } from "../draft/value.ts";
export type { Place, Reading, Rule, Table } from "../rule.ts";
export { conversionOf, custom, drop, gone, move, onlyWhen, rename } from "./arguments.ts";
export {
  asSet,
  attributeToBlocks,
  blocksFor,
  blockToAttribute,
  listToSet,
  listUseOf,
  objectToList,
  setToList,
} from "./blocks.ts";
export { notEmpty, nowRequiredBlock, onWhenPresent, removedFeature, switchToBlock, withoutSwitch } from "./features.ts";
export { flattenBlock, valueFrom } from "./flatten.ts";
export { adjust, emptyToNull, mayBeUnset, whenSet, wordsOnly, yieldsTo } from "./limits.ts";
export { link } from "./links.ts";
export { objectsToBlocks } from "./objects.ts";
export { exactCase, renamedValues, renameWithValues, textsInSight } from "./spellings.ts";
export { replaceType } from "./types.ts";
export { ignoreChanges, keepUnmanaged } from "./unmanaged.ts";
export { changedBehaviour, changedValue, convert, keepDefault, nowRequired } from "./values.ts";
