/** Decides which dialect each file of a module is read in. The order of the evidence is in docs/dialects.md. */
import { join } from "node:path";
import { memoize } from "../support/memoize.ts";
import type { Dialect } from "../support/migration.ts";
import type { EntryNode } from "../syntax/nodes.ts";
import { parse } from "../syntax/parse.ts";
import { ParseError, type SourceFile } from "../syntax/source-file.ts";
import { entryNamed, literalText, loneInterpolation } from "../syntax/tree.ts";
import { type Declaration, declarationsIn } from "./declarations.ts";
import { committedTexts } from "./last-commit.ts";
import type { Readings } from "./reading.ts";
import type { Repository } from "./repository.ts";
import { admitsAnyBetween, parseConstraint } from "./version-constraint.ts";

/** `doubtful`: the evidence conflicts. The file is read as 0.11, and nothing is done that only that reading needs. */
export type FileDialect = Dialect | "doubtful";

export interface DialectVerdict {
  /** The dialect of the module as a whole. */
  readonly usual: FileDialect;
  readonly evidence: string;
  /** Nothing at all pointed either way. */
  readonly isAssumed: boolean;
  /** A `required_version` already keeps 0.11 out. */
  readonly isMarked: boolean;
  /** A constraint, an option or a file states the version, so it is not inferred from the code. */
  readonly isStated: boolean;
}

export interface DialectInputs {
  readonly repository: Repository;
  readonly from: Dialect | undefined;
  /** Finds forms that parse in both dialects but that only 0.11 runs, such as a map written as a block. */
  readonly hasLegacyUsage: (file: SourceFile, mayUseNewerProviders: boolean) => boolean;
  readonly hasLegacyCaller: (folder: string) => boolean;
}

const FIRST_MODERN = [0, 12, 0];
const VERSION_FILE = ".terraform-version";

export function requiredVersions(declarations: readonly Declaration[]): EntryNode[] {
  const blocks = declarations.filter(({ kind }) => kind === "terraform");
  return blocks.flatMap(({ body }) => entryNamed(body, "required_version") ?? []);
}

type Evidence = Pick<DialectVerdict, "usual" | "evidence"> & { readonly isAssumed?: boolean };

export class DialectJudge {
  readonly verdict: DialectVerdict;
  readonly #inputs: DialectInputs;
  /** Something other than the files' syntax says that the module has moved on. */
  readonly #isStatedModern: boolean;
  /** The module as it stands cannot have run on a later engine, so its state is 0.11's. */
  readonly #isStillLegacy: boolean;

  constructor(folder: string, files: readonly Readings[], inputs: DialectInputs) {
    this.#inputs = inputs;
    const pinned = pinnedDialect(files.map((file) => file.as("0.11")));
    const stated = pinned ? { usual: pinned, evidence: "required_version" } : this.#statedDialect(folder);
    this.#isStatedModern = stated?.usual === "0.12";
    const found = stated ?? this.#dialectOfSiblings(folder, files);
    // A version file may be stale.
    this.#isStillLegacy = found.usual === "0.11" && found.evidence !== VERSION_FILE;
    this.verdict = { isAssumed: false, ...found, isMarked: pinned === "0.12", isStated: stated !== undefined };
  }

  dialectOf(file: Readings): FileDialect {
    const { from } = this.#inputs;
    if (file.syntax === "shared" && this.verdict.usual === "0.11") return "0.11";
    if (this.#showsLegacy(file)) {
      if (from === "0.12" && (file.syntax === "modern" || file.syntax === "shared")) return from;
      return this.verdict.isMarked && from === undefined ? "doubtful" : "0.11";
    }
    if (file.syntax === "shared") return sharedFileDialect(this.verdict);
    if (this.#isStatedModern || !hasLegacyStyle(file.as("0.11"))) return "0.12";
    return from ?? (this.#isStillLegacy ? "0.11" : "doubtful");
  }

  readonly #showsLegacy: (file: Readings) => boolean = memoize((readings) => {
    if (readings.syntax === "legacy" || readings.syntax === "mixed") return true;
    const file = readings.as("0.11");
    const looksModern = (this.#isStatedModern || readings.syntax === "modern") && !hasLegacyStyle(file);
    return this.#inputs.hasLegacyUsage(file, looksModern);
  });

  #statedDialect(folder: string): Evidence | undefined {
    const { repository, from } = this.#inputs;
    if (from) return { usual: from, evidence: "--from" };
    const versionFile = repository.findUpwards(folder, VERSION_FILE);
    const named = versionFile && dialectOfVersion(repository.disk.readIfPossible(versionFile));
    // A version file further up may have moved on ahead of this module, so only the module's own proves that it has.
    if (named === "0.11" || (named && versionFile === join(folder, VERSION_FILE)))
      return { usual: named, evidence: VERSION_FILE };
    const { files } = repository.disk.list(folder);
    const newer = files.find(
      (name) => name === ".terraform.lock.hcl" || name === ".opentofu-version" || /\.tofu(?:\.json)?$/.test(name),
    );
    return newer === undefined ? undefined : { usual: "0.12", evidence: newer };
  }

  #dialectOfSiblings(folder: string, files: readonly Readings[]): Evidence {
    if (files.some((file) => this.#showsLegacy(file)))
      return { usual: "0.11", evidence: "syntax that only 0.11 accepts" };
    const isOldStyle = files.some((file) => hasLegacyStyle(file.as("0.11")));
    if (!files.some((file) => file.syntax === "modern")) {
      return { usual: "0.11", evidence: isOldStyle ? "the style of 0.11" : "none", isAssumed: true };
    }
    const isPartly = isOldStyle || files.some((file) => file.syntax === "shared");
    if (isPartly && this.#inputs.hasLegacyCaller(folder))
      return { usual: "0.11", evidence: "a caller that is still on 0.11" };
    if (this.#wasLegacyWhenCommitted(files.filter((file) => file.syntax === "modern")))
      return { usual: "0.11", evidence: "the last commit", isAssumed: true };
    if (isOldStyle) return { usual: "doubtful", evidence: "the syntax of 0.12 beside the style of 0.11" };
    return { usual: "0.12", evidence: "syntax that 0.11 rejects" };
  }

  /** The files got their newer syntax since then, as they do when a module is migrated one file at a time. */
  #wasLegacyWhenCommitted(modern: readonly Readings[]): boolean {
    const texts = committedTexts(
      this.#inputs.repository,
      modern.map(({ path }) => path),
    );
    const committed = modern.flatMap(({ path, text }, index) =>
      texts[index] === undefined ? [] : [{ path, text, old: texts[index] }],
    );
    return (
      committed.length > 0 && committed.every(({ path, text, old }) => old !== text && lacksModernSyntax(path, old))
    );
  }
}

/** Siblings in the newer syntax may have been migrated a moment ago, one at a time, so they prove nothing of this file. */
export function sharedFileDialect({ usual, isStated }: DialectVerdict): FileDialect {
  return usual === "0.12" && !isStated ? "doubtful" : usual;
}

function lacksModernSyntax(path: string, text: string): boolean {
  try {
    return parse(path, "configuration", "0.11", text).modernOnly === undefined;
  } catch (error) {
    if (error instanceof ParseError) return false;
    throw error;
  }
}

function dialectOfVersion(text: string | undefined): Dialect | undefined {
  const [, major, minor] = /(\d+)\\?\.(\d+)/.exec(text ?? "") ?? [];
  if (major === undefined) return undefined;
  return major === "0" && Number(minor) < 12 ? "0.11" : "0.12";
}

function pinnedDialect(files: readonly SourceFile[]): Dialect | undefined {
  const clauses = requiredVersions(files.flatMap(declarationsIn)).flatMap(
    ({ value }) => parseConstraint(literalText(value) ?? "") ?? [],
  );
  if (clauses.length === 0) return undefined;
  const admitsLegacy = admitsAnyBetween(clauses, [0], FIRST_MODERN);
  if (admitsLegacy === admitsAnyBetween(clauses, FIRST_MODERN)) return undefined;
  return admitsLegacy ? "0.11" : "0.12";
}

/** Forms that 0.12 still accepts, but that nobody needs to write there: `"${x}"` as a value, and a quoted type. */
export function hasLegacyStyle(file: SourceFile): boolean {
  const isQuotedValue = (entry: EntryNode): boolean => entry.isLegacy && loneInterpolation(entry.value) !== undefined;
  if (file.isJson) return false;
  if (file.nodes.some((node) => node.kind === "entry" && isQuotedValue(node))) return true;
  return declarationsIn(file).some(
    ({ kind, body }) => kind === "variable" && entryNamed(body, "type")?.value.kind === "template",
  );
}
