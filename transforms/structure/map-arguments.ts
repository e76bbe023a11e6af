import {
  type Code,
  type Context,
  code,
  declarationAround,
  defineTransform,
  type EntryNode,
  insert,
  isIdentifier,
  joinCode,
  type Label,
  type ObjectNode,
  quote,
  replace,
  span,
  Type,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "map-arguments",
  kind: "required",
  summary: "Give an `=` to each map that is written as a block.",
  why: "0.11 did not tell `tags { }` from `tags = { }`. Later engines do, by the provider's schema.",
  example: {
    before: 'resource "null_resource" "web" {\n  triggers {\n    role = "web"\n  }\n}\n',
    after: 'resource "null_resource" "web" {\n  triggers = {\n    role = "web"\n  }\n}\n',
  },

  visit: {
    entry(entry, context) {
      const { slots } = context.analysis;
      const { form, field, isGuess } = slots.of(entry);
      if (isGuess || (form === "argument" && !field && entry.isLegacy)) askIfGuessed(entry, isGuess ?? false, context);
      if (entry.equalsAt || form === "block") return;
      const { file, key, labels, value } = entry;
      if (labels.length === 0) {
        context.change(key, insert(file, key.end, " ="));
        return;
      }
      // Each label is a further level of keys, and repeats of the name add to the first level.
      const repeats = slots.entriesByName(entry.parent as ObjectNode).get(entry.name) ?? [];
      if (entry !== repeats.at(-1)) return;
      const lines = repeats.filter((each) => each.labels.length > 0).map((each) => nested(each.labels, each));
      context.change(key, replace(span(file, key.end, value.end), code` = {\n${joinCode(lines, "\n")}\n}`));
    },
  },
});

function nested([label, ...rest]: readonly Label[], entry: EntryNode): Code {
  const text = label?.text ?? "";
  const value = rest.length === 0 ? entry.value : code`{\n${nested(rest, entry)}\n}`;
  return code`${isIdentifier(text) && text !== "for" ? text : quote(text)} = ${value}`;
}

/** A provider that has a schema here has simply lost the argument, which `validate` reports better. */
function askIfGuessed(entry: EntryNode, isGuess: boolean, { analysis, review, module }: Context): void {
  const holder = declarationAround(entry);
  if (!holder || !/^(?:resource|data|provider)$/.test(holder.kind) || analysis.slots.schemaOf(holder)) return;
  if (
    !isGuess &&
    !((analysis.before.of(entry.value).element?.types ?? 0) & Type.map && analysis.shapes.of(entry.value) === "list")
  )
    return;
  const provider = (holder.type || holder.name).split("_")[0];
  review(entry.key, {
    message: `No schema says whether ${entry.name} in ${holder.address} is a nested block or an argument, so it is left as it is written, as are others of the ${provider} provider in this module. A later engine rejects the wrong form.`,
    remedy:
      "Run `terraform providers schema -json > schema.json` in any folder that has the provider, and pass `--schema schema.json`.",
    cause: `${module.folder}\0${provider}`,
  });
}
