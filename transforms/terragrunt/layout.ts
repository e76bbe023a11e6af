/** Cuts a file for Terragrunt 0.18 into its settings and its variables, each with its comments, and lays them out anew. */
import {
  type Code,
  code,
  type EntryNode,
  type Fragment,
  joinCode,
  type Settings,
  type SourceFile,
  type Span,
  span,
  startsLine,
} from "../../src/edit/index.ts";

export interface Plan {
  /** Settings that have no successor. */
  readonly dropped: readonly EntryNode[];
  /** Blocks that follow the settings. */
  readonly added: readonly Fragment[];
  /** The variables that become inputs. */
  readonly moved: ReadonlySet<EntryNode>;
}

/** Each is a list of paragraphs. */
export interface Layout {
  readonly settings: readonly Fragment[];
  readonly inputs: readonly Fragment[];
  /** Both, in the order that the file had. */
  readonly both: readonly Fragment[];
  /** What stays in the variable file. */
  readonly variables: readonly Fragment[];
}

export function layOut({ file, body }: Settings, { dropped, added, moved }: Plan): Layout {
  const block = body.parent as EntryNode | undefined;
  const inner = block ? span(file, body.start + 1, body.end - 1) : body;
  const edges = [inner.start, ...dropped.flatMap(({ start, end, comma }) => [start, comma?.end ?? end]), inner.end];
  const kept = edges.flatMap((start, index) =>
    index % 2 === 0 ? trimmed(file, start, edges[index + 1] ?? start) : [],
  );
  if (!block) return { settings: [...kept, ...added], inputs: [], both: [...kept, ...added], variables: [] };

  const { entries } = file.body;
  const before = entries.filter(({ start }) => start < block.start);
  const after = entries.slice(before.length);
  const headerStart = before.length > 0 ? endOfLine(before.at(-1) as EntryNode, block.start) : 0;
  const blockEnd = after[0] ? endOfLine(block, after[0].start) : file.text.length;
  const [header] = trimmed(file, headerStart, block.start);
  const [first, ...rest] = [...kept, ...added];
  const settings = [
    ...(header && first ? [code`${header}${gapAfter(header)}${first}`] : [header ?? first ?? []].flat()),
    ...rest,
    ...trimmed(file, block.comma?.end ?? block.end, blockEnd),
  ];

  const sides = [sortOut(before, 0, headerStart, moved), sortOut(after, blockEnd, file.text.length, moved)];
  const banners = sides.flatMap((side) => side.banner);
  const runs = sides.flatMap((side) => side.moved);
  const inputs = runs.length > 0 ? [...banners, code`inputs = {\n${joinRuns(runs)}\n}`] : [];
  const staying = sides.flatMap((side) => side.staying);
  return {
    settings,
    inputs,
    both: after.some((entry) => moved.has(entry)) ? [...settings, ...inputs] : [...inputs, ...settings],
    variables: staying.length > 0 ? [joinRuns(staying)] : [],
  };
}

export function joinParagraphs(paragraphs: readonly Fragment[]): Code {
  return paragraphs.length > 0 ? code`${joinCode(paragraphs, "\n\n")}\n` : code``;
}

interface Side {
  /** Comments that stand apart above the first variable. They go above `inputs`. */
  readonly banner: Span[];
  readonly moved: Span[];
  readonly staying: Span[];
}

/** A variable takes along the comments above it and on its line, and the last one those below it too. */
function sortOut(entries: readonly EntryNode[], start: number, end: number, moved: ReadonlySet<EntryNode>): Side {
  const side: Side = { banner: [], moved: [], staying: [] };
  const [first] = entries;
  if (!first) return side;
  let from = moved.has(first) ? startOfComments(first, start) : start;
  side.banner.push(...trimmed(first.file, start, from));
  for (const [index, entry] of entries.entries()) {
    const next = entries[index + 1];
    if (next && moved.has(next) === moved.has(entry)) continue;
    const to = next ? endOfLine(entry, next.start) : end;
    side[moved.has(entry) ? "moved" : "staying"].push(...trimmed(entry.file, from, to));
    from = to;
  }
  return side;
}

/** The start of the comment lines that stand directly above the entry. */
function startOfComments({ file, start }: EntryNode, limit: number): number {
  let at = start;
  for (const comment of file.commentsIn({ start: limit, end: start }).toReversed()) {
    if (/\n\s*\n/.test(file.text.slice(comment.end, at)) || !startsLine({ file, ...comment })) break;
    at = comment.start;
  }
  return at;
}

/** Past the comments that follow the entry on its line. */
function endOfLine({ file, end, comma }: EntryNode, limit: number): number {
  let at = comma?.end ?? end;
  for (const comment of file.commentsIn({ start: at, end: limit })) {
    if (file.text.slice(at, comment.start).includes("\n")) break;
    at = comment.end;
  }
  return at;
}

function joinRuns(runs: readonly Span[]): Code {
  return joinCode(runs.flatMap((run, index) => (index < runs.length - 1 ? [run, gapAfter(run)] : [run])));
}

/** A line break, or two where a blank line follows. */
function gapAfter({ file, end }: Span): string {
  return /^[ \t\r]*\n[ \t\r]*\n/.test(file.text.slice(end, end + 200)) ? "\n\n" : "\n";
}

/** Without the white space around it, or nothing where that is all. */
function trimmed(file: SourceFile, start: number, end: number): Span[] {
  const text = file.text.slice(start, end);
  const from = end - text.trimStart().length;
  return from === end ? [] : [span(file, from, start + text.trimEnd().length)];
}
