/** Arguments that tied one object to another, and have become resources of their own. */

import { declarationAround, hasLineBreak, unwrap } from "../../../src/edit/index.ts";
import { bodyOf } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { itemsOf, mayBe, type Value } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { whenSet } from "./limits.ts";
import { textsInSight } from "./spellings.ts";

/** Expressions of `self`, of the old `value` or an element of it, and of the `name` of the block that held it. */
export interface Link {
  readonly content: Readonly<Record<string, string>>;
  /** What `import` takes. */
  readonly id: string;
}

/** The argument becomes a resource of this type. A list, whose name ends in `_ids`, becomes one for each element. */
export function link(at: string, type: string, { content, id }: Link): Rule {
  return {
    kind: "link",
    at,
    shows: "gone",
    write(place) {
      const { body, top } = place;
      const item = body.argument(place.name);
      if (!item) return;
      const values = place.name.endsWith("_ids") ? itemsOf(item.value) : [item.value];
      const isInDynamic = top.items.some((each) => each.body === body && each.repeat);
      if (item.value.constant === null || hasResource(place, type)) return body.replace(item);
      if (!values || isInDynamic)
        return place.review(item, {
          message: `In ${place.release}, each of ${place.name} is a ${type}, and how many there are here is known only to a plan.`,
          remedy: `Declare those, remove this argument, and run \`import ADDRESS ID\` for each, where ID is ${id.replaceAll("self", place.declaration.address)}.`,
        });
      body.replace(item);
      for (const value of values.filter(({ constant }) => constant !== "")) {
        const names = { self: place.self, value, name: body.value("name") };
        const entries = Object.entries(content).map(([key, text]) => [key, expression(text, names)]);
        place.adopt({
          type,
          body: bodyOf(Object.fromEntries(entries)),
          id: spelledOut(id, { value, name: names.name }),
          when: presence(value, place),
        });
      }
    },
  };
}

/** For a while the provider asked for both the argument and the resource. */
function hasResource({ analysis, module, declaration }: Place, type: string): boolean {
  return analysis.references
    .inModule(module, declaration.address)
    .some((each) => declarationAround(each)?.type === type);
}

/** A test where the repository shows that there may be no link. Elsewhere a count would wait for an id that is not known. */
function presence(value: Value, place: Place): Value | undefined {
  const node = value.node && unwrap(value.node);
  if (mayBe(value, null)) return whenSet(value);
  const isJoined = node?.kind === "call" && node.name.text === "join";
  return isJoined || textsInSight(value, place).includes("") ? expression('value != ""', { value }) : undefined;
}

/** The id with the user's expressions in it. Absent where one depends on the instance, which an import cannot name. */
function spelledOut(id: string, names: Readonly<Record<string, Value | undefined>>): string | undefined {
  let isPlain = true;
  const text = id.replaceAll(/\$\{(value|name)\}/g, (_, name: string) => {
    const { node, constant } = names[name] ?? {};
    if (typeof constant === "string" && /^[\w./-]+$/.test(constant)) return constant;
    const inner = node && unwrap(node);
    const source = inner?.file.slice(inner) ?? "";
    if (!inner || hasLineBreak(inner.file, inner.start, inner.end) || /\b(?:count|each)\./.test(source))
      isPlain = false;
    return `\${${source}}`;
  });
  return isPlain ? text : undefined;
}
