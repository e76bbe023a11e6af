/** Turns a draft into edits of JSON. An object whose own keys change is written anew, with the file's indent. */

import {
  type Code,
  code,
  type Edit,
  escapeMarkers,
  type Fragment,
  isInsideInterpolation,
  joinCode,
  type Node,
  type ObjectNode,
  replace,
} from "../../../src/edit/index.ts";
import type { Block, Body, Item } from "./body.ts";
import type { Value } from "./value.ts";

type Json = { readonly text: Fragment } | Json[] | Map<string, Json>;

export function jsonEditsOf(body: Body): Edit[] {
  const { origin, items, original } = body;
  if (!origin || !body.isChanged) return [];
  if (items === original) return items.flatMap((item) => (item.body ? jsonEditsOf(item.body) : []));
  return [replace(origin, printJson(body, origin))];
}

/** Laid out as `like` is, and to stand at its depth. */
export function printJson(body: Body, like: ObjectNode): Code {
  const { text } = like.file;
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  const indent = indentAt(like.start);
  const unit = indentAt(like.entries[0]?.start ?? like.start).slice(indent.length);
  return layOut(objectOf(body, like), indent, unit);
}

function objectOf({ items }: Body, anchor: Node): Json {
  const grouped = (some: readonly Item[]): [string, Json][] =>
    Array.from(
      Map.groupBy(some, ({ name }) => name),
      ([name, group]) => {
        const values = group.map((item) =>
          item.body ? blockOf(item, anchor) : { text: jsonValue(item.value, anchor) },
        );
        const wasList = group[0]?.body?.origin?.parent?.kind === "list";
        return [name, values.length > 1 || wasList ? values : (values[0] as Json)];
      },
    );
  const repeated = items.filter((item) => item.body && item.repeat);
  const object = new Map(grouped(items.filter((item) => !repeated.includes(item))));
  return repeated.length > 0 ? object.set("dynamic", new Map(grouped(repeated))) : object;
}

function blockOf({ name, body, repeat }: Block, anchor: Node): Json {
  if (!repeat) return objectOf(body, anchor);
  const parts = new Map<string, Json>([["for_each", { text: jsonValue(repeat.forEach, anchor) }]]);
  if (repeat.iterator !== name) parts.set("iterator", { text: JSON.stringify(repeat.iterator) });
  return parts.set("content", objectOf(body, anchor));
}

function jsonValue({ node, constant, items, code: native }: Value, anchor: Node): Fragment {
  if (node?.file.isJson && !isInsideInterpolation(node)) return node;
  if (constant !== undefined) return JSON.stringify(typeof constant === "string" ? escapeMarkers(constant) : constant);
  if (items)
    return code`[${joinCode(
      items.map((item) => jsonValue(item, anchor)),
      ", ",
    )}]`;
  // Only a whole `Code` can be a JSON string, so it goes in as what a node is substituted by.
  const string: Code = { ...code`\${${native}}`, isJsonString: true };
  return { span: anchor, precedence: 0, substitutions: new Map([[anchor, string]]) };
}

/** With no unit of indent, all goes on one line. */
function layOut(json: Json, indent: string, unit: string): Code {
  if ("text" in json) return code`${json.text}`;
  const inner = indent + unit;
  const isList = Array.isArray(json);
  const parts = isList
    ? json.map((each) => layOut(each, inner, unit))
    : Array.from(json, ([key, each]) => code`${JSON.stringify(key)}: ${layOut(each, inner, unit)}`);
  const [opener, closer] = isList ? ["[", "]"] : ["{", "}"];
  if (parts.length === 0) return code`${opener}${closer}`;
  if (!unit) return code`${opener} ${joinCode(parts, ", ")} ${closer}`;
  return code`${opener}\n${inner}${joinCode(parts, `,\n${inner}`)}\n${indent}${closer}`;
}
