/** Finds the commands of one program in shell text. */

import type { Range } from "../../src/edit/index.ts";

export interface Word extends Range {
  readonly text: string;
}

export interface TextChange extends Range {
  readonly text: string;
}

export interface Invocation {
  readonly program: Word;
  readonly words: readonly Word[];
  /** What stands before it on its line. */
  readonly lead: string;
  /** What follows it on its line, such as a pipe. */
  readonly rest: string;
}

/** What can stand before a command: the start of one, then keywords, wrappers and assignments. */
const COMMAND_START =
  /(?:^|[;&|(`{)]|\s--|\s-c\s+["'])\s*[@+-]?(?:(?:if|then|else|elif|do|while|until|!|time|exec|sudo|env|command|nohup|timeout\s+\S+|\w+=(?:"[^"]*"|'[^']*'|[^\s"']*))\s+)*$/;
const WORD = /(?:\$\{\{.*?\}\}|\$\([^)\n]*\)|(?<![^\s=])(?:"[^"\n]*"|'[^'\n]*')|[^\s;&|<>()`"'\\])+/y;
const GAP = /(?:[ \t]|\\\r?\n)+/y;
const FOLDED_GAP = /[ \t]*(?:\r?\n[ \t]*)?/y;
const LOOK_BACK = 400;

/** `program` is a global pattern. In folded text, a line break is a space. */
export function invocationsIn(text: string, program: RegExp, isFolded = false): Invocation[] {
  const matchAt = (pattern: RegExp, offset: number): string => {
    pattern.lastIndex = offset;
    return pattern.exec(text)?.[0] ?? "";
  };
  return [...text.matchAll(program)].flatMap(({ index, 0: name }) => {
    const recent = text.slice(Math.max(0, index - LOOK_BACK), index);
    const lead = isFolded ? recent : recent.replace(/\\\r?\n/g, " ").replace(/^.*\n/s, "");
    if (/(?:^|\s)#/.test(lead) || !COMMAND_START.test(lead)) return [];

    const words: Word[] = [];
    let end = index + name.length;
    for (;;) {
      const start = end + matchAt(isFolded ? FOLDED_GAP : GAP, end).length;
      const word = start > end ? matchAt(WORD, start) : "";
      if (word === "" || word[0] === "#" || (/^\d$/.test(word) && text[start + 1] === ">")) break;
      end = start + word.length;
      words.push({ start, end, text: word });
    }
    return [
      { program: { start: index, end: index + name.length, text: name }, words, lead, rest: matchAt(/.*/y, end) },
    ];
  });
}

/** A list item, a key or a keyword before a command, in the files that are not plain shell. */
const LEAD_IN = /^[ \t]*(?:RUN |sh +["']+|(?:- +)?(?:run|command|script): +["']?|- +["']?)/gm;

/** Any script, Dockerfile or YAML file as shell text, with every offset kept. */
export function asShell(text: string): string {
  return text.replace(LEAD_IN, (lead) => " ".repeat(lead.length));
}

export function unquoted({ text }: Word): string {
  return text.replace(/["']/g, "");
}
