/** Writes blocks as an object, or a list of objects, with their comments. */

import {
  type Code,
  code,
  descendantsOf,
  type Expression,
  type Fragment,
  joinCode,
  Precedence,
  type ReferenceNode,
  span,
  withComments,
} from "../../../src/edit/index.ts";
import type { Block, Item, Repeat } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import type { Value } from "../draft/value.ts";

export type Shape = "object" | "list";
type Shapes = Readonly<Record<string, Shape>>;

/** The caller gives the comments of the first block to the argument. */
export function valueOfBlocks(blocks: readonly Block[], shape: Shape, nested: Shapes): Value {
  const [only] = blocks;
  if (shape === "object" && only && blocks.length === 1 && !only.repeat) return primary(objectOf(only, nested));
  const lists: Code[] = [];
  let plain: Code[] = [];
  const endRun = (): void => {
    if (plain.length > 0) lists.push(code`[\n${joinCode(plain, "\n")}\n]`);
    plain = [];
  };
  for (const block of blocks) {
    const commented = (text: Code): Code => (block === only ? text : withCommentsOf(block, text));
    if (block.repeat) {
      endRun();
      lists.push(code`[\n${commented(loopOf(block, block.repeat, nested))}\n]`);
    } else plain.push(commented(code`${objectOf(block, nested)},`));
  }
  endRun();
  const list = primary(lists.length === 1 ? (lists[0] as Code) : code`concat(\n${joinCode(lists, ",\n")},\n)`);
  return shape === "object" ? expression("one(value)", { value: list }) : list;
}

function objectOf({ body }: Block, nested: Shapes, codeOf = (value: Value): Code => value.code): Code {
  const firsts = [...Map.groupBy(body.items, ({ name }) => name).values()].map(([first]) => first as Item);
  const lines = firsts.map((item) => {
    const { name } = item;
    const value = item.body
      ? valueOfBlocks(body.blocks(name), nested[name] ?? "list", nested).code
      : codeOf(item.value);
    return withCommentsOf(item, code`${name} = ${value}`);
  });
  return lines.length > 0 ? code`{\n${joinCode(lines, "\n")}\n}` : code`{}`;
}

/** The content reads `x.key` and `x.value`. Those become the loop's two names, where nothing else has them. */
function loopOf(block: Block, { forEach, iterator }: Repeat, nested: Shapes): Code {
  const isPlain = (value: Value): boolean =>
    value.constant !== undefined ||
    (value.node?.file.isJson === false &&
      descendantsOf(value.node).every((node) =>
        node.kind === "reference"
          ? !/^(?:key|value)$/.test(node.root) &&
            (node.root !== iterator || /^(?:key|value)$/.test(node.steps[1]?.text ?? ""))
          : node.kind !== "for",
      ));
  if (block.body.items.every((item) => !item.body && isPlain(item.value))) {
    const codeOf = ({ node, code: text }: Value): Code =>
      node && !node.file.isJson ? withoutIterator(node, iterator) : text;
    return code`for key, value in ${forEach.code} : ${objectOf(block, nested, codeOf)}`;
  }
  const pairs = expression("[for key, value in all : { key = key, value = value }]", { all: forEach });
  return code`for ${iterator} in ${pairs.code} : ${objectOf(block, nested)}`;
}

function withoutIterator(node: Expression, iterator: string): Code {
  const reads = descendantsOf(node).filter(
    (each): each is ReferenceNode => each.kind === "reference" && each.root === iterator,
  );
  const pieces: Fragment[] = [];
  let position = node.start;
  for (const { start } of reads.sort((a, b) => a.start - b.start)) {
    if (start > position) pieces.push(span(node.file, position, start));
    position = start + iterator.length + 1;
  }
  return joinCode([...pieces, span(node.file, position, node.end)]);
}

function withCommentsOf({ origin }: Item, text: Code): Code {
  if (!origin || origin.file.isJson) return text;
  const { file, start, end } = withComments(origin);
  return code`${file.text.slice(start, origin.start)}${text}${file.text.slice(origin.end, end)}`;
}

function primary(text: Code): Value {
  return { code: text, precedence: Precedence.primary };
}
