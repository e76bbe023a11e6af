/** Terragrunt 0.18 took a block and a map for the same thing, and passed over what it did not know. Later ones do neither. */
import {
  bodiesOf,
  commentLines,
  type Edit,
  type EntryNode,
  hasLineBreak,
  isIdentifier,
  type ObjectNode,
  quote,
  remove,
  replace,
  respell,
  span,
  spreadOverLines,
} from "../../src/edit/index.ts";

interface BlockType {
  readonly arguments: readonly string[];
  readonly blocks?: Readonly<Record<string, BlockType>>;
  readonly isLabelled?: boolean;
}

const HOOK: BlockType = { arguments: ["commands", "execute", "run_on_error"], isLabelled: true };

/** All that 0.18 read. */
const SETTINGS: BlockType = {
  arguments: ["prevent_destroy", "skip", "iam_role"],
  blocks: {
    include: { arguments: ["path"] },
    remote_state: { arguments: ["backend", "config"] },
    dependencies: { arguments: ["paths"] },
    terraform: {
      arguments: ["source"],
      blocks: {
        extra_arguments: {
          arguments: ["commands", "arguments", "required_var_files", "optional_var_files", "env_vars"],
          isLabelled: true,
        },
        before_hook: HOOK,
        after_hook: HOOK,
      },
    },
  },
};

export interface NewSyntax {
  readonly edits: Edit[];
  /** Entries that 0.18 passed over. They get no edits. */
  readonly ignored: EntryNode[];
  /** Entries that later releases reject, and that have no one rewrite: a repeat, or a block with the wrong labels. */
  readonly unclear: EntryNode[];
}

/** `includeLabel` is absent for releases that take none. */
export function newSyntaxOf(body: ObjectNode, includeLabel: string | undefined): NewSyntax {
  const result: NewSyntax = { edits: [], ignored: [], unclear: [] };
  const { edits, ignored, unclear } = result;

  const convertBlock = (block: ObjectNode, type: BlockType): void => {
    if (block.parent && block.entries.length > 0) edits.push(...spreadOverLines(block));
    const seen = new Set<string>();
    for (const entry of block.entries) {
      const { file, name = "", key, labels, value, comma } = entry;
      const inner = type.blocks && Object.hasOwn(type.blocks, name) ? type.blocks[name] : undefined;
      if (!inner && !type.arguments.includes(name)) {
        ignored.push(entry);
        continue;
      }
      if (comma) edits.push(remove({ file, ...comma }));
      if (key.kind !== "word") edits.push(respell(key, name));
      const isRepeat = seen.has(name) && !inner?.isLabelled;
      seen.add(name);
      const [only, ...others] = bodiesOf(value);
      if (isRepeat || labels.length !== Number(inner?.isLabelled ?? false)) unclear.push(entry);
      if (!inner) convertArgument(entry);
      else if (!only || others.length > 0) unclear.push(entry);
      else {
        const label = name === "include" && includeLabel ? ` ${quote(includeLabel)}` : "";
        edits.push(...join(entry, only.start, `${label} `), ...quotedLabels(entry));
        if (only !== value) edits.push(remove(span(file, only.end, value.end)));
        convertBlock(only, inner);
      }
    }
  };

  const convertArgument = (entry: EntryNode): void => {
    const { file, value } = entry;
    const [only, ...others] = bodiesOf(value);
    const map = others.length === 0 ? only : undefined;
    edits.push(...join(entry, (map ?? value).start, " = "));
    if (!map) return;
    if (map !== value) edits.push(remove(span(file, map.end, value.end)));
    const isCrowded = map.entries.some(({ end, comma }, index) => {
      const next = map.entries[index + 1];
      return next && !comma && !hasLineBreak(file, end, next.start);
    });
    if (isCrowded) edits.push(...spreadOverLines(map));
    for (const member of map.entries) {
      const { key, name = "" } = member;
      if (key.kind === "word" && !isIdentifier(name)) edits.push(respell(key, quote(name)));
      convertArgument(member);
    }
  };

  convertBlock(body, SETTINGS);
  return result;
}

/** Writes what stands between the entry's name and its value. An `=` that is right already keeps its alignment. */
function join({ file, start, key, labels }: EntryNode, valueStart: number, text: string): Edit[] {
  const gap = span(file, labels.at(-1)?.end ?? key.end, valueStart);
  if (file.slice(gap).replace(/[ \t]/g, "") === text.trim()) return [];
  const comments = commentLines(gap);
  return [replace(gap, text), ...(comments ? [replace(span(file, start, start), comments)] : [])];
}

function quotedLabels({ file, labels }: EntryNode): Edit[] {
  return labels.flatMap((label) => (label.isQuoted ? [] : [replace({ file, ...label }, quote(label.text))]));
}
