/** The changes that Terragrunt 1.0 needs in the text of a script or a pipeline. */

import type { Advice, Range } from "../../../src/edit/index.ts";
import { modernize, type Origin, problemOf } from "../commands.ts";
import { asShell, type Invocation, invocationsIn, type TextChange, type Word } from "../shell.ts";
import {
  INVERTED_VARIABLE,
  NEEDS_RUN,
  RENAMED_COMMANDS,
  SHORTCUT,
  successorOfFlag,
  successorOfVariable,
  TAKES_VALUE,
} from "./names.ts";

export interface Rewrite {
  readonly changes: TextChange[];
  readonly reviews: (readonly [Range, Advice])[];
}

/** The program by its name or path, or a variable that is named for it. */
const PROGRAM =
  /(?<![\w./$-])(?:(?:[\w.]*\/)*terragrunt|"?\$[({]?(?:TERRAGRUNT|TG)(?:_(?:BIN|CMD))?[)}]?"?)(?=[ \t\\\r\n])/g;
const FLAG = /[ \t]*(?<![\w-])--terragrunt-([\w-]+)/g;
const VARIABLE = /(?<![\w.])TERRAGRUNT_([A-Z_]+)\b/g;
const ASSIGNMENT = /^["']?[ \t]*(?:[:?]?=|:[ \t])/;
const SWITCH_VALUE = /^(["']?[ \t]*(?:[:?]?=|:)[ \t]*["']?)(true|false)\b/i;

/** `assigned` are the variables that some file sets. One that is set elsewhere has to keep its name where it is read. */
export function rewriteText(text: string, origin: Origin, assigned: ReadonlySet<string>, engine: string): Rewrite {
  const rewrite: Rewrite = { changes: [], reviews: [] };
  for (const invocation of invocationsIn(asShell(text), PROGRAM)) rewriteCommand(invocation, text, origin, rewrite);
  const commands = [...rewrite.changes];
  // Flags also stand in variables, and on the later lines of folded YAML.
  for (const match of text.matchAll(FLAG)) rewriteFlag(match, rewrite);
  for (const match of text.matchAll(VARIABLE)) rewriteVariable(match, assigned, rewrite);
  for (const { index, 0: whole } of text.matchAll(
    /(?:-tfpath|TERRAGRUNT_TFPATH)["']?[ \t=:]+["']?terraform(?![\w./-])/g,
  )) {
    const end = index + whole.length;
    if (engine !== "terraform") rewrite.changes.push({ start: end - "terraform".length, end, text: engine });
  }
  const isCovered = (change: TextChange): boolean =>
    !commands.includes(change) && commands.some(({ start, end }) => start < change.end && change.start < end);
  return { ...rewrite, changes: rewrite.changes.filter((change) => !isCovered(change)) };
}

export function variablesAssignedIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].filter(isAssignment).map(([, name = ""]) => name);
}

function lineAround({ input, index, 0: whole }: RegExpExecArray): { before: string; after: string } {
  const end = input.indexOf("\n", index);
  return {
    before: input.slice(input.lastIndexOf("\n", index) + 1, index),
    after: input.slice(index + whole.length, end === -1 ? undefined : end),
  };
}

function isAssignment(match: RegExpExecArray): boolean {
  const { before, after } = lineAround(match);
  return !/\$[{(]?$/.test(before) && (ASSIGNMENT.test(after) || /^ENV\s+$/.test(before));
}

function rewriteFlag({ index, 0: whole, 1: name = "" }: RegExpExecArray, { changes, reviews }: Rewrite): void {
  const successor = successorOfFlag(name);
  const range = { start: index + whole.indexOf("-"), end: index + whole.length };
  if (successor !== undefined) {
    changes.push(successor ? { ...range, text: `--${successor}` } : { ...range, start: index, text: "" });
    return;
  }
  reviews.push([
    range,
    {
      message: `Terragrunt 1.0 has no --terragrunt-${name}, and hands it to the engine.`,
      remedy: "Look for its successor in terragrunt run --help.",
    },
  ]);
}

function rewriteVariable(match: RegExpExecArray, assigned: ReadonlySet<string>, { changes, reviews }: Rewrite): void {
  const { index: start, 0: old, 1: name = "" } = match;
  const successor = successorOfVariable(name);
  if (!successor || !assigned.has(name)) return;
  const { before, after } = lineAround(match);
  const end = start + old.length;
  // In `X=${X:-default}` the second one comes from outside.
  if (!isAssignment(match) && before.includes(old)) return;
  const [value, gap, truth] = SWITCH_VALUE.exec(after) ?? [];
  if (!INVERTED_VARIABLE.test(name)) changes.push({ start, end, text: successor });
  else if (value)
    changes.push({ start, end: end + value.length, text: `${successor}${gap}${/^f/i.test(truth ?? "")}` });
  else {
    const message = `Terragrunt 1.0 has ${successor} in the place of ${old}, with the opposite meaning.`;
    reviews.push([
      { start, end },
      { message, remedy: `Set ${successor} to true where this is false.` },
    ]);
  }
}

function rewriteCommand({ words, ...invocation }: Invocation, script: string, origin: Origin, rewrite: Rewrite): void {
  const own = new Set<Word>();
  for (const [index, word] of words.entries()) {
    if (!word.text.startsWith("--terragrunt-")) continue;
    own.add(word);
    const next = words[index + 1];
    if (next && TAKES_VALUE.test(word.text)) own.add(next);
  }
  const others = words.filter((word) => !own.has(word));
  const isRunAll = others[0]?.text === "run-all";
  const [verb, ...args] = others.slice(Number(isRunAll));
  const [first] = words;
  if (!verb || !first || verb.text.startsWith("-")) return;
  const isForAll = isRunAll || /^(?:plan|apply|destroy|output|validate|"?\$.*)-all$/.test(verb.text);
  const name = isForAll ? verb.text.replace(/-all$/, "") : verb.text;

  const command = { ...invocation, subcommand: { ...verb, text: name }, args, script };
  const problem = problemOf(command, origin);
  if (problem && (SHORTCUT.test(name) || NEEDS_RUN.test(name))) rewrite.reviews.push([verb, problem]);
  const fixes = modernize(command, origin, "").map((fix) => withoutWords(fix, own));
  const newName = fixes.find(({ start }) => start === verb.start)?.text ?? name;
  rewrite.changes.push(...fixes.filter(({ start }) => start !== verb.start));

  const needsRun = NEEDS_RUN.test(name);
  // 1.0 takes few of its flags before the command, and none after `--`.
  const moved = [...own].filter(({ start }) => needsRun || start < verb.start);
  const flags = moved.map(({ text }) => renamed(text)).filter(Boolean);
  // After `run`, the engine's flags would need a `--`. In folded YAML they may be on the next line.
  const { end } = words.at(-1) as Word;
  const isBare = args.length === 0 && !/^[ \t]*\r?\n\s*(?:--?\w|\$)/.test(script.slice(end, end + 200));
  const all = isForAll ? ["--all"] : [];
  const head = needsRun
    ? ["run", ...all, ...flags, "--", newName]
    : isForAll && isBare
      ? ["run", "--all", name, ...flags]
      : [Object.hasOwn(RENAMED_COMMANDS, name) ? RENAMED_COMMANDS[name] : name, ...all, ...flags];
  const text = head.join(" ");
  if (text === script.slice(first.start, verb.end)) return;
  rewrite.changes.push({ start: first.start, end: verb.end, text });
  for (const word of moved.filter(({ start }) => start > verb.start))
    rewrite.changes.push({ start: (words[words.indexOf(word) - 1] as Word).end, end: word.end, text: "" });
}

/** A removal takes the gap since the engine's previous word, in which Terragrunt's own words may stand. */
function withoutWords(fix: TextChange, words: ReadonlySet<Word>): TextChange {
  const within = [...words].filter(({ start, end }) => fix.start <= start && end <= fix.end);
  return { ...fix, start: Math.max(fix.start, ...within.map(({ end }) => end)) };
}

function renamed(word: string): string {
  return word.replace(/^--terragrunt-([\w-]+)/, (old, name) => {
    const successor = successorOfFlag(name);
    return successor === undefined ? old : successor && `--${successor}`;
  });
}
