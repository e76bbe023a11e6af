/** Lays out the lines that edits touched as `tofu fmt` does, and aligns the lines around them. The rest stay as they are. */
import { once } from "../memoize.ts";
import type { Range } from "../syntax/nodes.ts";
import type { Tokenized } from "../syntax/parse.ts";
import { partition } from "../syntax/source-file.ts";
import { OPERAND } from "../syntax/tokens.ts";
import { bracketChange, type Item, type Line, splitLines } from "./lines.ts";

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
/** In short pieces, because segmenting takes time by the square of the length. */
const WIDE_RUN = /[\0-\x7f]?[^\0-\x7f]{1,500}/gu;

export function formatEdited(tokenized: Tokenized, edited: readonly Range[]): string {
  const { text } = tokenized.file;
  const all = classify(text, splitLines(tokenized), edited);
  // 0.11 aligned an empty block, such as `backend "s3" {}`, with the arguments beside it.
  for (const [index, cells] of all.entries()) {
    const { items, netBrackets } = cells.line;
    const labels = items[0]?.token?.labels;
    const isEmptyBlock = labels && items.length === labels.length + 3 && netBrackets === 0;
    if (isEmptyBlock && index > 0 && cells.indent !== "") cells.isTouched ||= isBesideEdit(all, index, index + 1);
  }
  const print = (cells: Cells, from: number, to: number): string => printItems(text, cells, from, to);
  const lead = (cells: Cells): string => cells.indent + print(cells, 0, cells.equalsAt);
  const beforeComment = (cells: Cells): string => cells.indent + print(cells, 0, cells.commentAt);

  for (const chain of chainsOf(all, (cells) => cells.equalsAt > 0)) {
    pad(chain, lead, (cells, spaces) => Object.assign(cells, { beforeEquals: spaces }));
  }
  for (const chain of chainsOf(all, (cells) => cells.commentAt > 0)) {
    pad(chain, beforeComment, (cells, spaces) => Object.assign(cells, { beforeComment: spaces }));
  }

  let result = "";
  let position = 0;
  for (const cells of all) {
    if (!cells.isTouched && cells.beforeEquals === undefined && cells.beforeComment === undefined) continue;
    result += text.slice(position, cells.line.start) + cells.indent + print(cells, 0, cells.line.items.length);
    position = cells.line.end;
    if (cells.isTouched) while (text[position] === " " || text[position] === "\t") position++;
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
    while ((edited[next]?.end ?? Number.POSITIVE_INFINITY) < line.start) next++;
    let [isNearEdit, isTouched, isMade] = [false, false, false];
    for (let index = next, range = edited[index]; range && range.start <= line.end + 2; range = edited[++index]) {
      isNearEdit = true;
      isTouched ||= range.start <= line.end && range.end > line.start;
      isMade ||= range.start < line.start && range.end >= first.start;
      isTouched ||= isMade;
    }

    let indent = open.length > 0 ? `${open.at(-1)?.indent}${unit}` : "";
    for (let closed = -netBrackets, top = open.at(-1); closed > 0 && top; top = open.at(-1)) {
      const count = Math.min(closed, top.brackets);
      closed -= count;
      top.brackets -= count;
      if (top.brackets === 0) indent = (open.pop() as { indent: string }).indent;
    }
    if (!isMade) indent = text.slice(line.start, first.start);
    if (netBrackets > 0) open.push({ indent: indent.replace("\uFEFF", ""), brackets: netBrackets });

    const commentAt = items.length > 1 && !items.at(-1)?.token ? items.length - 1 : -1;
    const equals = items.findIndex(({ token, start }) => token?.symbol === "=" && text[start] === "=");
    const isWhole =
      equals > 0 && items.reduce((net, item, index) => (index > equals ? net + bracketChange(item) : net), 0) === 0;
    return {
      line,
      isNearEdit,
      isTouched,
      equalsAt: isWhole ? equals : -1,
      commentAt,
      indent,
      beforeEquals: undefined,
      beforeComment: undefined,
    };
  });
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

function pad(
  chain: readonly Cells[],
  before: (cells: Cells) => string,
  set: (cells: Cells, spaces: string) => unknown,
): void {
  const widths = chain.map((cells) => widthOf(before(cells)));
  const widest = widths.reduce((a, b) => Math.max(a, b));
  for (const [index, cells] of chain.entries()) set(cells, " ".repeat(widest - (widths[index] as number) + 1));
}

function widthOf(text: string): number {
  return text.replace(WIDE_RUN, (run) => " ".repeat([...segmenter().segment(run)].length)).length;
}

function printItems(text: string, cells: Cells, from: number, to: number): string {
  const { items } = cells.line;
  let printed = "";
  for (let index = from; index < to; index++) {
    const item = items[index] as Item;
    const previous = items[index - 1];
    if (previous) {
      const aligned =
        index === cells.equalsAt ? cells.beforeEquals : index === cells.commentAt ? cells.beforeComment : undefined;
      const gap = text.slice(previous.end, item.start);
      printed +=
        aligned ?? (cells.isTouched && gap.trim() === "" ? spaceBetween(text, items[index - 2], previous, item) : gap);
    }
    printed += text.slice(item.start, item.end);
  }
  return printed;
}

function spaceBetween(text: string, earlier: Item | undefined, left: Item, right: Item): string {
  if (!left.token || !right.token) return right.token?.symbol === "," && !right.token.isTemplatePiece ? "" : " ";
  const opensInterpolation = left.token.isTemplatePiece && left.token.symbol !== ")";
  const closesInterpolation = right.token.isTemplatePiece && right.token.symbol !== OPERAND;
  const [before, after] = [left.token.symbol, right.token.symbol];
  if (opensInterpolation) return after === "{" || /\w/.test(text[left.end - 1] as string) ? " " : "";
  if (closesInterpolation) return before === "}" || text[right.start] === " " ? text.slice(left.end, right.start) : "";
  const endsOperand = (item: Item | undefined): boolean =>
    item?.token !== undefined &&
    (item.token.symbol === OPERAND
      ? !item.token.isTemplatePiece
      : bracketChange(item) < 0 || item.token.symbol.includes("*]"));

  if (after === "," || after === "..." || after === "." || after === ".*" || after === "[*]" || before === ".")
    return "";
  if (before === ",") return " ";
  if (after === "(" && (before === OPERAND || before === "if" || before === "in")) return before === "in" ? " " : "";
  if (after === "[" && endsOperand(left)) return "";
  if (before === "!" || (before === "-" && !endsOperand(earlier))) return "";
  if (before === "{" || after === "}") return before === "{" && after === "}" ? "" : " ";
  return before === "(" || before === "[" || after === ")" || after === "]" ? "" : " ";
}
