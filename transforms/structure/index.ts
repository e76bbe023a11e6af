import type { Transform } from "../../src/edit/index.ts";
import attributePaths from "./attribute-paths.ts";
import binaryStrings from "./binary-strings.ts";
import collectionCalls from "./collection-calls.ts";
import conversionCalls from "./conversion-calls.ts";
import fileHashes from "./file-hashes.ts";
import instanceReferences from "./instance-references.ts";
import listBrackets from "./list-brackets.ts";
import mapArguments from "./map-arguments.ts";
import nestedBlocks from "./nested-blocks/index.ts";
import remoteState from "./remote-state.ts";

/** Blocks, lists and references that later engines read in another shape. A run on one file stops at the first change
 * elsewhere, so `remote-state` precedes those that read other states. */
export const structure: readonly Transform[] = [
  remoteState,
  mapArguments,
  nestedBlocks,
  listBrackets,
  collectionCalls,
  instanceReferences,
  attributePaths,
  fileHashes,
  conversionCalls,
  binaryStrings,
];
