import type { Transform } from "../../src/edit/index.ts";
import atlasBlock from "./atlas-block.ts";
import blockLabels from "./block-labels.ts";
import fileFormat from "./file-format.ts";
import heredocs from "./heredocs.ts";
import ignoredSettings from "./ignored-settings.ts";
import layout from "./layout.ts";
import mapKeys from "./map-keys.ts";
import numberLiterals from "./number-literals.ts";
import repeatedArguments from "./repeated-arguments.ts";
import stringEscapes from "./string-escapes.ts";

/** What later engines cannot parse. */
export const syntax: readonly Transform[] = [
  layout,
  blockLabels,
  atlasBlock,
  mapKeys,
  repeatedArguments,
  ignoredSettings,
  stringEscapes,
  heredocs,
  numberLiterals,
  fileFormat,
];
