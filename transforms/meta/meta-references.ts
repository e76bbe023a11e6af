import {
  bodiesOf,
  type Context,
  code,
  declarationAt,
  defineTransform,
  type EntryNode,
  type Expression,
  isIdentifier,
  respell,
  rewrite,
  STATIC,
  staticText,
  writeDependency,
} from "../../src/edit/index.ts";

export default defineTransform({
  id: "meta-references",
  kind: "required",
  summary: "Unquote the addresses and keywords in depends_on, provider, providers, when and on_failure.",
  why: "They are references and keywords now, and later engines warn about the quotes.",
  example: {
    before: 'resource "null_resource" "b" {\n  provider   = "null.west"\n  depends_on = ["null_resource.a"]\n}\n',
    after: 'resource "null_resource" "b" {\n  provider   = null.west\n  depends_on = [null_resource.a]\n}\n',
  },

  visit: {
    named: {
      depends_on: unquoteEntry,
      provider: unquoteEntry,
      providers: unquoteEntry,
      when: unquoteEntry,
      on_failure: unquoteEntry,
    },
  },
});

function unquoteEntry(entry: EntryNode, context: Context): void {
  const isOfModernCall = !entry.isLegacy && declarationAt(entry.parent as Expression)?.kind === "module";
  if (context.analysis.slots.of(entry).field !== STATIC && !(isOfModernCall && entry.name === "depends_on")) return;
  if (entry.name === "depends_on") unquoteDependencies(entry, context);
  else if (entry.name !== "providers") unquote(entry.value, context);
  else {
    for (const { key, value } of bodiesOf(entry.value).flatMap(({ entries }) => entries)) {
      unquote(key, context);
      unquote(value, context);
    }
  }
}

function unquoteDependencies({ value }: EntryNode, context: Context): void {
  const { module, analysis } = context;
  if (value.kind === "template") context.change(value, rewrite(value, code`[${value}]`));
  for (const item of value.kind === "list" ? value.items : [value]) {
    const edits = writeDependency(item, module, analysis);
    context.change(item, edits);
    if (edits.length > 0 || item.kind !== "template" || item.file.isJson) continue;
    context.review(item, {
      message: "Later engines want the address of a resource, data source or module here, and this is not one.",
      remedy: "Write the bare address of what has to come first, or remove the item.",
    });
  }
}

function unquote(node: Expression, { change, review }: Context): void {
  if (node.file.isJson || node.kind !== "template") return;
  const text = staticText(node);
  if (text?.split(".").every(isIdentifier)) {
    change(node, respell(node, text));
    return;
  }
  review(node, {
    message: "Later engines want a bare name here, and this cannot be written as one.",
    remedy:
      "Give the provider an alias that starts with a letter, here and in its block, and apply that with 0.11 first.",
    cause: text,
  });
}
