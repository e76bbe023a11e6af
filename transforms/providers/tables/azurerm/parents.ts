/** Many types named their parent by its name and resource group, and now take its id. */

import { type Advice, type Expression, unwrap } from "../../../../src/edit/index.ts";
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
  const own = at.slice(type.length + 1);
  const { id, implied = ["resource_group_name"] } = parent;
  return [
    custom(at, {
      to: id,
      sample: { type: parent.type, attribute: parent.by ?? "name" },
      write: (place) => replaceByParentId(place, parent),
    }),
    ...implied.map((name) =>
      custom(`${type}.${name}`, {
        to: id,
        write(place) {
          const item = place.body.argument(name);
          if (place.body.has(id)) place.body.take(name);
          else if (item && place.body.has(own)) place.review(item, adviceFor(own, place, parent));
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
  if (body.has(parent.id)) body.replace(item);
  else if (value) body.replace(item, { ...item, name: parent.id, value });
  else place.review(item, adviceFor(place.name, place, parent));
}

function adviceFor(name: string, { release, module, declaration }: Place, { id, type }: Parent): Advice {
  return {
    message: `${release} takes ${id} in place of ${name} and what goes with it, and this module does not declare the ${type}.`,
    remedy: `Pass its id in, or read it with a data source, and set ${id} to that.`,
    cause: `${module.folder}\0${declaration.address}\0${id}`,
  };
}

/** Where the value reads the parent, or names the only such parent in the module as that names itself. */
function idOfParent({ node }: Value, { module, body }: Place, { type, by = "name" }: Parent): Value | undefined {
  if (!node) return undefined;
  const text = node.file.slice(unwrap(node));
  const instance = `(?:data\\.)?${type}\\.[\\w-]+(?:\\[[^\\]]*\\]|\\.\\*|\\.\\d+)?`;
  const read = new RegExp(
    `^((?:element\\(|one\\(|join\\("", )?${instance})\\.${by}((?:\\[[^\\]]*\\]|,[^()]*\\)|\\))?)$`,
  );
  const [, before, after] = read.exec(text) ?? [];
  if (before) return expression(`${before}.id${after}`);
  const textOf = (each: Expression | undefined): string | undefined => each?.file.slice(unwrap(each));
  const group = textOf(body.value("resource_group_name")?.node);
  const named = module.ofKind("resource").filter((each) => {
    const [name, own = group] = [by, "resource_group_name"].map((key) => textOf(module.argument(each, key)?.value));
    return each.type === type && name === text && own === (group ?? own);
  });
  const [only, second] = named;
  const isRepeated = only && ["count", "for_each"].some((name) => module.argument(only, name));
  return only && !second && !isRepeated ? expression(`${only.address}.id`) : undefined;
}
