/** All that a table is written with. docs/adding-a-provider.md describes each. */

export { Body, bodyOf } from "../draft/body.ts";
export { expression } from "../draft/expression.ts";
export { entriesOf, itemsOf, listOf, literal, truthOf, type Value } from "../draft/value.ts";
export type { Place, Rule, Table } from "../rule.ts";
export { custom, drop, gone, move, onlyWhen, rename } from "./arguments.ts";
export { attributeToBlocks, blocksFor, blockToAttribute, listToSet, objectToList } from "./blocks.ts";
export { replaceType } from "./types.ts";
export { changedBehaviour, changedValue, convert, keepDefault, nowRequired } from "./values.ts";
