/** Splits tokenized HCL into the lines that a formatter sees. A heredoc or a long comment stays within one. */
import type { Range } from "../syntax/nodes.ts";
import type { Section } from "../syntax/parse.ts";
import { OPERAND, type Token } from "../syntax/tokens.ts";

/** A token, a label or a comment. */
export type Item = Pick<Token, "symbol" | "start" | "end" | "labels" | "isTemplatePiece">;

export const COMMENT = "#";

export interface Line {
  /** Before the indent. */
  readonly start: number;
  end: number;
  /** Its first and its last among the section's items. */
  readonly firstItem: number;
  lastItem: number;
  /** Its first `=` among those, or -1. */
  equalsItem: number;
  /** Brackets opened, less brackets closed. */
  netBrackets: number;
  /** The same, from the `=` on. */
  netBracketsInValue: number;
  /** Directly below the line before, with no blank line between. */
  readonly isAdjacent: boolean;
}

/** 1 where it opens a bracket, and -1 where it closes one. */
export function bracketChange({ symbol, isTemplatePiece }: Item): number {
  if (isTemplatePiece) return symbol === ")" ? -1 : symbol === "," ? 0 : 1;
  if (symbol === "{" || symbol === "[" || symbol === "(") return 1;
  return symbol === "}" || symbol === "]" || symbol === ")" ? -1 : 0;
}

/** In the order of the text. */
export function itemsOf({ tokens, comments }: Section): Item[] {
  const items: Item[] = [];
  let next = 0;
  const addCommentsBefore = (offset: number): void => {
    while (next < comments.length && (comments[next] as Range).start < offset)
      items.push(asItem(COMMENT, comments[next++] as Range));
  };
  for (const token of tokens) {
    addCommentsBefore(token.start);
    items.push(token);
    if (!token.labels) continue;
    for (const label of token.labels) {
      addCommentsBefore(label.start);
      items.push(asItem(OPERAND, label));
    }
  }
  addCommentsBefore(Number.POSITIVE_INFINITY);
  return items;
}

function asItem(symbol: string, { start, end }: Range): Item {
  return { symbol, start, end, labels: undefined, isTemplatePiece: false };
}

export function splitLines(text: string, items: readonly Item[]): Line[] {
  const lines: Line[] = [];
  let line!: Line;
  let nextBreak = -1;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Item;
    if (item.start > nextBreak) {
      let { start } = item;
      while (start > 0 && text[start - 1] !== "\n") start--;
      line = {
        start,
        end: start,
        firstItem: index,
        lastItem: index,
        equalsItem: -1,
        netBrackets: 0,
        netBracketsInValue: 0,
        isAdjacent: start === nextBreak + 1,
      };
      lines.push(line);
    }
    const brackets = bracketChange(item);
    line.end = item.end;
    line.lastItem = index;
    line.netBrackets += brackets;
    if (line.equalsItem !== -1) line.netBracketsInValue += brackets;
    else if (item.symbol === "=" && text[item.start] === "=") line.equalsItem = index;
    if (item.end <= nextBreak) continue;
    nextBreak = text.indexOf("\n", item.end);
    if (nextBreak === -1) nextBreak = text.length;
  }
  return lines;
}
