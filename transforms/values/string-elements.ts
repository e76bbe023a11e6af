import {
  type Analysis,
  type CallNode,
  type Code,
  type Context,
  code,
  convertLeaves,
  couldBeTyped,
  type Declaration,
  declarationAround,
  defineTransform,
  type Expression,
  type Fragment,
  has,
  isCall,
  isOnly,
  leafTypes,
  parameterOf,
  quote,
  rewrite,
  SCALAR,
  stringify,
  Trait,
  Type,
  toText,
  unwrap,
  type Value,
} from "../../src/edit/index.ts";

const meaning = "On 0.11 every number and boolean here was a string.";

/** A string, or a number or boolean, in JSON. */
const JSON_SCALAR: string = String.raw`/"((?:[^"\\]|\\.)*)"|([\w.-]+)/`;

export default defineTransform({
  id: "string-elements",
  kind: "required",
  summary: "Keep numbers as strings where their type shows.",
  why: "0.11's lists and maps held only strings. `jsonencode`, `contains` and `index` can tell, and a number inside an output crashes a 0.11 reader of that state.",
  example: {
    before: 'locals {\n  limits = { cpu = 256 }\n  json   = "${jsonencode(local.limits)}"\n}\n',
    after: 'locals {\n  limits = { cpu = "256" }\n  json   = jsonencode(local.limits)\n}\n',
  },

  visit: {
    typed: stringifyElement,
    reference: stringifyElement,
    index: stringifyElement,

    named: {
      value(entry, context) {
        if (!entry.isLegacy) return;
        const output = declarationAround(entry);
        if (output?.kind === "output" && entry.parent === output.body)
          keepReadable(output, unwrap(entry.value), context);
      },
    },

    call(call, context) {
      const name = call.name.text;
      if (!call.isLegacy || !/^(?:jsonencode|contains|index|matchkeys)$/.test(name)) return;
      for (const [position, argument] of call.args.entries()) {
        if (parameterOf(name, position) !== "list") keepStrings(unwrap(argument), call, context);
      }
    },
  },
});

function stringifyElement(node: Expression, { change, analysis }: Context): void {
  if (analysis.spelling.isStringifiedElement(node)) change(node, stringify(node), { meaning });
}

function asString(leaf: Fragment): Code {
  return code`tostring(${leaf})`;
}

/** For numbers that reach an output's list or map without being written there, such as a splat of ports. */
function keepReadable(output: Declaration, node: Expression, { change, review, analysis }: Context): void {
  if (isOnly(analysis.ownTypes.of(node), SCALAR) || !analysis.flow.isInRoot(output)) return;
  const value = analysis.after.of(node);
  if (value.types & SCALAR || !(leafTypes(value) & Type.number) || !analysis.remoteStates.mayBeRead(output)) return;
  const strings = convertLeaves(node, value, asString);
  if (strings) change(node, rewrite(node, strings), { meaning });
  else {
    review(node, {
      message: `The numbers inside the output ${output.name} were strings on 0.11 ("443"), and now keep their type (443). That crashes any configuration that still reads this state with 0.11.`,
      remedy: "Migrate those readers first, or convert the numbers with tostring().",
    });
  }
}

/** What `contains` or `index` looks for reads as a number or a bool, so a list that is not known may hold such. */
function seeksTypedText(call: CallNode, { before }: Analysis): boolean {
  const [, sought] = call.args;
  return isCall(call, "contains", "index") && sought !== undefined && before.of(sought).texts.some(couldBeTyped);
}

/** Part of it comes through a variable of type `any`, whose callers choose its shape and the types of its leaves. */
function holdsUntypedInput(node: Expression, { after }: Analysis): boolean {
  const isUntyped = (value: Value | undefined): boolean =>
    value !== undefined &&
    (value.element
      ? isUntyped(value.element)
      : has(value, Trait.outside) && has(value, Trait.callersText) && value.types !== Type.string);
  return !isOnly(after.of(node), SCALAR) && isUntyped(after.of(node));
}

/** For values that cannot be respelled where they are written, such as a resource's attributes. */
function keepStrings(node: Expression, call: CallNode, { change, review, note, analysis }: Context): void {
  const value = analysis.after.of(node);
  const leaves = leafTypes(value);
  const isSought =
    call.name.text !== "jsonencode" && call.name.text !== "matchkeys" && node === unwrap(call.args[1] ?? node);
  const strings = convertLeaves(node, value, asString);
  if (isOnly(value, SCALAR) || isSought) change(node, toText(node, analysis), { meaning });
  else if (leaves & Type.unknown && seeksTypedText(call, analysis))
    change(node, rewrite(node, code`[for item in ${node} : tostring(item)]`), { meaning });
  else if (call.name.text === "jsonencode" && leaves !== Type.string && holdsUntypedInput(node, analysis))
    change(call, rewrite(call, code`replace(${call}, ${quote(JSON_SCALAR)}, ${quote('"$1$2"')})`), { meaning });
  else if (!(leaves & (Type.number | Type.bool))) {
    if (!(leaves & Type.unknown) || call.name.text !== "jsonencode") return;
    note(node, {
      message:
        'Part of this value comes from outside the repository. Any number or boolean in it was encoded as a string on 0.11 ("256", "1"), and is now encoded as it is given.',
      remedy: "Give such values as strings to keep the same JSON.",
    });
  } else if (strings) change(node, rewrite(node, strings), { meaning });
  else {
    review(node, {
      message: `The numbers and booleans inside this value were strings on 0.11 ("256"), and now keep their types (256). That changes ${analysis.flow.describeSink(call) ?? "the result"}.`,
      remedy: "Check the plan, and convert them with tostring() if the old text must stay.",
    });
  }
}
