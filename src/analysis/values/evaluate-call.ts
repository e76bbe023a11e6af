/** The possible values of a function call. */
import type { CallNode, Expression } from "../../syntax/nodes.ts";
import { anyBool, numeric } from "./evaluate-operation.ts";
import { signatureOf } from "./functions.ts";
import * as values from "./value.ts";
import {
  ANY_STRING,
  combine,
  has,
  listOf,
  mapOf,
  member,
  NOTHING,
  SCALAR,
  SEQUENCE,
  Trait,
  Type,
  UNKNOWN,
  union,
  type Value,
} from "./value.ts";

type Rule = (args: readonly Value[], call: CallNode) => Value;

const NEVER_EMPTY = /^(?:file)?(?:base64)?(?:sha\d+|md5)$|^(?:cidr\w+|jsonencode|uuid|timestamp|bcrypt|dirname)$/;
const ALWAYS_ASCII = /sha\d|md5|^(?:cidr\w+|base64encode|base64gzip|urlencode|bcrypt)$/;
const MODERN_STRINGS = /^(?:tostring|templatefile|abspath|filebase64|yamlencode|trim\w*|formatdate|strrev)$/;

function mapText(compute: (text: string) => string): Rule {
  return ([text = UNKNOWN]) =>
    values.withTraits(
      combine(Type.string, [text], ([one = ""]) => compute(one)),
      text.traits & Trait.empty,
    );
}

function math(compute: (...numbers: number[]) => number): Rule {
  return (args, call) =>
    numeric(call, args, (numbers) => compute(...numbers), call.name.text === "signum" ? "int" : "float");
}

function allMayBeEmpty(args: readonly Value[]): number {
  return args.every((arg) => has(arg, Trait.empty)) ? Trait.empty : 0;
}

function elementsOf(args: readonly Value[]): Value {
  return union(args.map((arg) => (arg.types & Type.unknown ? member(arg) : arg.element)));
}

/** Lists of different types are unified when they meet, and a string then wins. */
function unified(element: Value): Value {
  const scalars = element.types & SCALAR;
  return scalars & (scalars - 1) ? values.withTypes(element, element.types | Type.string) : element;
}

function leavesOf(value: Value): Value {
  return value.types & SEQUENCE
    ? union(
        [values.withTypes(value, value.types & ~SEQUENCE), leavesOf(value.element ?? NOTHING)].filter(
          ({ types }) => types,
        ),
      )
    : value;
}

function withoutEmpty(value: Value): Value {
  const texts = value.texts.filter((text) => text !== "");
  return values.makeValue(value.types, value.traits & ~Trait.empty, texts, value.element, value.fields, value.schema);
}

function isInVariable(node: Expression): boolean {
  return node.kind === "index" ? isInVariable(node.target) : node.kind === "reference" && node.root === "var";
}

const joined: Rule = (args) => listOf(unified(elementsOf(args)), allMayBeEmpty(args));
const subset: Rule = ([list = UNKNOWN]) => listOf(unified(elementsOf([list])));
const strings: Rule = ([list = UNKNOWN]) => listOf(values.withTypes(member(list), Type.string));

const RULES: Readonly<Record<string, Rule>> = {
  lower: mapText((text) => text.toLowerCase()),
  upper: mapText((text) => text.toUpperCase()),
  trimspace: mapText((text) => text.trim()),
  tostring: mapText((text) => text),
  abs: math(Math.abs),
  ceil: math(Math.ceil),
  floor: math(Math.floor),
  max: math(Math.max),
  min: math(Math.min),
  pow: math(Math.pow),
  signum: math(Math.sign),
  log: math((value, base) => Math.log(value) / Math.log(base)),
  tonumber: math((value) => value),
  tobool: anyBool,
  can: anyBool,
  try: (args) => union(args),
  list: (args) => listOf(union(args), args.length === 0 ? Trait.empty : 0),
  concat: joined,
  coalescelist: joined,
  slice: subset,
  distinct: subset,
  matchkeys: subset,
  values: subset,
  tolist: subset,
  sort: strings,
  compact: strings,
  chunklist: (args, call) => listOf(subset(args, call)),
  flatten: ([list = UNKNOWN]) => listOf(leavesOf(list)),
  element: ([list = UNKNOWN]) => member(list),
  split: (args) => {
    const [separator, text = UNKNOWN] = args;
    const pieces =
      separator?.texts.length === 1 ? text.texts.flatMap((one) => one.split(separator.texts[0] as string)) : [];
    const traits = values.isKnownInSight(text) && pieces.length > 0 ? 0 : Trait.computed | Trait.empty;
    return listOf(values.scalar(Type.string, pieces, traits | values.inheritedTraits(args)), 0);
  },
  keys: ([map = UNKNOWN]) => {
    const traits = map.fields && !has(map, Trait.otherKeys | Trait.callersText) ? 0 : Trait.computed;
    return listOf(values.scalar(Type.string, [...(map.fields?.keys() ?? [])], traits));
  },
  lookup: ([map = UNKNOWN, key = UNKNOWN, fallback], { args }) => {
    const found = values.memberAt(map, key);
    // A typed map converts the default to the type of its elements, and an object does not.
    const result = unified(values.withDefault(found, fallback));
    const isVariable = args[0] !== undefined && isInVariable(args[0]);
    return isVariable && has(map, Trait.uniform) && map.element?.types === Type.string
      ? values.withTypes(result, Type.string)
      : result;
  },
  coalesce: (args) => {
    const last = args.findIndex((arg) => !has(arg, Trait.empty));
    const result = union(
      args.map((arg, index) => (last !== -1 && index > last ? values.makeValue(arg.types, 0) : withoutEmpty(arg))),
    );
    const typed = args.some(({ types }) => types === Type.string)
      ? values.withTypes(result, Type.string)
      : unified(result);
    if (last !== -1) return typed;
    return values.withTraits(
      args.every(({ texts }) => texts.includes("")) ? union([typed, values.scalar(Type.string, [""])]) : typed,
      Trait.empty,
    );
  },
  format: (args) =>
    values.withTraits(
      combine(Type.string, args, ([pattern = "", ...rest]) =>
        /%[^sdv]/.test(pattern) ? undefined : pattern.replace(/%./g, () => rest.shift() ?? ""),
      ),
      args[0]?.texts.length && args[0].texts.every((pattern) => pattern.replace(/%[^a-z%]*[a-z]/gi, "") !== "")
        ? 0
        : Trait.empty,
    ),
  map: (args) => {
    const keys = args.filter((_, index) => index % 2 === 0);
    const all = args.filter((_, index) => index % 2 === 1);
    const isKnown = (key: Value): boolean => values.isFullyKnown(key) && key.texts.length === 1;
    const fields = new Map(
      keys.flatMap((key, index) => (isKnown(key) ? [[key.texts[0] as string, all[index] ?? NOTHING] as const] : [])),
    );
    return mapOf(union(all), fields, keys.every(isKnown) ? 0 : Trait.otherKeys);
  },
  merge: (args) =>
    values.withTypes(union(args.map((arg) => (arg.types & Type.unknown ? mapOf(member(arg)) : arg))), Type.map),
  zipmap: ([, list = UNKNOWN]) => mapOf(elementsOf([list])),
  transpose: () => mapOf(listOf(ANY_STRING)),
  formatlist: (args) => listOf(values.withTraits(ANY_STRING, values.inheritedTraits(args))),
};

export function evaluateCall(call: CallNode, args: readonly Value[]): Value {
  const name = call.name.text;
  const inherited = values.inheritedTraits(args);
  if (Object.hasOwn(RULES, name))
    return values.withTraits((RULES[name] as Rule)(args, call), inherited & (Trait.sensitive | Trait.mayHoldFlags));
  const result = signatureOf(name)?.result;
  if (result === "bool") return anyBool(args);
  if (result === "int" || result === "float")
    return values.makeValue(Type.number, Trait.computed | (inherited & Trait.sensitive));
  if (result !== "string" && !MODERN_STRINGS.test(name))
    return values.withTraits(UNKNOWN, name === "nonsensitive" ? 0 : inherited);
  const traits = ALWAYS_ASCII.test(name) ? inherited & Trait.sensitive : inherited;
  if (name === "file") return values.withTraits(ANY_STRING, traits | Trait.wide);
  return values.makeValue(Type.string, Trait.computed | traits | (NEVER_EMPTY.test(name) ? 0 : Trait.empty));
}
