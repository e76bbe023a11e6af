/** Lays out the lines that edits touched as `tofu fmt` does, and aligns the lines around them. The rest stay as they are. */
import { last } from "../collections.ts";
import { once } from "../memoize.ts";
import type { Range } from "../syntax/nodes.ts";
import type { Tokenized } from "../syntax/parse.ts";
import { partition } from "../syntax/source-file.ts";
import { OPERAND } from "../syntax/tokens.ts";
import { type Item, type Line, splitLines } from "./lines.ts";

/** A line in the three columns that are aligned: `key`, `= value` and `# comment`. */
interface Cells {
  readonly line: Line;
  /** The line, or the place above or below it, was edited. */
  readonly isNearEdit: boolean;
  isTouched: boolean;
  /** Where its `=` and its trailing comment are among its items, or -1. */
  readonly equalsAt: number;
  readonly commentAt: number;
  indent: string;
  beforeEquals: string | undefined;
  beforeComment: string | undefined;
}

const segmenter: () => Intl.Segmenter = once(() => new Intl.Segmenter());
const WIDE = /[^\0-\x7f]/;
/** In short pieces, because segmenting takes time by the square of the length. */
const WIDE_RUN = /[\0-\x7f]?[^\0-\x7f]{1,500}/gu;

export function formatEdited(tokenized: Tokenized, edited: readonly Range[]): string {
  const { text } = tokenized.file;
  const all = classify(text, splitLines(tokenized), edited);
  // 0.11 aligned an empty block, such as `backend "s3" {}`, with the arguments beside it.
  for (let index = 1; index < all.length; index++) {
    const cells = all[index] as Cells;
    const { items, netBrackets } = cells.line;
    const labels = items[0]?.token?.labels;
    const isEmptyBlock = labels && items.length === labels.length + 3 && netBrackets === 0;
    if (isEmptyBlock && cells.indent !== "") cells.isTouched ||= isBesideEdit(all, index, index + 1);
  }
  for (const chain of chainsOf(all, (cells) => cells.equalsAt > 0)) {
    const gaps = gapsToAlign(chain.map((cells) => widthBefore(text, cells, cells.equalsAt)));
    for (let index = 0; index < chain.length; index++) (chain[index] as Cells).beforeEquals = gaps[index];
  }
  for (const chain of chainsOf(all, (cells) => cells.commentAt > 0)) {
    const gaps = gapsToAlign(chain.map((cells) => widthBefore(text, cells, cells.commentAt)));
    for (let index = 0; index < chain.length; index++) (chain[index] as Cells).beforeComment = gaps[index];
  }
  return respace(text, all);
}

/** Writes only the spaces that differ, which are few. */
function respace(text: string, all: readonly Cells[]): string {
  let result = "";
  let position = 0;
  const put = (start: number, end: number, spaces: string | undefined): void => {
    if (spaces === undefined || (spaces.length === end - start && text.startsWith(spaces, start))) return;
    result += text.slice(position, start) + spaces;
    position = end;
  };
  for (const cells of all) {
    if (!cells.isTouched && cells.beforeEquals === undefined && cells.beforeComment === undefined) continue;
    const { start, end, items } = cells.line;
    put(start, (items[0] as Item).start, cells.indent);
    for (let index = 1; index < items.length; index++)
      put((items[index - 1] as Item).end, (items[index] as Item).start, gapBefore(text, cells, index));
    let trailingEnd = end;
    while (cells.isTouched && (text[trailingEnd] === " " || text[trailingEnd] === "\t")) trailingEnd++;
    put(end, trailingEnd, "");
  }
  return result + text.slice(position);
}

/** Finds the edited lines, and indents those that an edit made. Each keeps to the indent that the file already uses. */
function classify(text: string, lines: readonly Line[], edited: readonly Range[]): Cells[] {
  const open: { indent: string; brackets: number }[] = [];
  const unit = indentUnit(text, lines, edited);
  let next = 0;
  return lines.map((line) => {
    const { items, netBrackets } = line;
    const first = items[0] as Item;
    while (next < edited.length && (edited[next] as Range).end < line.start) next++;
    let isNearEdit = false;
    let isTouched = false;
    let isMade = false;
    for (let index = next, range = edited[index]; range && range.start <= line.end + 2; range = edited[++index]) {
      isNearEdit = true;
      isTouched ||= range.start <= line.end && range.end > line.start;
      isMade ||= range.start < line.start && range.end >= first.start;
      isTouched ||= isMade;
    }

    let indent = open.length > 0 ? `${last(open)?.indent}${unit}` : "";
    for (let closed = -netBrackets, top = last(open); closed > 0 && top; top = last(open)) {
      const count = Math.min(closed, top.brackets);
      closed -= count;
      top.brackets -= count;
      if (top.brackets === 0) indent = (open.pop() as { indent: string }).indent;
    }
    if (!isMade) indent = text.slice(line.start, first.start);
    if (netBrackets > 0) open.push({ indent: indent.replace("\uFEFF", ""), brackets: netBrackets });

    const commentAt = items.length > 1 && !last(items)?.token ? items.length - 1 : -1;
    return {
      line,
      isNearEdit,
      isTouched,
      equalsAt: alignedEquals(text, items),
      commentAt,
      indent,
      beforeEquals: undefined,
      beforeComment: undefined,
    };
  });
}

/** The first `=`, if the value after it ends on its line. */
function alignedEquals(text: string, items: readonly Item[]): number {
  let equals = -1;
  let open = 0;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Item;
    if (equals !== -1) open += item.brackets;
    else if (item.token?.symbol === "=" && text[item.start] === "=") equals = index;
  }
  return equals > 0 && open === 0 ? equals : -1;
}

function indentUnit(text: string, lines: readonly Line[], edited: readonly Range[]): string {
  const isOriginal = ({ start }: Line): boolean =>
    (edited[partition(edited, (range) => range.start < start) - 1]?.end ?? -1) < start;
  let depth = 0;
  const sample = lines.find((line) => {
    const [first] = line.items;
    const isOneLevelIn = depth === 1 && line.netBrackets >= 0;
    depth += line.netBrackets;
    return isOneLevelIn && first?.token && first.start > line.start && isOriginal(line);
  });
  return sample ? text.slice(sample.start, sample.items[0]?.start) : "  ";
}

/** Runs of adjacent lines that have the column, where an edit touched the run or a line that may have left it. */
function chainsOf(all: readonly Cells[], hasColumn: (cells: Cells) => boolean): Cells[][] {
  const chains: Cells[][] = [];
  for (let start = 0, end = 1; start < all.length; start = end++) {
    if (!hasColumn(all[start] as Cells)) continue;
    while (all[end]?.line.isAdjacent && hasColumn(all[end] as Cells)) end++;
    const chain = all.slice(start, end);
    if (isBesideEdit(all, start, end) || chain.some((cells) => cells.isNearEdit || cells.beforeEquals !== undefined))
      chains.push(chain);
  }
  return chains;
}

function isBesideEdit(all: readonly Cells[], start: number, end: number): boolean {
  return Boolean(
    (all[start]?.line.isAdjacent && all[start - 1]?.isTouched) || (all[end]?.line.isAdjacent && all[end]?.isTouched),
  );
}

function gapsToAlign(widths: readonly number[]): string[] {
  const widest = widths.reduce((a, b) => Math.max(a, b));
  return widths.map((width) => " ".repeat(widest - width + 1));
}

/** The width of the line up to that item, without the spaces before it. */
function widthBefore(text: string, cells: Cells, count: number): number {
  const { items } = cells.line;
  let printed = cells.indent;
  for (let index = 0; index < count; index++) {
    const { start, end } = items[index] as Item;
    if (index > 0) printed += gapBefore(text, cells, index) ?? text.slice((items[index - 1] as Item).end, start);
    printed += text.slice(start, end);
  }
  if (!WIDE.test(printed)) return printed.length;
  return printed.replace(WIDE_RUN, (run) => " ".repeat([...segmenter().segment(run)].length)).length;
}

/** Nothing where what stands there stays. */
function gapBefore(text: string, cells: Cells, index: number): string | undefined {
  const aligned =
    index === cells.equalsAt ? cells.beforeEquals : index === cells.commentAt ? cells.beforeComment : undefined;
  if (aligned !== undefined || !cells.isTouched) return aligned;
  const { items } = cells.line;
  const previous = items[index - 1] as Item;
  const item = items[index] as Item;
  const isBlank = previous.end === item.start || text.slice(previous.end, item.start).trim() === "";
  return isBlank ? spaceBetween(text, index > 1 ? items[index - 2] : undefined, previous, item) : undefined;
}

function spaceBetween(text: string, earlier: Item | undefined, left: Item, right: Item): string {
  if (!left.token || !right.token) return right.token?.symbol === "," && !right.token.isTemplatePiece ? "" : " ";
  const opensInterpolation = left.token.isTemplatePiece && left.token.symbol !== ")";
  const closesInterpolation = right.token.isTemplatePiece && right.token.symbol !== OPERAND;
  const before = left.token.symbol;
  const after = right.token.symbol;
  if (opensInterpolation) return after === "{" || /\w/.test(text[left.end - 1] as string) ? " " : "";
  if (closesInterpolation) return before === "}" || text[right.start] === " " ? text.slice(left.end, right.start) : "";

  if (after === "," || after === "..." || after === "." || after === ".*" || after === "[*]" || before === ".")
    return "";
  if (before === ",") return " ";
  if (after === "(" && (before === OPERAND || before === "if" || before === "in")) return before === "in" ? " " : "";
  if (after === "[" && endsOperand(left)) return "";
  if (before === "!" || (before === "-" && !endsOperand(earlier))) return "";
  if (before === "{" || after === "}") return before === "{" && after === "}" ? "" : " ";
  return before === "(" || before === "[" || after === ")" || after === "]" ? "" : " ";
}

function endsOperand(item: Item | undefined): boolean {
  if (!item?.token) return false;
  const { symbol, isTemplatePiece } = item.token;
  return symbol === OPERAND ? !isTemplatePiece : item.brackets < 0 || symbol.includes("*]");
}
