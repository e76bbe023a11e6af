/** Decides which dialect each file of a module is read in. The order of the evidence is in docs/dialects.md. */
import { join } from "node:path";
import type { Dialect } from "../migration.ts";
import type { EntryNode } from "../syntax/nodes.ts";
import type { SourceFile } from "../syntax/source-file.ts";
import { entryNamed, literalText, loneInterpolation } from "../syntax/tree.ts";
import { declarationsIn } from "./declarations.ts";
import type { Readings } from "./reading.ts";
import type { Repository } from "./repository.ts";
import { admitsAnyBetween, parseConstraint } from "./version-constraint.ts";

/** `doubtful`: the evidence conflicts. The file is read as 0.11, and nothing is done that only that reading needs. */
export type FileDialect = Dialect | "doubtful";

export interface DialectVerdict {
  /** The dialect of a file that both accept, such as most variable files. */
  readonly usual: FileDialect;
  readonly evidence: string;
  /** Nothing at all pointed either way. */
  readonly isAssumed: boolean;
  /** A `required_version` already keeps 0.11 out. */
  readonly isMarked: boolean;
}

export interface DialectInputs {
  readonly repository: Repository;
  readonly from: Dialect | undefined;
  /** Finds forms that parse in both dialects but that only 0.11 runs, such as a map written as a block. */
  readonly hasLegacyUsage: (file: SourceFile) => boolean;
}

const FIRST_MODERN = [0, 12, 0];

export function requiredVersions(files: readonly SourceFile[]): EntryNode[] {
  return files
    .flatMap((file) => [...declarationsIn(file)])
    .flatMap(({ kind, body }) => (kind === "terraform" && entryNamed(body, "required_version")) || []);
}

export class DialectJudge {
  readonly verdict: DialectVerdict;
  readonly #inputs: DialectInputs;
  readonly #pinned: Dialect | undefined;
  readonly #isSettledModern: boolean;

  constructor(folder: string, files: readonly Readings[], inputs: DialectInputs) {
    this.#inputs = inputs;
    this.#pinned = pinnedDialect(files.map((file) => file.as("0.11")));
    const stated = this.#statedDialect(folder);
    this.#isSettledModern = stated?.usual === "0.12";
    const verdict = stated ?? this.#dialectOfSiblings(files);
    this.verdict = { isAssumed: false, ...verdict, isMarked: this.#pinned === "0.12" };
  }

  dialectOf(file: Readings): FileDialect {
    const { from } = this.#inputs;
    if (file.syntax === "shared" && this.verdict.usual === "0.11") return "0.11";
    if (this.#showsLegacy(file)) {
      if (file.syntax === "modern" || file.syntax === "shared") {
        if (from === "0.12") return from;
      }
      return this.#pinned === "0.12" && from === undefined ? "doubtful" : "0.11";
    }
    if (file.syntax === "shared") return this.verdict.usual;
    if (this.#isSettledModern || !hasLegacyStyle(file.as("0.11"))) return "0.12";
    return from ?? "doubtful";
  }

  #showsLegacy(file: Readings): boolean {
    return file.syntax === "legacy" || file.syntax === "mixed" || this.#inputs.hasLegacyUsage(file.as("0.11"));
  }

  #statedDialect(folder: string): Pick<DialectVerdict, "usual" | "evidence"> | undefined {
    const { repository, from } = this.#inputs;
    if (this.#pinned) return { usual: this.#pinned, evidence: "required_version" };
    if (from) return { usual: from, evidence: "--from" };
    const versionFile = repository.findUpwards(folder, ".terraform-version");
    const [, major, minor] =
      /(\d+)\\?\.(\d+)/.exec((versionFile && repository.disk.readIfPossible(versionFile)) ?? "") ?? [];
    const isOwn = versionFile === join(folder, ".terraform-version");
    const isLegacy = major === "0" && Number(minor) < 12;
    // A version file further up may have moved on ahead of this module, so only the module's own proves that it has.
    if (major && (isLegacy || isOwn)) return { usual: isLegacy ? "0.11" : "0.12", evidence: ".terraform-version" };
    const { files } = repository.disk.list(folder);
    const newer = files.find(
      (name) => name === ".terraform.lock.hcl" || name === ".opentofu-version" || /\.tofu(?:\.json)?$/.test(name),
    );
    return newer === undefined ? undefined : { usual: "0.12", evidence: newer };
  }

  #dialectOfSiblings(
    files: readonly Readings[],
  ): Omit<DialectVerdict, "isMarked" | "isAssumed"> & { isAssumed?: boolean } {
    const isOldStyle = files.some((file) => hasLegacyStyle(file.as("0.11")));
    if (files.some((file) => this.#showsLegacy(file)))
      return { usual: "0.11", evidence: "syntax that only 0.11 accepts" };
    if (!files.some((file) => file.syntax === "modern")) {
      return { usual: "0.11", evidence: isOldStyle ? "the style of 0.11" : "none", isAssumed: true };
    }
    if (isOldStyle) return { usual: "doubtful", evidence: "the syntax of 0.12 beside the style of 0.11" };
    return { usual: "0.12", evidence: "syntax that 0.11 rejects" };
  }
}

function pinnedDialect(files: readonly SourceFile[]): Dialect | undefined {
  const clauses = requiredVersions(files).flatMap(({ value }) => parseConstraint(literalText(value) ?? "") ?? []);
  const admitsLegacy = admitsAnyBetween(clauses, [0], FIRST_MODERN);
  if (admitsLegacy === admitsAnyBetween(clauses, FIRST_MODERN)) return undefined;
  return admitsLegacy ? "0.11" : "0.12";
}

/** Forms that 0.12 still accepts, but that nobody needs to write there: `"${x}"` as a value, and a quoted type. */
function hasLegacyStyle(file: SourceFile): boolean {
  const isQuotedValue = (entry: EntryNode): boolean => entry.isLegacy && loneInterpolation(entry.value) !== undefined;
  if (file.isJson) return false;
  if (file.nodes.some((node) => node.kind === "entry" && isQuotedValue(node))) return true;
  return [...declarationsIn(file)].some(
    ({ kind, body }) => kind === "variable" && entryNamed(body, "type")?.value.kind === "template",
  );
}
