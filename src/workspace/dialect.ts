/** Decides which dialect each file of a module is read in. The order of the evidence is in docs/dialects.md. */
import { dirname, join } from "node:path";
import { memoize, memoizeRecursion } from "../support/memoize.ts";
import type { Dialect } from "../support/migration.ts";
import { isInside } from "../support/paths.ts";
import { parse } from "../syntax/parse.ts";
import { ParseError, type SourceFile } from "../syntax/source-file.ts";
import { mayHoldKey } from "./declarations.ts";
import {
  failsFrom015,
  hasLegacyStyle,
  laterFeatureIn,
  laterFileIn,
  requiredVersionTexts,
  versionFileOf,
} from "./dialect-signs.ts";
import { committedTexts } from "./last-commit.ts";
import { isInstalledFolder } from "./module-sources.ts";
import type { Readings } from "./reading.ts";
import type { Repository } from "./repository.ts";
import { admitsAnyBetween, compareVersions, parseConstraint } from "./version-constraint.ts";

export { hasLegacyStyle, requiredVersions } from "./dialect-signs.ts";

/** `doubtful`: the evidence conflicts. The file is read as 0.11, and nothing is done that only that reading needs. */
export type FileDialect = Dialect | "doubtful";

export interface DialectVerdict {
  /** The dialect of the module as a whole. */
  readonly usual: FileDialect;
  readonly evidence: string;
  /** Nothing shows that 0.11 runs it: it is read so for want of anything better. */
  readonly isAssumed: boolean;
  /** A `required_version` already keeps 0.11 out. */
  readonly isMarked: boolean;
  /** The evidence holds for every file. New syntax does not: its files may have been migrated ahead of the others. */
  readonly isStated: boolean;
}

/** The signs that take knowledge of providers to read. */
export interface ProviderSigns {
  /** Finds forms that parse in both dialects but that only 0.11 runs, such as a map written as a block. */
  hasLegacyUsage(file: SourceFile, mayUseNewerProviders: boolean): boolean;
  /** A constraint that admits no release of the provider that 0.11 can load. */
  hasLaterPin(file: SourceFile): boolean;
  /** A resource type or an argument that the provider got after its last release for 0.11. */
  fitsLaterSchema(file: SourceFile): boolean;
}

export interface DialectInputs {
  readonly repository: Repository;
  readonly from: Dialect | undefined;
  readonly providerSigns: ProviderSigns | undefined;
  /** A file whose text fails the test is not parsed. */
  filesIn(folder: string, test?: (text: string) => boolean): readonly Readings[];
  callersOf(folder: string): readonly string[];
  childrenOf(folder: string): readonly string[];
  /** For each Terragrunt unit that runs the module, the engines that its Terragrunt can start. */
  unitsOf(folder: string): readonly Dialect[];
}

const FIRST_MODERN = [0, 12, 0];
const FIRST_STRICT = [0, 15, 0];
/** What a run of tflift leaves in a module, which says nothing of the modules that the run did not reach. */
const OWN_MARKS = [">= 0.12.26", ">= 1.1", ">= 1.6"];
const ONLY_011 = "syntax that only 0.11 accepts";
const NEIGHBOURS_READ = 20;
const MAY_REQUIRE_VERSION = mayHoldKey("required_version");

function verdict(usual: FileDialect, evidence: string, details: Partial<DialectVerdict> = {}): DialectVerdict {
  return { usual, evidence, isAssumed: false, isMarked: false, isStated: false, ...details };
}

function stated(usual: Dialect, evidence: string): DialectVerdict {
  return verdict(usual, evidence, { isStated: true });
}

const NO_EVIDENCE = verdict("0.11", "none", { isAssumed: true });

export class Dialects {
  readonly #inputs: DialectInputs;

  constructor(inputs: DialectInputs) {
    this.#inputs = inputs;
  }

  readonly ofModule: (folder: string) => DialectVerdict = memoizeRecursion(
    (folder) => this.#decisive(folder) ?? this.#weighed(folder),
    NO_EVIDENCE,
  );

  ofFile(file: Readings, folder: string): FileDialect {
    const { from } = this.#inputs;
    const module = this.ofModule(folder);
    if (file.syntax === "shared" && module.usual === "0.11") return "0.11";
    if (this.#showsLegacy(file, module.usual !== "0.11")) {
      if (from === "0.12" && (file.syntax === "modern" || file.syntax === "shared")) return from;
      return module.isMarked && from === undefined ? "doubtful" : "0.11";
    }
    if (module.usual === "0.12" && module.isStated) return "0.12";
    const isOldStyle = hasLegacyStyle(file.as("0.11"));
    if (file.syntax === "shared") return isOldStyle || !this.#laterFeatureIn(folder) ? "doubtful" : "0.12";
    return isOldStyle ? module.usual : "0.12";
  }

  /** For a variable file that both dialects accept. */
  ofValues(folder: string, { usual, isStated }: DialectVerdict): FileDialect {
    return usual === "0.12" && !isStated && !this.#laterFeatureIn(folder) ? "doubtful" : usual;
  }

  /** Evidence that nothing outside the module can outweigh. */
  readonly #decisive: (folder: string) => DialectVerdict | undefined = memoize((folder) => {
    const { repository, from } = this.#inputs;
    const constraints = this.#constraintsIn(folder);
    const admitsLegacy = admitsBetween(constraints, [0], FIRST_MODERN);
    if (admitsLegacy !== admitsBetween(constraints, FIRST_MODERN))
      return { ...stated(admitsLegacy ? "0.11" : "0.12", "required_version"), isMarked: !admitsLegacy };
    if (from === "0.12") return stated(from, "--from");

    const files = this.#inputs.filesIn(folder);
    const feature = this.#laterFeatureIn(folder);
    const isAnswer = from !== undefined && repository.isFromGivenFor(folder);
    if (isAnswer && (!feature || files.some(isWhollyOldStyle))) return stated(from, "--from");
    const laterFile = laterFileIn(folder, repository.disk) ?? this.#ownLaterVersionFile(folder);
    const isContested = from !== undefined && files.some(isWhollyOldStyle);
    if (laterFile && !isContested) return stated("0.12", laterFile);

    const mayBeModern =
      !!(laterFile ?? feature) || files.some(({ syntax }) => syntax === "modern") || !files.some(isWhollyOldStyle);
    if (files.some((file) => this.#showsLegacy(file, mayBeModern)))
      return from ? stated(from, "--from") : verdict("0.11", ONLY_011);
    if (laterFile) return verdict("doubtful", `${laterFile} beside the style of 0.11`);
    return feature ? verdict("0.12", `${feature}, which 0.11 does not have`) : undefined;
  });

  #weighed(folder: string): DialectVerdict {
    const { from } = this.#inputs;
    const files = this.#inputs.filesIn(folder);
    const isOldStyle = files.some((file) => hasLegacyStyle(file.as("0.11")));
    const callers = this.#inputs.callersOf(folder);
    const laterCallers = callers.filter((caller) => this.#showsLaterEngine(caller, files));
    const isCalledBy011 = callers.map(this.ofModule).some(({ usual, isAssumed }) => usual === "0.11" && !isAssumed);
    if (isCalledBy011 && laterCallers.length > 0) return verdict("doubtful", "callers on both 0.11 and a later engine");
    if (isCalledBy011) return verdict("0.11", "a caller that is still on 0.11");

    const modern = files.filter(({ syntax }) => syntax === "modern");
    if (modern.length > 0 && laterCallers.length === 0 && this.#wereLegacyWhenCommitted(modern))
      return verdict("0.11", "the last commit", { isAssumed: true });
    const around = laterCallers.length > 0 ? "a caller on a later engine" : this.#laterSignAround(folder, isOldStyle);
    if (around && isOldStyle) return verdict("doubtful", `${around} beside the style of 0.11`);
    if (around) {
      const mayBeLeftBehind =
        modern.length === 0 && laterCallers.length > 0 && laterCallers.every(this.#hasOnlyOwnMark);
      return mayBeLeftBehind ? verdict("doubtful", "a caller that tflift may have migrated") : stated("0.12", around);
    }
    if (from && (modern.length === 0 || files.some(isWhollyOldStyle))) return stated(from, "--from");
    if (modern.length > 0) {
      return isOldStyle
        ? verdict("doubtful", "the syntax of 0.12 beside the style of 0.11")
        : verdict("0.12", "syntax that 0.11 rejects");
    }
    if (this.#inputs.unitsOf(folder).includes("0.11")) return verdict("0.11", "a unit of Terragrunt 0.18");
    const versionFile = versionFileOf(folder, this.#inputs.repository);
    if (versionFile && compareVersions(versionFile.version, FIRST_MODERN) < 0) return stated("0.11", versionFile.name);
    if (isOldStyle) return { ...NO_EVIDENCE, evidence: "the style of 0.11" };
    // A block written with `=` is 0.11, or else an argument of a provider that is newer than tflift's schema.
    const hasBlockWithEquals = files.some((file) => this.#showsLegacy(file, false));
    if (!this.#isMostlyModern(dirname(folder))) return hasBlockWithEquals ? verdict("0.11", ONLY_011) : NO_EVIDENCE;
    return hasBlockWithEquals ? stated("0.12", "the modules beside it") : verdict("doubtful", "the modules beside it");
  }

  /** Of the first modules right below the folder, several are modern, and they outnumber those that look like 0.11. */
  readonly #isMostlyModern: (parent: string) => boolean = memoize((parent) => {
    const { repository, filesIn, providerSigns } = this.#inputs;
    if (!isInside(parent, repository.root)) return false;
    const folders = repository.disk
      .list(parent)
      .folders.slice(0, NEIGHBOURS_READ)
      .map((name) => join(parent, name));
    const old = folders.filter((folder) => filesIn(folder).some(isWhollyOldStyle));
    const isModern = (file: Readings): boolean =>
      file.syntax === "modern" || (!isWhollyOldStyle(file) && !!providerSigns?.fitsLaterSchema(file.as("0.11")));
    const modern = folders.filter((folder) => filesIn(folder).some(isModern) && !this.#hasOnlyOwnMark(folder));
    return modern.length >= Math.max(3, old.length + 1);
  });

  /** Whether the caller has run these files of its child on a later engine, as far as one can tell. */
  #showsLaterEngine(caller: string, files: readonly Readings[]): boolean {
    if (this.ofModule(caller).usual !== "0.12") return false;
    const constraints = this.#constraintsIn(caller);
    if (!admitsBetween(constraints, [0], FIRST_STRICT) && files.some((file) => failsFrom015(file.as("0.11"))))
      return false;
    return !this.#wasMigratedSinceCommit(caller);
  }

  /** Signs that can be ahead of the code: a version file or a pin is often raised first. */
  #laterSignAround(folder: string, isOldStyle: boolean): string | undefined {
    const { repository, providerSigns } = this.#inputs;
    const files = this.#inputs.filesIn(folder).map((file) => file.as("0.11"));
    if (files.some((file) => providerSigns?.hasLaterPin(file))) return "a provider's version";
    const units = this.#inputs.unitsOf(folder);
    if (units.length > 0) return units.includes("0.11") ? undefined : "terragrunt.hcl";
    const versionFile = isInstalledFolder(folder) ? undefined : versionFileOf(folder, repository);
    if (versionFile && compareVersions(versionFile.version, FIRST_MODERN) >= 0) {
      const isTooStrict = compareVersions(versionFile.version, FIRST_STRICT) >= 0 && files.some(failsFrom015);
      if (!isTooStrict) return versionFile.name;
    }
    // Modules are usually migrated before their callers, and a provider may have dropped a type that 0.11 code uses.
    if (isOldStyle) return undefined;
    if (files.some((file) => providerSigns?.fitsLaterSchema(file))) return "what only a later provider has";
    const needsLaterEngine = (child: string): boolean =>
      this.#decisive(child)?.usual === "0.12" && !this.#hasOnlyOwnMark(child);
    return this.#inputs.childrenOf(folder).some(needsLaterEngine) ? "a child that needs a later engine" : undefined;
  }

  #showsLegacy(readings: Readings, mayBeModern: boolean): boolean {
    if (readings.syntax === "legacy" || readings.syntax === "mixed") return true;
    const file = readings.as("0.11");
    return this.#inputs.providerSigns?.hasLegacyUsage(file, mayBeModern && !isWhollyOldStyle(readings)) ?? false;
  }

  #ownLaterVersionFile(folder: string): string | undefined {
    const file = versionFileOf(folder, this.#inputs.repository);
    return file?.isOwn && compareVersions(file.version, FIRST_MODERN) >= 0 ? file.name : undefined;
  }

  readonly #constraintsIn: (folder: string) => readonly string[] = memoize((folder) => {
    const files = this.#inputs.filesIn(folder, MAY_REQUIRE_VERSION);
    return requiredVersionTexts(files.map((file) => file.as("0.11")));
  });

  readonly #laterFeatureIn: (folder: string) => string | undefined = memoize((folder) =>
    this.#inputs
      .filesIn(folder)
      .values()
      .map((file) => laterFeatureIn(file.as("0.11")))
      .find(Boolean),
  );

  readonly #hasOnlyOwnMark = (folder: string): boolean =>
    this.#constraintsIn(folder).some((constraint) => OWN_MARKS.includes(constraint)) &&
    this.#inputs.filesIn(folder).every((file) => /^$|source/.test(laterFeatureIn(file.as("0.11")) ?? ""));

  /** The files got their newer syntax since then, as they do when a module is migrated one file at a time. */
  #wereLegacyWhenCommitted(modern: readonly Readings[]): boolean {
    const committed = this.#committed(modern);
    return committed.length > 0 && committed.every(({ isChanged, file }) => isChanged && file && !file.modernOnly);
  }

  readonly #wasMigratedSinceCommit: (folder: string) => boolean = memoize((folder) => {
    if (!this.#hasOnlyOwnMark(folder)) return false;
    const committed = this.#committed(this.#inputs.filesIn(folder));
    const files = committed.flatMap(({ file }) => file ?? []);
    return (
      committed.length > 0 &&
      committed.every(({ file }) => file && !file.modernOnly && !laterFeatureIn(file)) &&
      admitsBetween(requiredVersionTexts(files), [0], FIRST_MODERN)
    );
  });

  /** Those of the files that the last commit has, each as 0.11 reads it there if it can. */
  #committed(files: readonly Readings[]): { readonly isChanged: boolean; readonly file: SourceFile | undefined }[] {
    const texts = committedTexts(
      this.#inputs.repository,
      files.map(({ path }) => path),
    );
    return files.flatMap((readings, index) => {
      const text = texts[index];
      if (text === undefined) return [];
      const isChanged = text.replaceAll("\r\n", "\n") !== readings.text.replaceAll("\r\n", "\n");
      return [{ isChanged, file: isChanged ? parseAs011(readings.path, text) : readings.as("0.11") }];
    });
  }
}

/** It has the style of 0.11 and none of the newer syntax. */
function isWhollyOldStyle(file: Readings): boolean {
  return file.syntax !== "modern" && hasLegacyStyle(file.as("0.11"));
}

function admitsBetween(constraints: readonly string[], low: readonly number[], high?: readonly number[]): boolean {
  const clauses = constraints.flatMap((constraint) => parseConstraint(constraint) ?? []);
  return admitsAnyBetween(clauses, low, high);
}

function parseAs011(path: string, text: string): SourceFile | undefined {
  try {
    return parse(path, "configuration", "0.11", text);
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}
