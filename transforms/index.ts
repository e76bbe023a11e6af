import type { Transform } from "../src/transform.ts";
import argumentTypes from "./argument-types.ts";
import atlasBlock from "./atlas-block.ts";
import attributeBooleans from "./attribute-booleans.ts";
import attributePaths from "./attribute-paths.ts";
import backendSettings from "./backend-settings.ts";
import binaryStrings from "./binary-strings.ts";
import blockLabels from "./block-labels.ts";
import booleanSpelling from "./boolean-spelling.ts";
import cloudBlock from "./cloud-block.ts";
import cloudinitConfig from "./cloudinit-config.ts";
import collectionCalls from "./collection-calls.ts";
import comparisons from "./comparisons.ts";
import configurationAliases from "./configuration-aliases.ts";
import connectionHost from "./connection-host.ts";
import conversionCalls from "./conversion-calls.ts";
import destroyProvisioners from "./destroy-provisioners.ts";
import emptyCoalesce from "./empty-coalesce.ts";
import fileFormat from "./file-format.ts";
import fileHashes from "./file-hashes.ts";
import floatPrecision from "./float-precision.ts";
import forEach from "./for-each.ts";
import formatVerbs from "./format-verbs.ts";
import formatlistLength from "./formatlist-length.ts";
import heredocs from "./heredocs.ts";
import ignoreChanges from "./ignore-changes.ts";
import instanceReferences from "./instance-references.ts";
import integerDivision from "./integer-division.ts";
import interpolation from "./interpolation.ts";
import ipv6Netmask from "./ipv6-netmask.ts";
import layout from "./layout.ts";
import listBrackets from "./list-brackets.ts";
import lookupIndex from "./lookup-index.ts";
import mapArguments from "./map-arguments.ts";
import mapKeys from "./map-keys.ts";
import mapVariableMerge from "./map-variable-merge.ts";
import mergeLocals from "./merge-locals.ts";
import metaReferences from "./meta-references.ts";
import moduleForEach from "./module-for-each.ts";
import moduleSource from "./module-source.ts";
import negativeZero from "./negative-zero.ts";
import nestedBlocks from "./nested-blocks.ts";
import numberLiterals from "./number-literals.ts";
import objectTypes from "./object-types.ts";
import oneInstance from "./one-instance.ts";
import operandTypes from "./operand-types.ts";
import optionalInstance from "./optional-instance.ts";
import pipelines from "./pipelines.ts";
import providerInstallation from "./provider-installation.ts";
import registryHost from "./registry-host.ts";
import remoteState from "./remote-state.ts";
import removedBlocks from "./removed-blocks.ts";
import removedFeatures from "./removed-features.ts";
import renameIdentifiers from "./rename-identifiers.ts";
import renameResources from "./rename-resources.ts";
import repeatedArguments from "./repeated-arguments.ts";
import requiredProviders from "./required-providers.ts";
import requiredVersion from "./required-version.ts";
import s3Backend from "./s3-backend.ts";
import scripts from "./scripts.ts";
import sensitiveOutputs from "./sensitive-outputs.ts";
import setOrder from "./set-order.ts";
import storedPaths from "./stored-paths.ts";
import stringElements from "./string-elements.ts";
import stringEscapes from "./string-escapes.ts";
import stringLengths from "./string-lengths.ts";
import templateFile from "./template-file.ts";
import ternaryCount from "./ternary-count.ts";
import terragrunt from "./terragrunt.ts";
import variableTypes from "./variable-types.ts";
import versionFiles from "./version-files.ts";
import wrongShapes from "./wrong-shapes.ts";

/** The one order. Where two transforms wrap the same node, the later one's wrap goes outside. */
export const transforms: readonly Transform[] = [
  // Syntax
  layout,
  blockLabels,
  atlasBlock,
  mapKeys,
  repeatedArguments,
  stringEscapes,
  heredocs,
  numberLiterals,
  fileFormat,

  // Structure. A run on one file stops at the first change elsewhere, so this precedes those that read other states.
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

  // Values. What makes a value comes before what converts it for its reader.
  variableTypes,
  mapVariableMerge,
  setOrder,
  storedPaths,
  integerDivision,
  negativeZero,
  emptyCoalesce,
  stringLengths,
  floatPrecision,
  booleanSpelling,
  attributeBooleans,
  stringElements,
  operandTypes,
  comparisons,
  formatVerbs,
  formatlistLength,
  argumentTypes,
  ipv6Netmask,
  wrongShapes,

  // Meta-arguments and names
  metaReferences,
  ignoreChanges,
  connectionHost,
  moduleSource,
  renameIdentifiers,
  renameResources,
  sensitiveOutputs,
  destroyProvisioners,
  terragrunt,

  // Idioms
  ternaryCount,
  optionalInstance,
  lookupIndex,
  interpolation,
  templateFile,

  // Later targets
  backendSettings,
  s3Backend,
  cloudBlock,
  removedFeatures,
  removedBlocks,
  registryHost,
  cloudinitConfig,
  oneInstance,
  configurationAliases,
  versionFiles,
  pipelines,
  scripts,
  providerInstallation,

  // Clean-ups, each on the result of those before it. A joined call hides its arguments from the others, so it is last.
  mergeLocals,
  objectTypes,
  forEach,
  moduleForEach,

  // Requirements come last: they are written only into a module that is complete.
  requiredVersion,
  requiredProviders,
];
