import {
  type CallNode,
  type Code,
  code,
  declarationAround,
  defineTransform,
  type Expression,
  entryAround,
  isBareKey,
  joinCode,
  literalText,
  onOneLine,
  rewrite,
  STATIC,
  span,
  unwrap,
} from "../../src/edit/index.ts";
import { placeItems } from "./items.ts";

export default defineTransform({
  id: "collection-calls",
  kind: "required",
  summary: "Write `list(…)` and `map(…)` as `[…]` and `{ … }`.",
  why: "Terraform 0.15 removed both functions, and OpenTofu never had them.",
  example: {
    before: 'locals {\n  tags = "${map("Name", "web", "Zones", list("a", "b"))}"\n}\n',
    after: 'locals {\n  tags = { Name = "web", Zones = ["a", "b"] }\n}\n',
  },

  visit: {
    call(call, { change, review, analysis }) {
      const { file, name, args } = call;
      if (name.text !== "list" && name.text !== "map") return;
      const entry = entryAround(call);
      const slot = entry && analysis.slots.of(entry);
      const isType =
        declarationAround(call)?.kind === "variable" && (slot?.field === STATIC || slot?.form === "map-entry");
      if (isType) return;

      if (call.isExpanded || (name.text === "map" && args.length % 2 === 1)) {
        review(call, {
          message: `Later engines have no ${name.text}(), and this call's arguments cannot be written as a literal.`,
          remedy: "Rewrite it by hand.",
        });
      } else if (name.text === "list") {
        const opening = file.text.indexOf("(", name.end) + 1;
        change(call, rewrite(call, args.length === 0 ? "[]" : code`[${span(file, opening, call.end - 1)}]`));
      } else change(call, rewrite(call, args.length === 0 ? "{}" : objectLiteral(call)));
    },
  },
});

function objectLiteral(call: CallNode): Code {
  const { items, below, isMultiline } = placeItems(call, call.args);
  const pairs = items.flatMap((key, index) => {
    const value = items[index + 1];
    if (index % 2 === 1 || !value) return [];
    const above = key.above + (key.beside && `${key.beside.trim()}\n`) + value.above.trimStart();
    return [code`${above}${keyOf(key.item)} = ${onOneLine(value.item)}${value.beside}`];
  });
  return isMultiline ? code`{\n${joinCode(pairs, "\n")}\n${below}}` : code`{ ${joinCode(pairs, ", ")} }`;
}

/** Without parentheses, a name would be the key itself. */
function keyOf(key: Expression): Code {
  const name = literalText(key);
  if (name !== undefined && isBareKey(name)) return code`${name}`;
  return unwrap(key).kind === "template" ? code`${key}` : code`(${key})`;
}
