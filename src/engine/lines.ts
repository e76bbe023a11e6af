/** Splits tokenized HCL into the lines that a formatter sees. A heredoc or a long comment stays within one. */
import type { Range } from "../syntax/nodes.ts";
import type { Tokenized } from "../syntax/parse.ts";
import type { Token } from "../syntax/tokens.ts";

export interface Item extends Range {
  /** Absent from a comment. */
  readonly token: Token | undefined;
  /** 1 where it opens a bracket, and -1 where it closes one. */
  readonly brackets: number;
}

export interface Line {
  /** Before the indent. */
  readonly start: number;
  readonly end: number;
  readonly items: readonly Item[];
  /** Brackets opened, less brackets closed. */
  readonly netBrackets: number;
  /** Directly below the line before, with no blank line between. */
  readonly isAdjacent: boolean;
}

function bracketChange({ symbol, isTemplatePiece }: Token): number {
  if (isTemplatePiece) return symbol === ")" ? -1 : symbol === "," ? 0 : 1;
  return symbol === "{" || symbol === "[" || symbol === "("
    ? 1
    : symbol === "}" || symbol === "]" || symbol === ")"
      ? -1
      : 0;
}

export function splitLines({ file, tokens }: Tokenized): Line[] {
  const { text, comments } = file;
  const lines: Line[] = [];
  let line: { start: number; end: number; items: Item[]; netBrackets: number; isAdjacent: boolean } | undefined;
  let nextBreak = -1;
  const add = (item: Item): void => {
    if (!line || item.start > nextBreak) {
      const start = text.lastIndexOf("\n", item.start) + 1;
      line = { start, end: item.end, items: [], netBrackets: 0, isAdjacent: start === nextBreak + 1 };
      lines.push(line);
    }
    line.items.push(item);
    line.end = item.end;
    line.netBrackets += item.brackets;
    if (item.end > nextBreak) nextBreak = text.indexOf("\n", item.end) >>> 0;
  };
  let next = 0;
  const addCommentsBefore = (offset: number): void => {
    for (let comment = comments[next]; comment && comment.start < offset; comment = comments[++next])
      add({ start: comment.start, end: comment.end, token: undefined, brackets: 0 });
  };
  for (const token of tokens) {
    if (token.start === token.end) continue;
    if (next < comments.length) addCommentsBefore(token.start);
    add({ start: token.start, end: token.end, token, brackets: bracketChange(token) });
    if (!token.labels) continue;
    for (const { start, end } of token.labels) {
      addCommentsBefore(start);
      add({ start, end, token, brackets: 0 });
    }
  }
  addCommentsBefore(text.length);
  return lines;
}
