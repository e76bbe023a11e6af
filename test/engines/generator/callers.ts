/** Migrates generated modules with no caller in sight, and then calls them with values that the migration never saw. */

import { dirname, relative } from "node:path";
import type { Finding } from "../../../src/support/migration.ts";
import { inScratchFolder, writeTree } from "../../support/scratch.ts";
import { type Engine, opentofu, terraform011, terraform012 } from "../support/engine.ts";
import { queued } from "../support/jobs.ts";
import { isSameValue } from "../support/values.ts";
import type { Migrate } from "./differential.ts";
import { evaluate } from "./evaluate.ts";
import { generatePublished, type PublishedModule } from "./generate.ts";
import { declaredType, options } from "./grammar.ts";
import { type Isolated, isolate } from "./isolate.ts";
import { type Declaration, render } from "./program.ts";
import { Random } from "./random.ts";

const MODULES_PER_RUN = 25;
const VALUES_PER_MODULE = 5;

const VALUES = {
  string: options`
    true ¦ false ¦ "true" ¦ "false" ¦ true ¦ false ¦ 0 ¦ 1 ¦ "0" ¦ "1" ¦ 0 ¦ 1
    2 ¦ 7 ¦ "12" ¦ -1 ¦ -7 ¦ "-4" ¦ 0.1 ¦ 2.5 ¦ -1.7 ¦ "5.10" ¦ 3000000 ¦ "" ¦ "web" ¦ "True"`,
  list: options`
    [] ¦ ["x", "y", "z"] ¦ [2, 0, -3] ¦ [1.5, "2"] ¦ [true, false] ¦ ["true", "false"] ¦ [0, 1, 2] ¦ ["", "a"]
    [{ a = 1, b = true }] ¦ [{ a = "x", b = 0, z = -2 }, { a = "y", b = "1" }] ¦ [{ a = "x", more = ["y", 2] }]`,
  map: options`
    {} ¦ { a = true, b = "x" } ¦ { a = "true", b = "x" } ¦ { a = false, b = 2, z = 1 } ¦ { a = 1, b = 0 }
    { a = 0, b = -2.5, c = "", z = 0 } ¦ { a = "x", b = "y", c = "z", z = true } ¦ { a = ["x", "y"], b = [1, 2] }
    { a = "x", b = "y", more = ["z", 3] }`,
  parts: options`
    [{ content = "x", content_type = "text/x-shellscript" }] ¦ [{ content = 7, filename = "b", merge_type = "list(append)" }]
    [{ content = "x" }, { content = "y", filename = "y.sh", content_type = "text/cloud-config" }] ¦ [{ content = true }]`,
};

/** `ambiguous`: it gives what 0.11 gave for the other spelling of its booleans. Like `refused`, only if the note lists it. */
export type Verdict = "same" | "refused" | "ambiguous" | "reviewed" | "unlisted" | "silent";

export interface Call {
  readonly seed: string;
  readonly original: string;
  readonly migrated: string;
  /** Absent where the call takes the default. */
  readonly value: string | undefined;
  readonly verdict: Verdict;
  readonly outcomes: string;
}

interface Migrated {
  readonly text: string;
  readonly findings: readonly Finding[];
}

/** Yields run by run, until `calls` calls that 0.11 accepts have been compared. */
export async function* compareCalls(migrate: Migrate, calls: number, seed: string): AsyncGenerator<Call[]> {
  for (let run = 0, left = calls; left > 0; run++) {
    const compared = await queued(() => compareRun(migrate, new Random(`${seed}/${run}`)));
    yield compared.slice(0, left);
    left -= compared.length;
  }
}

export function isFault({ verdict }: Call): boolean {
  return verdict === "silent" || verdict === "unlisted";
}

async function compareRun(migrate: Migrate, random: Random): Promise<Call[]> {
  const modules = Array.from({ length: MODULES_PER_RUN }, () => generatePublished(random));
  const migrated = await migrateAlone(migrate, modules);
  let count = 0;
  const calls = modules.flatMap((module, index) => {
    const values = Array.from({ length: VALUES_PER_MODULE }, () => random.pick(valuesFor(module)));
    return [...(module.hasDefault ? [undefined] : []), ...new Set(values)].map((value) => {
      const [own, spare] = [count++, count++];
      const after = migrated[index] as Migrated;
      const other = value && otherSpelling(value);
      return {
        module,
        value,
        after,
        old: callOf(own, module.text, value),
        later: callOf(own, after.text, value),
        twin: other === value ? undefined : callOf(spare, module.text, other),
      };
    });
  });

  const old = await run(
    terraform011,
    calls.map((call) => call.old),
  );
  const accepted = calls.filter((call) => !old.rejected.has(call.old));
  const later: Isolated<Record<string, unknown>>[] = [];
  for (const engine of [terraform012, opentofu])
    later.push(
      await run(
        engine,
        accepted.map((call) => call.later),
      ),
    );
  const agrees = (call: (typeof calls)[number], expected: unknown): boolean =>
    later.every(({ rejected, result }) => rejected.has(call.later) || isSameValue(expected, result?.[call.later.name]));
  const differing = accepted.filter((call) => !agrees(call, old.result?.[call.old.name]));
  const twins = await run(
    terraform011,
    differing.flatMap(({ twin }) => twin ?? []),
  );

  return accepted.map((call) => {
    const { name } = call.old;
    const twinValue = call.twin && twins.result?.[call.twin.name];
    const isRefused = later.some(({ rejected }) => rejected.has(call.later));
    const found = differing.includes(call)
      ? twinValue !== undefined && agrees(call, twinValue)
        ? "ambiguous"
        : "silent"
      : isRefused
        ? "refused"
        : "same";
    const outcomes = later.map(({ rejected, result }) => rejected.get(call.later) ?? JSON.stringify(result?.[name]));
    return {
      seed: random.seed,
      original: call.module.text,
      migrated: call.after.text,
      value: call.value,
      verdict: excuse(found, call.value, call.after.findings),
      outcomes: [JSON.stringify(old.result?.[name]), ...new Set(outcomes)].join("  →  "),
    };
  });
}

/** A module's default has to give the same result, whatever the note says. */
function excuse(verdict: Verdict, value: string | undefined, findings: readonly Finding[]): Verdict {
  if (verdict === "same") return verdict;
  const lines = findings.flatMap(({ transform, message }) =>
    transform === "variable-types" ? message.split("\n") : [],
  );
  const saying = verdict === "refused" ? /refused/i : /now counts as/;
  const isListed = value !== undefined && lines.some((line) => saying.test(line) && /[:,] in\b/.test(line));
  if (verdict !== "silent" && isListed) return verdict;
  if (findings.some(({ severity }) => severity === "review")) return "reviewed";
  return verdict === "silent" ? verdict : "unlisted";
}

function valuesFor({ kind, text }: PublishedModule): readonly string[] {
  const values = VALUES[kind === "parts" ? kind : declaredType(kind)];
  // An engine would set out to make millions of instances or spaces, and 0.11 crashes on a negative count.
  const unfit = /count = "\$\{1 -/.test(text)
    ? /^"?(?:-|[2-9]|1\d)/
    : /count =|indent\(/.test(text)
      ? /^"?(?:-|\d{4})/
      : undefined;
  return values.filter((value) => !unfit?.test(value));
}

function otherSpelling(value: string): string {
  if (/"(?:true|false)"/.test(value)) return value.replace(/"(true|false)"/g, "$1");
  return value
    .replace(/\b(true|false)\b/g, '"$1"')
    .replace(/^"1"$/, '"true"')
    .replace(/^"0"$/, '"false"');
}

/** Each call has its own copy of the module, so that an error in it says which call failed. */
function callOf(number: number, text: string, value: string | undefined): Declaration {
  const [module, output] = [`m${number}`, `o${number}`];
  const call = `module "${module}" {\n  source = "./${module}"\n${value === undefined ? "" : `  in = ${value}\n`}}`;
  return {
    name: output,
    texts: { "outputs.tf": `output "${output}" {\n  value = "\${module.${module}.out}"\n}` },
    uses: [{ name: module, texts: { "main.tf": call, [`${module}/main.tf`]: text }, uses: [] }],
  };
}

function run(engine: Engine, calls: readonly Declaration[]): Promise<Isolated<Record<string, unknown>>> {
  return isolate(calls, (some) => evaluate(engine, render(some)));
}

function migrateAlone(migrate: Migrate, modules: readonly PublishedModule[]): Promise<Migrated[]> {
  return inScratchFolder((folder) => {
    writeTree(folder, Object.fromEntries(modules.map(({ text }, index) => [`${index}/main.tf`, `${text}\n`])));
    const { files, findings } = migrate({ cwd: folder });
    return modules.map(({ text }, index) => ({
      text: files.find(({ path }) => relative(folder, path) === `${index}/main.tf`)?.after ?? text,
      findings: findings.filter(({ path }) => relative(folder, dirname(path)) === String(index)),
    }));
  });
}
