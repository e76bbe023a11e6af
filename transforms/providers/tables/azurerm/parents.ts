/** Many types named their parent by its name and resource group, and now take its id. */

import { unwrap } from "../../../../src/syntax/tree.ts";
import { custom, expression, type Place, type Rule, type Value } from "../../operations/index.ts";

export interface Parent {
  readonly type: string;
  /** The new argument. */
  readonly id: string;
  /** The other arguments that the id takes the place of. */
  readonly implied?: readonly string[];
  /** The parent's attribute that the old argument held. */
  readonly by?: string;
}

export function parentById(at: string, parent: Parent): Rule[] {
  const type = at.slice(0, at.lastIndexOf("."));
  const { id, implied = ["resource_group_name"] } = parent;
  return [
    custom(at, { to: id, write: (place) => replaceByParentId(place, parent) }),
    ...implied.map((name) =>
      custom(`${type}.${name}`, {
        to: id,
        write({ body }) {
          if (body.has(id)) body.take(name);
        },
      }),
    ),
  ];
}

function replaceByParentId(place: Place, parent: Parent): void {
  const { body } = place;
  const item = body.argument(place.name);
  if (!item) return;
  const value = idOfParent(item.value, place, parent);
  const others = (parent.implied ?? ["resource_group_name"]).filter((name) => body.has(name));
  if (body.has(parent.id)) body.replace(item);
  else if (value) body.replace(item, { ...item, name: parent.id, value });
  else
    place.review(item, {
      message: `${place.release} takes ${parent.id} in place of ${[place.name, ...others].join(" and ")}, and this module does not declare the ${parent.type}.`,
      remedy: `Pass its id in, or read it with a data source, and set ${parent.id} to that.`,
    });
}

/** Where the value reads the parent, or is the same expression as the name of the module's only such parent. */
function idOfParent({ node }: Value, { module }: Place, { type, by = "name" }: Parent): Value | undefined {
  if (!node) return undefined;
  const text = node.file.slice(unwrap(node));
  const instance = `(?:data\\.)?${type}\\.[\\w-]+(?:\\[[^\\]]*\\]|\\.\\*|\\.\\d+)?`;
  const read = new RegExp(
    `^((?:element\\(|one\\(|join\\("", )?${instance})\\.${by}((?:\\[[^\\]]*\\]|,[^()]*\\)|\\))?)$`,
  );
  const [, before, after] = read.exec(text) ?? [];
  if (before) return expression(`${before}.id${after}`);
  const named = [...module.declarations.values()].filter((each) => {
    const name = each.kind === "resource" && each.type === type && module.argument(each, by)?.value;
    return name && name.file.slice(unwrap(name)) === text;
  });
  const [only, second] = named;
  const isRepeated = only && ["count", "for_each"].some((name) => module.argument(only, name));
  return only && !second && !isRepeated ? expression(`${only.address}.id`) : undefined;
}
