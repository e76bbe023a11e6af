/**
 * All that a transform may import from src/. Most need only the first two sections, and ask `context.analysis` the rest.
 * A name is listed here only while a transform uses it.
 */

// Defining a transform, and its edits.

export {
  binding,
  type Code,
  code,
  copyFile,
  createFile,
  type Edit,
  type Fragment,
  insert,
  isTextEdit,
  joinCode,
  onOneLine,
  operand,
  remove,
  renameFile,
  replace,
  respell,
  rewrite,
  span,
  type TextEdit,
} from "./edits.ts";
export type { Phase } from "./phase.ts";
export { Precedence, precedenceAt, precedenceOf } from "./precedence.ts";
export { type Advice, type ChangeDetails, type Context, defineTransform, type Transform } from "./transform.ts";

// Reading the code.

export { heredocLines, legacyIndent, modernIndentWidth, untrimmedTail } from "../syntax/heredoc.ts";
export type {
  BinaryNode,
  CallNode,
  ConditionalNode,
  EntryNode,
  Expression,
  ForNode,
  Heredoc,
  Label,
  ListNode,
  Name,
  Node,
  ObjectNode,
  Range,
  ReferenceNode,
  Span,
  TemplateNode,
} from "../syntax/nodes.ts";
export { parse } from "../syntax/parse.ts";
export { accessor, escapeMarkers, escapeQuoted, isBareKey, quote } from "../syntax/quoting.ts";
export { SourceFile } from "../syntax/source-file.ts";
export {
  bodiesOf,
  callAround,
  childrenOf,
  descendantsOf,
  entriesNamed,
  entryAround,
  entryNamed,
  isCall,
  isIdentifier,
  isInsideInterpolation,
  isWithin,
  literalText,
  loneInterpolation,
  outermost,
  unwrap,
} from "../syntax/tree.ts";
export {
  blocksNamed,
  type Declaration,
  declarationAround,
  declarationAt,
  headerOf,
  LABEL_COUNTS,
  type LabelledBlock,
  RESERVED_VARIABLES,
} from "../workspace/declarations.ts";
export { type LoadedFiles, Module } from "../workspace/module.ts";

// Rewrites that several transforms share.

export { updateS3Settings } from "./backends/s3.ts";
export { type SettingsContext, SUCCESSORS, updateSettings } from "./backends/settings.ts";
export { removeWithComments, withComments } from "./comments.ts";
export {
  asBooleanTest,
  convertLeaves,
  negated,
  type Strictness,
  stringify,
  toBool,
  toNumber,
  toText,
} from "./convert.ts";
export {
  addEntry,
  commentLines,
  hasLineBreak,
  needsJsonString,
  removeEntry,
  skipSpacesBack,
  spreadOverLines,
  startsLine,
} from "./entries.ts";
export { removeTrailingGaps } from "./gaps.ts";
export { commasIn, replaceItems } from "./list-items.ts";
export { instanceAt, stepWithDot } from "./references.ts";
export { renameEverywhere, renameKey, renameSteps, writeDependency } from "./rename.ts";
export { objectOf, renameSetting, setting } from "./settings.ts";
export {
  newTerraformBlock,
  requirementsBlock,
  requirementValue,
  startOf,
  terraformBlockOf,
} from "./terraform-block.ts";
export { declareType } from "./variable-type.ts";

// Facts, beyond those that `context.analysis` gives.

export type { Facts } from "../analysis/facts.ts";
export {
  constantText,
  couldBeTyped,
  decimalText,
  isArithmetic,
  isBareLiteral,
  isCountAttribute,
  isEmptinessTest,
  isEquality,
  isPlainNumber,
  legacyBoolean,
  legacyTypeOf,
  legacyTypeWanted,
} from "../analysis/legacy/legacy-types.ts";
export { isLiteralContext, isSplicing, splicedItems } from "../analysis/legacy/splicing.ts";
export { constantFailuresIn, localValueOf, readsFile, referencesBehind } from "../analysis/names/constants.ts";
export { branchesOf, hasNoMoreInstances, mayBeZero, switchOf } from "../analysis/names/counts.ts";
export { dependentsIn } from "../analysis/names/dependencies.ts";
export { fingerprint } from "../analysis/names/fingerprint.ts";
export {
  clausesOf,
  constraintsUnder,
  lowestAdmitted,
  releaseInUse,
  type UnloadablePin,
  unloadablePins,
} from "../analysis/names/provider-releases.ts";
export {
  correctedSource,
  pinsOf,
  providersUsedBy,
  requirementBlocks,
  requirementOf,
  requirementPart,
  sourceOf,
  staticText,
} from "../analysis/names/providers.ts";
export { isInstanceStep, isReferenceTo, type Resolution } from "../analysis/names/references.ts";
export {
  ANY,
  BOOL,
  CONNECTION,
  INLINE_COMMANDS,
  NUMBER,
  RESOURCE_META,
  STATIC,
  STRING,
} from "../analysis/schema/built-in-schemas.ts";
export {
  type Field,
  type FieldType,
  fieldAt,
  fieldsOf,
  hasSecretField,
  type SchemaKind,
} from "../analysis/schema/field.ts";
export { baseProvider, majorsOf, schemaAt } from "../analysis/schema/majors.ts";
export { isCoreBlock, ownerOf } from "../analysis/schema/slots.ts";
export { backendOfRoot, backendsIn } from "../analysis/states/backend-uses.ts";
export { cleanKey, kindOfBackend } from "../analysis/states/backends.ts";
export { currentEngine, type Era, eraOf, isOn011, LOCK_FILE, mayPredate013 } from "../analysis/states/engines.ts";
export { fetchedCalls, isWrittenFor011, type RemoteCall, remoteCallsIn011 } from "../analysis/states/remote-modules.ts";
export { isRoot, modulesUnder } from "../analysis/states/roots.ts";
export { BYTE_READERS, contentHazardOf, hasCombiningAccents } from "../analysis/values/file-contents.ts";
export { filesNamedBy } from "../analysis/values/file-paths.ts";
export { describeArgument, valueEntryOf } from "../analysis/values/flow.ts";
export { type LegacyType, parameterOf } from "../analysis/values/functions.ts";
export {
  isConstant,
  isCounted,
  isExactInBinary,
  isModest,
  isNonNegative,
  isWhole,
} from "../analysis/values/numbers.ts";
export type { Shape } from "../analysis/values/shapes.ts";
export { readType, writeType } from "../analysis/values/type-syntax.ts";
export { ANY_KEY, ITEM, type Path, Use } from "../analysis/values/use.ts";
export { Uses } from "../analysis/values/uses.ts";
export {
  convert,
  has,
  isFullyKnown,
  isOnly,
  leafTypes,
  listOf,
  mapOf,
  member,
  memberAt,
  SCALAR,
  SEQUENCE,
  scalar,
  Trait,
  Type,
  UNKNOWN,
  union,
  type Value,
  withTraits,
} from "../analysis/values/value.ts";

// Decisions that several transforms must agree on.

export { Analysis } from "../decisions/analysis.ts";
export { becomesCloudinit } from "../decisions/cloudinit.ts";
export { destroyTimeFateOf, outsideReadsOf } from "../decisions/destroy-time.ts";
export { localNamesOf, markOf, type Start, startingMajorOf, wantedMajors } from "../decisions/provider-majors.ts";
export { hasUpperBound, isSurelyRoot, newPin } from "../decisions/provider-pins.ts";
export { configurationAliases, proxyBlocks } from "../decisions/proxy-providers.ts";
export { addressWith, isStateful, renamesIn, successorOf } from "../decisions/renames.ts";
export {
  type Constraint,
  constraintFor,
  floorOf,
  isAlreadyModern,
  isOwnFile,
  missingRequirements,
  missingVersion,
  type Requirement,
  raisedFloor,
  remainingProviders,
} from "../decisions/requirements.ts";
export { isWord } from "../decisions/scalar-types.ts";
export { type FlagConversion, IN_TABLE, sidesOf } from "../decisions/spelling.ts";
export { type Content, HOLE } from "../decisions/templates/content.ts";
export {
  type Conversion,
  isConvertedTemplate,
  isHeredoc,
  isImpure,
  templatesIn,
} from "../decisions/templates/conversions.ts";
export { NOT_A_STRING, nameOf, Obstacle, type Template, typesThatShow } from "../decisions/templates/language.ts";
export { lastTemplateGoes, templateProviderGoes } from "../decisions/templates/provider.ts";
export { type Read, standsAlone, withPick } from "../decisions/templates/reads.ts";

// The repository around a module.

export { requiredVersions } from "../workspace/dialect.ts";
export { Disk, pathIn, UnreadableError } from "../workspace/disk.ts";
export { isAutoLoaded, isOverrideFile, roleOf } from "../workspace/file-names.ts";
export { describeSource, localFolder } from "../workspace/module-sources.ts";
export { Readings, readFile } from "../workspace/reading.ts";
export { COMMANDS, pinsBelow, RELEASES, TERRAGRUNT_RELEASES } from "../workspace/releases.ts";
export { ancestorsOf, commonFolder, Repository } from "../workspace/repository.ts";
export { roleOfModule } from "../workspace/roles.ts";
export { scriptsIn, UNKNOWN_PART } from "../workspace/scripts.ts";
export { type Family, headOf, isParent, newPathOf } from "../workspace/terragrunt/family.ts";
export { restateText } from "../workspace/terragrunt/given-values.ts";
export { findInParentFolders, type Settings, textOf, textsOf } from "../workspace/terragrunt/settings.ts";
export { copiedBy, Unit } from "../workspace/terragrunt/unit.ts";
export {
  admits,
  admitsAnyBetween,
  type Clause,
  compareVersions,
  parseConstraint,
  parseVersion,
  type Version,
} from "../workspace/version-constraint.ts";
export { type ModuleCall, Workspace } from "../workspace/workspace.ts";

// Plumbing.

export { addToGroup, distinct } from "../support/collections.ts";
export { hashOf } from "../support/digest.ts";
export { memoize, memoizeRecursion, memoizeWeakly, once } from "../support/memoize.ts";
export type { StateStep, Target } from "../support/migration.ts";
export { below, isInside, relativePath } from "../support/paths.ts";
export { captures } from "../support/text.ts";
export type { TransformId } from "../support/transform-ids.ts";
