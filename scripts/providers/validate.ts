/**
 * `npm run rules [-- PROVIDER[@MAJOR]...]` gives each rule an example, and asks the real releases about it. The last one
 * before the rule's major must accept it. The rule's own major and the newest must accept what tflift makes of it, unless
 * tflift has asked for a review. All of a major's examples are one module, so a release starts only a few times.
 */

import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { type Field, fieldAt } from "../../src/analysis/schema/field.ts";
import { majorsOf, releaseOf } from "../../src/analysis/schema/majors.ts";
import { migrate } from "../../src/index.ts";
import { type DatedRule, rulesOf, TABLES } from "../../transforms/providers/tables/index.ts";
import { type Diagnostic, type Files, validateWith } from "../schemas/release.ts";
import { STAND_INS } from "../schemas/releases.ts";
import { installProgram } from "../toolchain/toolchain.ts";
import { Example, VARIABLES } from "./example.ts";
import { hintFor } from "./hints.ts";

export interface Verdict {
  readonly example: Example;
  readonly outcome: "rewritten" | "reviewed" | "untouched" | "failed";
  readonly reason?: string;
}

interface Result {
  readonly files: Files;
  readonly reviewed: ReadonlyMap<string, string>;
  readonly errors: ReadonlyMap<string, Diagnostic[]>;
}

/** An example may need a few rounds to gain all that a provider wants to see together. */
const ROUNDS = 4;
/** How providers say that an optional argument is needed after all. */
const NEEDS =
  /(one|all) of `([\w.,]+)` must be specified|out of \[([\w.,]+)\] (?:is required|must be)|argument "(\w+\.\d[\w.]+)" is required/;

export function checkRules(provider: string, major: number, picks = (_: DatedRule): boolean => true): Verdict[] {
  const rules = rulesOf(TABLES[provider] as (typeof TABLES)[string]).filter((rule) => rule.major === major);
  const examples = rules
    .map((rule, index) => new Example(provider, rule, rules.slice(0, index), `rule${index}`))
    .filter(({ rule }) => picks(rule) && !hintFor(rule.at).skip);
  const old = releaseOf(provider, major - 1) as string;
  const targets = [...new Set([major, majorsOf(provider).at(-1) as number])];

  // A rule with code may be about an argument that is left out. Only tflift is needed to find that out.
  const first = migrated(provider, major, filesOf(provider, major - 1, examples));
  for (const example of examples.filter(
    (each) => each.rule.shows === "nothing" && outcomeOf(each, first) === "untouched",
  ))
    example.isLeftOut = !example.isLeftOut;

  let before: ReadonlyMap<string, Diagnostic[]> = new Map();
  let results: Result[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    const files = filesOf(provider, major - 1, examples);
    if (!STAND_INS[`${provider} ${old}`]) before = errorsIn(provider, old, files);
    results = targets.map((target) => upgrade(provider, target, files));
    const errorsOf = ({ name }: Example): Diagnostic[] =>
      [before, ...results.map(({ errors }) => errors)].flatMap((errors) => errors.get(`${name}.tf`) ?? []);
    if (round === ROUNDS || examples.filter((each) => complete(each, errorsOf(each))).length === 0) break;
  }

  return examples.map((example): Verdict => {
    const file = `${example.name}.tf`;
    const failed = (when: string, [error]: Diagnostic[] = []): Verdict | undefined =>
      error && { example, outcome: "failed", reason: `${when}: ${error.summary}. ${error.detail}` };
    const [own] = results as [Result];
    const failures = results.map(({ reviewed, errors }, index) =>
      reviewed.has(file) ? undefined : failed(`after, on ${targets[index]}`, errors.get(file)),
    );
    return (
      failed("before", before.get(file)) ??
      failures.find(Boolean) ?? { example, outcome: outcomeOf(example, own), reason: own.reviewed.get(file) }
    );
  });
}

function outcomeOf({ name, text }: Example, { files, reviewed }: Omit<Result, "errors">): Verdict["outcome"] {
  if (reviewed.has(`${name}.tf`)) return "reviewed";
  return files[`${name}.tf`]?.replaceAll(/ +/g, " ") === text.replaceAll(/ +/g, " ") ? "untouched" : "rewritten";
}

function filesOf(provider: string, major: number, examples: readonly Example[]): Files {
  const pin = `${provider} = {\n      source  = "hashicorp/${provider}"\n      version = "~> ${major}.0"\n    }`;
  // The backend makes it a root, which may hold import blocks.
  const settings = `terraform {\n  required_version = ">= 1.0"\n\n  backend "local" {}\n\n  required_providers {\n    ${pin}\n  }\n}\n`;
  return {
    "main.tf": `${settings}\n${VARIABLES}`,
    ...Object.fromEntries(examples.map(({ name, text }) => [`${name}.tf`, text])),
  };
}

function migrated(provider: string, target: number, before: Files): Omit<Result, "errors"> {
  using folder = mkdtempDisposableSync(join(tmpdir(), "tflift-"));
  for (const [name, text] of Object.entries(before)) writeFileSync(join(folder.path, name), text);
  const migration = migrate({ paths: [folder.path], to: "opentofu", providers: [`${provider}@${target}`] });
  const { error: [error] = [], review = [] } = Object.groupBy(migration.findings, ({ severity }) => severity);
  if (error) throw new Error(`${error.message}\n${before[basename(error.path)]}`);
  return {
    files: { ...before, ...Object.fromEntries(migration.files.map(({ path, after }) => [basename(path), after])) },
    reviewed: new Map(review.map(({ path, message }) => [basename(path), message])),
  };
}

function upgrade(provider: string, target: number, before: Files): Result {
  const result = migrated(provider, target, before);
  const reached = Number(/"~> (\d+)/.exec(result.files["main.tf"] ?? "")?.[1]);
  // A table may stop the whole module short of the target, with one review.
  const [reason = ""] = result.reviewed.values();
  const reviewed =
    reached < target && reason ? new Map(Object.keys(before).map((name) => [name, reason])) : result.reviewed;
  const release = releaseOf(provider, reason ? reached : target) as string;
  return { files: result.files, reviewed, errors: errorsIn(provider, release, result.files) };
}

/** By file. An error can stop the engine from looking further, so the files without one are tried again alone. */
function errorsIn(provider: string, release: string, files: Files): Map<string, Diagnostic[]> {
  const errors = validateWith(provider, release, files).filter(({ severity }) => severity === "error");
  const byFile = Map.groupBy(errors, ({ range }) => range?.filename ?? "main.tf");
  const [general] = byFile.get("main.tf") ?? [];
  if (general) throw new Error(`${provider} ${release}: ${general.summary}. ${general.detail}`);
  const rest = Object.fromEntries(Object.entries(files).filter(([name]) => !byFile.has(name)));
  return byFile.size === 0 ? byFile : new Map([...byFile, ...errorsIn(provider, release, rest)]);
}

/** Adds what the errors ask for, and says whether there was anything. */
function complete(example: Example, errors: readonly Diagnostic[]): boolean {
  const { size } = example.extras;
  for (const { summary, detail } of errors) {
    const [, how, ...lists] = NEEDS.exec(`${summary} ${detail}`.replaceAll(/\s+/g, " ")) ?? [];
    const paths = (lists.find(Boolean) ?? "").split(",").map((path) => path.replaceAll(/\.\d+/g, ""));
    const known = paths.filter((path) => isSettable(fieldAt(example.schema, path.split("."))));
    if (how !== "all" && known.some((path) => example.extras.has(path))) continue;
    for (const path of how === "all" ? known : known.slice(0, 1)) example.extras.add(path);
  }
  return example.extras.size > size;
}

function isSettable(field: Field | undefined): boolean {
  return field !== undefined && !field.isReadOnly;
}

function main(choices: readonly string[]): void {
  installProgram("tofu");
  for (const choice of choices.length > 0 ? choices : Object.keys(TABLES)) {
    const [provider = "", only] = choice.split("@");
    for (const major of only ? [only] : Object.keys(TABLES[provider]?.majors ?? {})) {
      const verdicts = Object.groupBy(checkRules(provider, Number(major)), ({ outcome }) => outcome);
      const counts = Object.entries(verdicts).map(([outcome, { length }]) => `${length} ${outcome}`);
      console.log(`${provider} ${major}: ${counts.join(", ")}`);
      const { failed = [], untouched = [], reviewed = [] } = verdicts;
      for (const { example, outcome, reason } of [
        ...failed,
        ...untouched,
        ...reviewed.filter(({ example }) => !example.rule.isReview),
      ])
        console.log(
          `  ${outcome}: ${example.rule.kind} ${example.rule.at}${reason ? `, ${reason.replaceAll(/\s+/g, " ")}` : ""}`,
        );
      if (failed.length > 0) process.exitCode = 1;
    }
  }
}

if (import.meta.main) main(process.argv.slice(2));
