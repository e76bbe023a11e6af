/** Lays a list's items out anew, with the comments and blank lines that stood between them. */

import { type Code, code, type Expression, type Fragment, hasLineBreak, joinCode, span } from "../../src/edit/index.ts";

export interface PlacedItem {
  readonly item: Expression;
  /** Whole lines above it. */
  readonly above: string;
  /** A comment at the end of its line. */
  readonly beside: string;
}

export interface Placement {
  readonly items: readonly PlacedItem[];
  /** Whole lines below the last item. */
  readonly below: string;
  readonly isMultiline: boolean;
}

/** `holder` is the bracketed expression that the items are in, at any depth. */
export function placeItems(holder: Expression, items: readonly Expression[]): Placement {
  const { file } = holder;
  const gaps = [...items, undefined].map((item, index) =>
    span(file, items[index - 1]?.end ?? holder.start, item?.start ?? holder.end),
  );
  const parts = gaps.map((gap, index) => {
    const comments = file.commentsIn(gap);
    const beside = index === 0 ? [] : comments.filter(({ start }) => !hasLineBreak(file, gap.start, start));
    const blank = index > 0 && index < items.length && /\n[ \t\r]*\n/.test(file.slice(gap)) ? "\n" : "";
    const lines = comments.slice(beside.length).map((comment) => `${file.slice(comment)}\n`);
    return { beside: beside.map((comment) => ` ${file.slice(comment)}`).join(""), lines: blank + lines.join("") };
  });
  return {
    items: items.map((item, index) => ({
      item,
      above: parts[index]?.lines ?? "",
      beside: parts[index + 1]?.beside ?? "",
    })),
    below: parts.at(-1)?.lines ?? "",
    isMultiline: gaps.some((gap) => hasLineBreak(file, gap.start, gap.end) || file.commentsIn(gap).length > 0),
  };
}

export function hasComments({ items, below }: Placement): boolean {
  return below !== "" || items.some(({ above, beside }) => `${above}${beside}`.trim() !== "");
}

export interface Row extends Omit<PlacedItem, "item"> {
  readonly item: Fragment;
}

/** Rows between two brackets: on one line, or each on its own with a comma. */
export function bracketed(
  opener: string,
  rows: readonly Row[],
  closer: string,
  isMultiline: boolean,
  below = "",
): Code {
  if (!isMultiline)
    return code`${opener}${joinCode(
      rows.map(({ item }) => item),
      ", ",
    )}${closer}`;
  // A heredoc's closing marker must end its line.
  const isHeredoc = (item: Fragment): boolean =>
    typeof item === "object" && "heredoc" in item && item.heredoc !== undefined;
  const lines = rows.map(({ item, above, beside }) => code`${above}${item}${isHeredoc(item) ? "\n" : ""},${beside}\n`);
  return code`${opener}\n${joinCode(lines)}${below}${closer}`;
}
