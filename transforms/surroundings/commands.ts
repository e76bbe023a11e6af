/** Finds the `terraform` commands in shell text, and knows what later engines make of each. */

import type { Advice } from "../../src/edit/transform.ts";
import type { Range } from "../../src/syntax/nodes.ts";

export interface Word extends Range {
  readonly text: string;
}

export interface Command {
  readonly program: Word;
  readonly subcommand: Word;
  readonly args: readonly Word[];
  /** What follows it on its line, such as a pipe. */
  readonly rest: string;
  /** The shell captures what it prints. */
  readonly isCaptured: boolean;
}

export interface TextChange extends Range {
  readonly text: string;
}

const SUBCOMMANDS = `init validate plan apply destroy console env fmt force-unlock get graph import login logout output
  providers push refresh show state taint test untaint version workspace 0.12checklist 0.12upgrade 0.13upgrade`.split(
  /\s+/,
);

/** What can stand before a command: the start of one, then keywords, wrappers and assignments. */
const COMMAND_START =
  /(?:^|[;&|(`{)]|\s--|\s-c\s+["'])\s*[@+-]?(?:(?:if|then|else|elif|do|while|until|!|time|exec|sudo|env|command|nohup|timeout\s+\S+|\w+=(?:"[^"]*"|'[^']*'|[^\s"']*))\s+)*$/;
const PROGRAM = /(?<![\w./$-])terraform(?=[ \t\\\r\n])/g;
const WORD = /(?:\$\{\{.*?\}\}|\$\([^)\n]*\)|(?<![^\s=])(?:"[^"\n]*"|'[^'\n]*')|[^\s;&|<>()`"'\\])+/y;
const GAP = /(?:[ \t]|\\\r?\n)+/y;
const FOLDED_GAP = /[ \t]*(?:\r?\n[ \t]*)?/y;
const LOOK_BACK = 400;

/** In folded text, a line break is a space. */
export function commandsIn(text: string, isFolded = false): Command[] {
  const matchAt = (pattern: RegExp, offset: number): string => {
    pattern.lastIndex = offset;
    return pattern.exec(text)?.[0] ?? "";
  };
  return [...text.matchAll(PROGRAM)].flatMap(({ index }) => {
    const recent = text.slice(Math.max(0, index - LOOK_BACK), index);
    const lead = isFolded ? recent : recent.replace(/\\\r?\n/g, " ").replace(/^.*\n/s, "");
    if (/(?:^|\s)#/.test(lead) || !COMMAND_START.test(lead)) return [];

    const program = { start: index, end: index + "terraform".length, text: "terraform" };
    const words: Word[] = [];
    let end = program.end;
    for (;;) {
      const start = end + matchAt(isFolded ? FOLDED_GAP : GAP, end).length;
      const word = start > end ? matchAt(WORD, start) : "";
      if (word === "" || word[0] === "#" || (/^\d$/.test(word) && text[start + 1] === ">")) break;
      end = start + word.length;
      words.push({ start, end, text: word });
    }
    const [subcommand, ...args] = words[0]?.text.startsWith("-chdir") ? words.slice(1) : words;
    if (
      !subcommand ||
      !(SUBCOMMANDS.includes(subcommand.text) || /^(?:\$|"\$|--?(?:v|version)$)/.test(subcommand.text))
    )
      return [];
    return [{ program, subcommand, args, rest: matchAt(/.*/y, end), isCaptured: /(?:\$\(|`)[^)`]*$/.test(lead) }];
  });
}

const REMOVED_FLAGS = /^--?(?:get-plugins|verify-plugins|module-depth|check-variables)(?:=|$)/;
const TAKES_VALUE =
  /^--?(?:var|var-file|backend-config|target|out|state|plugin-dir|module-depth|parallelism|lock-timeout)$/;

/** The edits to a command's words that later engines need. */
export function modernize({ subcommand, args }: Command): TextChange[] {
  const changes = args.flatMap((word, index): TextChange[] => {
    const start = (args[index - 1] ?? subcommand).end;
    if (REMOVED_FLAGS.test(word.text))
      return [{ start, end: ((TAKES_VALUE.test(word.text) && args[index + 1]) || word).end, text: "" }];
    return subcommand.text === "destroy" && /^--?force$/.test(word.text) ? [{ ...word, text: "-auto-approve" }] : [];
  });
  return subcommand.text === "env" ? [{ ...subcommand, text: "workspace" }, ...changes] : changes;
}

/** What no edit of its words can put right. */
export function problemOf({ subcommand, args, rest, isCaptured }: Command, isOld: boolean): Advice | undefined {
  const name = subcommand.text;
  const has = (flag: RegExp): boolean => args.some(({ text }) => flag.test(text));
  const operands = args.filter(({ text }, index) => text[0] !== "-" && !TAKES_VALUE.test(args[index - 1]?.text ?? ""));
  if (/^(?:push|0\.1)/.test(name))
    return { message: `Later engines have no ${name} command.`, remedy: "Remove this step." };
  if (/^(?:init|plan|destroy|refresh|get)$/.test(name) && operands.some(({ text }) => /^[\w./]/.test(text)))
    return { message: `Later engines take no folder after ${name}.`, remedy: "Run it in that folder, or use -chdir." };
  if (has(/^--?module(?:=|$)/))
    return {
      message: `Later engines have no -module option for ${name}.`,
      remedy: "Give a full address, or a root output.",
    };
  if (name === "init" && has(/\b(?:role_arn|lock_table|arm_\w+)=/)) {
    return {
      message: "This passes a backend setting that later engines have renamed or moved.",
      remedy:
        "Use dynamodb_table for lock_table, drop arm_, and put assume_role = { role_arn = … } in a settings file.",
    };
  }
  if (name !== "output" || !isOld || has(/^--?raw$/)) return undefined;
  if (has(/^--?json$/)) {
    if (operands.length === 0 || !/\.value\b/.test(rest)) return undefined;
    return {
      message: "Since 0.12, output -json NAME prints the value alone, so .value finds nothing.",
      remedy: "Drop .value from the filter.",
    };
  }
  if (!isCaptured && !/^\s*(?:\|(?!\|)|>)/.test(rest)) return undefined;
  return {
    message:
      "Later engines print an output as code: a string gets quotes and a list brackets, so what reads this gets other text.",
    remedy: "Use output -raw NAME for a string (it adds no line end), and output -json for anything else.",
  };
}
