import {
  type Analysis,
  binding,
  type Context,
  code,
  defineTransform,
  describeArgument,
  type Edit,
  type Expression,
  entryAround,
  type FlagConversion,
  IN_TABLE,
  isBareLiteral,
  operand,
  type Path,
  Precedence,
  respell,
  rewrite,
  Use,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "boolean-spelling",
  kind: "required",
  summary: "Convert a boolean to 1 or 0 where its spelling shows.",
  why: '0.11 turned an unquoted `true` into "1". Later engines print "true", which changes tags, triggers and user data.',
  example: {
    before: 'locals {\n  debug = true\n}\n\noutput "command" {\n  value = "serve --debug=${local.debug}"\n}\n',
    after: 'locals {\n  debug = true\n}\n\noutput "command" {\n  value = "serve --debug=${local.debug ? 1 : 0}"\n}\n',
  },

  visit: {
    bool(item, { review, analysis }) {
      if (!item.file.isJson || !item.isLegacy || item.parent?.kind !== "list" || !isBareLiteral(item)) return;
      review(item, {
        message: `0.11 skipped a ${item.value} in a JSON list. Later engines keep it, so ${analysis.flow.describeSink(item) ?? "the list"} gets one more element.`,
        remedy: "Remove it to keep the old list.",
        cause: item.parent,
      });
    },

    reference: convertFlag,
    index: convertFlag,

    typed(node, context) {
      const { change, analysis } = context;
      if (!analysis.spelling.isRespelledFlag(node)) return convertFlag(node, context);
      if (node.kind !== "bool")
        return change(node, asDigit(node, "string"), { meaning: 'On 0.11 map() made "1" or "0" of this.' });

      const digit = `"${Number(node.value)}"`;
      const isPrinted = analysis.uses.of(node) & Use.text;
      const place = describePlace(node, [], isPrinted || Use.wordTest, analysis);
      const shows = isPrinted ? "that is how it reaches" : `so it never equalled "${node.value}" in`;
      const note = {
        message: `On 0.11 this ${node.value} was ${digit}, and ${shows} ${place}. It is written ${digit} so that nothing changes.`,
        remedy: `Write ${node.value} again when you are ready for ${place} to change.`,
      };
      change(node, respell(node, digit), { meaning: `On 0.11 this was ${digit}.`, note: place ? note : undefined });
    },
  },
});

function convertFlag(node: Expression, { change, analysis }: Context): void {
  const type = analysis.spelling.flagConversionOf(node);
  if (!type) return;
  const place = describePlace(node, type === "table" ? IN_TABLE : [], Use.text, analysis);
  const note = {
    message: `On 0.11 a boolean here was 1 or 0, and that is how it reaches ${place}. It is converted so that nothing changes.`,
    remedy: `Drop the conversion when you are ready for ${place} to change.`,
  };
  change(node, asDigit(node, type), { meaning: 'On 0.11 this was "1" or "0".', note: place ? note : undefined });
}

function asDigit(node: Expression, type: FlagConversion): Edit {
  if (type === "table") return rewrite(node, code`{ for key, on in ${node} : key => on ? "1" : "0" }`);
  const digits = type === "number" ? "1 : 0" : '"1" : "0"';
  return rewrite(node, binding(Precedence.conditional, code`${operand(node, Precedence.or)} ? ${digits}`));
}

/** The argument in which the value has one of these uses, if it has any. */
function describePlace(node: Expression, path: Path, wanted: number, { uses, slots }: Analysis): string | undefined {
  if (!(uses.beyond(node, path) & wanted)) return undefined;
  let entry = entryAround(uses.placeOf(node, path, wanted));
  while (entry && slots.of(entry).form === "map-entry") entry = entryAround(entry);
  return entry && describeArgument(entry);
}
