/** Lays out the lines that edits touched as `tofu fmt` does, and aligns the lines around them. The rest stay as they are. */
import { isAscii } from "../support/letters.ts";
import { once } from "../support/memoize.ts";
import type { Dialect } from "../support/migration.ts";
import type { Range } from "../syntax/nodes.ts";
import { tokenize } from "../syntax/parse.ts";
import { type FileRole, partition, type SourceFile } from "../syntax/source-file.ts";
import { childrenOf } from "../syntax/tree.ts";
import { COMMENT, type Item, itemsOf, type Line, splitLines } from "./lines.ts";
import { spaceBetween } from "./spacing.ts";

/** A line in the three columns that are aligned: `key`, `= value` and `# comment`. */
interface Cells {
  readonly line: Line;
  /** The line, or the place above or below it, was edited. */
  readonly isNearEdit: boolean;
  isTouched: boolean;
  /** Where its `=` and its trailing comment are among the items, or -1. The `=` counts if its value ends on its line. */
  readonly equalsAt: number;
  readonly commentAt: number;
  readonly indent: string;
  beforeEquals: string | undefined;
  beforeComment: string | undefined;
}

interface Page {
  readonly text: string;
  readonly items: readonly Item[];
  /** Some of its characters may take other than one column. */
  readonly isWide: boolean;
}

const segmenter: () => Intl.Segmenter = once(() => new Intl.Segmenter());
/** In short pieces, because segmenting takes time by the square of the length. */
const WIDE_RUN = /[\0-\x7f]?[^\0-\x7f]{1,500}/gu;

/** A file's text after its edits. */
export interface Draft {
  readonly text: string;
  /** In order. */
  readonly edited: readonly Range[];
  /** What the file indents one level with. */
  readonly indentUnit: string;
}

/** Also gives the file as it was scanned, with what that showed of its dialect. Throws a `ParseError`. */
export function formatEdited(draft: Draft, role: FileRole, reading: Dialect): { text: string; read: SourceFile } {
  const { text, edited } = draft;
  const isWide = !isAscii(text);
  let result = "";
  let position = 0;
  // It writes only the spaces that differ, which are few.
  const put: Put = (start, end, spaces) => {
    if (spaces === undefined || (spaces.length === end - start && text.startsWith(spaces, start))) return;
    result += text.slice(position, start) + spaces;
    position = end;
  };
  let sectionStart = 0;
  const read = tokenize(role, reading, text, (section) => {
    const nextEdit = edited[partition(edited, ({ end }) => end < sectionStart)];
    sectionStart = section.end;
    if (!nextEdit || nextEdit.start > section.end) return;
    const page = { text, items: itemsOf(section), isWide };
    respace(page, layOut(page, draft, section.comments.length > 0), put);
  });
  return { text: result + text.slice(position), read };
}

/** Replaces a run of spaces, unless the new ones are absent. */
type Put = (start: number, end: number, spaces: string | undefined) => void;

function layOut(page: Page, draft: Draft, hasComments: boolean): Cells[] {
  const all = classify(page, splitLines(page.text, page.items), draft);
  // 0.11 aligned an empty block, such as `backend "s3" {}`, with the arguments beside it.
  for (let index = 1; index < all.length; index++) {
    const cells = all[index] as Cells;
    const { firstItem, lastItem, netBrackets } = cells.line;
    const labels = netBrackets === 0 && cells.indent !== "" && page.items[firstItem]?.labels;
    if (labels && lastItem - firstItem === labels.length + 2) cells.isTouched ||= isBesideEdit(all, index, index + 1);
  }
  align(page, all, "equalsAt", "beforeEquals");
  if (hasComments) align(page, all, "commentAt", "beforeComment");
  return all;
}

function respace(page: Page, all: readonly Cells[], put: Put): void {
  const { text, items } = page;
  for (const cells of all) {
    if (!cells.isTouched && cells.beforeEquals === undefined && cells.beforeComment === undefined) continue;
    const { start, end, firstItem, lastItem } = cells.line;
    put(start, (items[firstItem] as Item).start, cells.indent);
    for (let index = firstItem + 1; index <= lastItem; index++)
      put((items[index - 1] as Item).end, (items[index] as Item).start, gapBefore(page, cells, index));
    let trailingEnd = end;
    while (cells.isTouched && (text[trailingEnd] === " " || text[trailingEnd] === "\t")) trailingEnd++;
    if (trailingEnd > end) put(end, trailingEnd, "");
  }
}

/** Finds the edited lines, and indents those that an edit made. Each keeps to the indent that the file already uses. */
function classify(page: Page, lines: readonly Line[], { edited, indentUnit }: Draft): Cells[] {
  const { text, items } = page;
  const open: { indent: string; brackets: number }[] = [];
  let next = partition(edited, ({ end }) => end < (lines[0]?.start ?? 0));
  return lines.map((line) => {
    const { firstItem, lastItem, equalsItem, netBrackets } = line;
    const first = items[firstItem] as Item;
    while (next < edited.length && (edited[next] as Range).end < line.start) next++;
    let isNearEdit = false;
    let isTouched = false;
    let isMade = false;
    for (let index = next; index < edited.length; index++) {
      const range = edited[index] as Range;
      if (range.start > line.end + 2) break;
      isNearEdit = true;
      isMade ||= range.start < line.start && range.end >= first.start;
      isTouched ||= isMade || (range.start <= line.end && range.end > line.start);
    }

    let indent = isMade
      ? open.length > 0
        ? `${open.at(-1)?.indent}${indentUnit}`
        : ""
      : text.slice(line.start, first.start);
    for (let closed = -netBrackets; closed > 0 && open.length > 0;) {
      const top = open.at(-1) as (typeof open)[0];
      const count = Math.min(closed, top.brackets);
      closed -= count;
      top.brackets -= count;
      if (top.brackets > 0) break;
      open.pop();
      if (isMade) indent = top.indent;
    }
    if (netBrackets > 0)
      open.push({ indent: line.start === 0 ? indent.replace("\uFEFF", "") : indent, brackets: netBrackets });

    return {
      line,
      isNearEdit,
      isTouched,
      equalsAt: equalsItem > firstItem && line.netBracketsInValue === 0 ? equalsItem : -1,
      commentAt: lastItem > firstItem && items[lastItem]?.symbol === COMMENT ? lastItem : -1,
      indent,
      beforeEquals: undefined,
      beforeComment: undefined,
    };
  });
}

/** The indent of the first line that starts with a part of a top-level entry. */
export function indentUnitOf({ original, body }: SourceFile): string {
  for (const { value } of body.entries) {
    for (const { start } of childrenOf(value)) {
      const indent = original.slice(original.lastIndexOf("\n", start) + 1, start);
      if (/^[ \t]+$/.test(indent)) return indent;
    }
  }
  return "  ";
}

/** Each run of adjacent lines that have the column, where an edit touched the run or a line that may have left it. */
function align(
  page: Page,
  all: readonly Cells[],
  column: "equalsAt" | "commentAt",
  gap: "beforeEquals" | "beforeComment",
): void {
  for (let start = 0, end = 0; start < all.length; start = Math.max(end, start + 1)) {
    let isEdited = false;
    for (end = start; end < all.length; end++) {
      const cells = all[end] as Cells;
      if (cells[column] === -1 || (end > start && !cells.line.isAdjacent)) break;
      isEdited ||= cells.isNearEdit || cells.beforeEquals !== undefined;
    }
    if (end === start || !(isEdited || isBesideEdit(all, start, end))) continue;
    const run = all.slice(start, end);
    const widths = run.map((cells) => widthBefore(page, cells, cells[column]));
    const widest = widths.reduce((a, b) => Math.max(a, b));
    for (let index = 0; index < run.length; index++)
      (run[index] as Cells)[gap] = " ".repeat(widest - (widths[index] as number) + 1);
  }
}

function isBesideEdit(all: readonly Cells[], start: number, end: number): boolean {
  return Boolean(
    (all[start]?.line.isAdjacent && all[start - 1]?.isTouched) || (all[end]?.line.isAdjacent && all[end]?.isTouched),
  );
}

/** The width of the line up to that item, without the spaces before it. */
function widthBefore(page: Page, cells: Cells, item: number): number {
  const { text, items } = page;
  const { firstItem } = cells.line;
  let printed = cells.indent;
  for (let index = firstItem; index < item; index++) {
    const { start, end } = items[index] as Item;
    if (index > firstItem)
      printed += gapBefore(page, cells, index) ?? text.slice((items[index - 1] as Item).end, start);
    printed += text.slice(start, end);
  }
  if (!page.isWide) return printed.length;
  return printed.replace(WIDE_RUN, (run) => " ".repeat([...segmenter().segment(run)].length)).length;
}

/** Nothing where what stands there stays. */
function gapBefore({ text, items }: Page, cells: Cells, index: number): string | undefined {
  const aligned =
    index === cells.equalsAt ? cells.beforeEquals : index === cells.commentAt ? cells.beforeComment : undefined;
  if (aligned !== undefined || !cells.isTouched) return aligned;
  const previous = items[index - 1] as Item;
  const item = items[index] as Item;
  const gap = text.slice(previous.end, item.start);
  if (gap !== "" && gap !== " " && gap.trim() !== "") return undefined;
  return spaceBetween(text, index > cells.line.firstItem + 1 ? items[index - 2] : undefined, previous, item);
}
