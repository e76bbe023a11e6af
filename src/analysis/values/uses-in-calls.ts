/** How each function observes an argument, or hands it on to its result. */
import type { CallNode, Expression } from "../../syntax/nodes.ts";
import { positionAmong } from "../../syntax/tree.ts";
import { constantText, isEmptinessTest } from "../legacy/legacy-types.ts";
import { type Parameter, parameterOf } from "./functions.ts";
import type { Shapes } from "./shapes.ts";
import { ANY_KEY, converted, extracted, type Follow, ITEM, mixed, type Path, Use } from "./use.ts";

export interface Argument {
  readonly node: Expression;
  readonly call: CallNode;
  /** To the part of the argument that is followed. Empty for the argument itself. */
  readonly path: Path;
  readonly follow: Follow;
  readonly shapes: Shapes;
}

type Rule = (argument: Argument, position: number) => number;

const IN_ORDER: number = Use.asList | Use.order;
const BY_POSITION: number = IN_ORDER | Use.needsList;

/** The result holds what is followed at `inner`. `whole` is the use of the argument itself. */
function handedOn({ call, path, follow }: Argument, inner: Path, whole: number): number {
  return path.length === 0 ? whole : mixed(follow(call, inner));
}

/** Those of the result's uses that show through to a whole list argument. */
function throughResult({ call, path, follow }: Argument, uses: number = Use.order): number {
  return path.length === 0 ? follow(call) & uses : 0;
}

const unordered: Rule = (argument) => (argument.path.length === 0 ? Use.asList | throughResult(argument) : Use.text);

/** For a function's collections, and for the arguments that its signature leaves open. */
const BY_FUNCTION: Readonly<Record<string, Rule>> = {
  sort: ({ path }) => (path.length === 0 ? Use.asList : Use.text),
  compact: unordered,
  distinct: (argument) =>
    unordered(argument, 0) | (argument.path.length > 0 ? argument.follow(argument.call, argument.path) : 0),
  contains: ({ path }) => (path.length === 0 ? Use.asList : Use.text | Use.typed),
  slice: (argument) => handedOn(argument, argument.path, BY_POSITION | Use.size),
  element: ({ follow, call, path }) => extracted(follow, call, path, undefined, BY_POSITION),
  lookup: ({ follow, call, path }, position) =>
    position === 0
      ? extracted(follow, call, path, call.args[1] && constantText(call.args[1]), Use.asMap)
      : mixed(follow(call, path)),
  list: ({ follow, call, path }) => mixed(follow(call, [ITEM, ...path])),
  map: ({ follow, call, path }, position) =>
    position % 2 === 0
      ? Use.text
      : mixed(follow(call, [constantText(call.args[position - 1] as Expression) ?? ANY_KEY, ...path])),
  length: ({ node, call, path, shapes }) =>
    path.length === 0 && (shapes.knownShapeOf(node) ?? "string") === "string"
      ? Use.text | Use.otherTest | (isEmptinessTest(call) ? 0 : Use.measured)
      : 0,
  jsonencode: () => Use.text | Use.typed | Use.order | Use.encoded,
  keys: ({ path }) => (path.length === 0 ? Use.asMap : 0),
  values: (argument) => handedOn(argument, [ITEM, ...argument.path.slice(1)], Use.asMap),
  zipmap: (argument, position) => {
    if (position > 0) return handedOn(argument, [ANY_KEY, ...argument.path.slice(1)], BY_POSITION | Use.size);
    return argument.path.length === 0 ? IN_ORDER | Use.size : Use.text;
  },
  chunklist: (argument) => handedOn(argument, [ITEM, ...argument.path], IN_ORDER),
  flatten: (argument) => {
    const { path } = argument;
    const depth = path.findIndex((step) => step !== ITEM);
    const uses = handedOn(
      argument,
      [ITEM, ...(depth === -1 ? [] : path.slice(depth))],
      Use.asList | throughResult(argument),
    );
    // Whatever is flattened may be a list, however it is used afterwards.
    return path.length === 1 ? uses | Use.unknown : uses;
  },
  transpose: ({ path }) => [Use.asMap, Use.asList][path.length] ?? Use.text,
  format: () => Use.text,
  formatlist: (argument) => Use.text | throughResult(argument),
  tostring: () => Use.text,
  try: ({ follow, call, path }) => mixed(follow(call, path)),
  templatefile: () => Use.unknown | Use.text,
};

const BY_PARAMETER: Partial<Record<Parameter, Rule>> = {
  texts: ({ path }) => (path.length === 0 ? IN_ORDER : Use.text),
  members: ({ path }) => (path.length === 0 ? BY_POSITION : Use.text | Use.typed),
  list: (argument) =>
    handedOn(argument, argument.path, Use.asList | Use.needsList | throughResult(argument, Use.order | Use.size)),
  map: (argument) => handedOn(argument, argument.path, Use.asMap),
};

/** A string given to one of these may be any word, and not only "true" or "false". */
const TESTS_WORDS = /^(?:contains|index|lower|upper|coalesce)$/;

const KEEPS_TEXT = /^(?:lower|upper|trimspace|chomp|coalesce)$/;

export function usesInCall(argument: Argument): number {
  const { node, call } = argument;
  const name = call.name.text;
  const position = positionAmong(call.args, node);
  const parameter = parameterOf(name, position);
  if (name === "substr" && position === 0) return Use.text | Use.measured;
  if (parameter === "string") {
    const isRead = KEEPS_TEXT.test(name) && argument.follow(call) & (Use.number | Use.condition | Use.readAsText);
    return Use.text | (TESTS_WORDS.test(name) ? Use.otherTest : 0) | (isRead ? Use.readAsText : 0);
  }
  if (parameter === "int" || parameter === "float" || parameter === "bool") return converted(node);
  const rule = Object.hasOwn(BY_FUNCTION, name) ? BY_FUNCTION[name] : parameter && BY_PARAMETER[parameter];
  return rule ? rule(argument, position) : Use.unknown;
}
