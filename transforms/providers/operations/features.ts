/** Switches and blocks that say whether a feature is on. */

import { type Block, Body, bodyOf, type Item } from "../draft/body.ts";
import { expression } from "../draft/expression.ts";
import { mayBe, truthOf, type Value } from "../draft/value.ts";
import type { Place, Rule } from "../rule.ts";
import { pathOf } from "../subject.ts";
import { onlyWhen } from "./arguments.ts";

/** A switch is now a block that is there when it is on. `content` gives the block's arguments as expressions. */
export function switchToBlock(at: string, name: string, content: Readonly<Record<string, string>> = {}): Rule {
  return {
    kind: "switch to block",
    at,
    shows: "gone",
    to: [...pathOf(at).slice(0, -1), name].join("."),
    read: `length(self.${name}) > 0`,
    write({ body, name: old }) {
      const item = body.argument(old);
      if (!item) return;
      if (!isOff(item.value) && !body.has(name)) {
        const values = Object.entries(content).map(([key, text]) => [key, expression(text)]);
        body.add({ name, body: bodyOf(Object.fromEntries(values)), repeat: onlyWhen(isOn(item.value), name) });
      }
      body.replace(item);
    },
  };
}

/** A block had a switch in it, at this path, and now says the same by being there. */
export function onWhenPresent(at: string): Rule {
  const path = pathOf(at);
  return {
    kind: "on when present",
    at,
    shows: "gone",
    read: "true",
    write(place) {
      for (const parent of place.top.bodiesAt(path.slice(0, -2))) {
        const block = parent.items.find((item): item is Block => item.body === place.body);
        const successors = block && withoutSwitch(block, place.name, place);
        if (block && successors && successors[0] !== block) parent.replace(block, ...successors);
      }
    },
  };
}

/** The block without its switch, and repeated only when that was on. Nothing where it was off. */
export function withoutSwitch(block: Block, toggle: string, place: Place): Block[] {
  const item = block.body.argument(toggle);
  if (!item) return [block];
  if (truthOf(item.value) === false) return [];
  if (truthOf(item.value) || item.value.constant === null) {
    block.body.replace(item);
    return [block];
  }
  if (block.repeat) {
    place.review(item, {
      message: `${place.release} no longer takes ${toggle}: a ${block.name} block is on whenever it is there.`,
      remedy: `Remove ${toggle}, and filter the block's for_each by the same condition.`,
    });
    return [block];
  }
  block.body.replace(item);
  return [
    {
      ...block,
      repeat: onlyWhen(
        mayBe(item.value, null) ? expression("coalesce(value, true)", { value: item.value }) : item.value,
        block.name,
      ),
    },
  ];
}

/** A block for a feature that is gone. It is dropped where `whether` comes to false. */
export function removedFeature(at: string, whether: (body: Body) => Value, remedy: string): Rule {
  return {
    kind: "removed feature",
    at,
    shows: "gone",
    write(place) {
      for (const block of place.body.blocks(place.name)) {
        if (isOff(whether(block.body))) removeWithEmptyParents(place, block, pathOf(at));
        else
          place.review(block, {
            message: `${place.release} no longer supports ${place.name}, and here it may be on.`,
            remedy,
            // As the check against the schema names it, which then says nothing of the reads.
            cause: `${place.module.folder}\0${place.declaration.address}\0${at}`,
          });
      }
    },
  };
}

/** Providers refuse many a block that has nothing in it. */
function removeWithEmptyParents({ body, top }: Place, item: Item, path: readonly string[]): void {
  body.replace(item);
  for (let depth = path.length - 1; depth > 0; depth--) {
    for (const parent of top.bodiesAt(path.slice(0, depth - 1))) removeEmpty(parent, path[depth - 1] as string);
  }
}

export function removeEmpty(body: Body, name: string): void {
  for (const block of body.blocks(name)) if (block.body.items.length === 0) body.replace(block);
}

/** An empty block is now refused. It goes, or gets the arguments that it stood for. */
export function notEmpty(at: string, content?: Readonly<Record<string, string>>): Rule {
  return {
    kind: "not empty",
    at,
    shows: "nothing",
    isHarmless: true,
    write({ body, name }) {
      if (!content) return removeEmpty(body, name);
      for (const block of body.blocks(name).filter((each) => each.body.items.length === 0)) {
        for (const [key, text] of Object.entries(content)) block.body.set(key, expression(text));
      }
    },
  };
}

/** A block is now required. `content` gives its arguments as expressions. */
export function nowRequiredBlock(at: string, content: Readonly<Record<string, string>> = {}): Rule {
  return {
    kind: "now required",
    at,
    shows: "required",
    write(place) {
      if (!place.lacks(place.name)) return;
      const values = Object.entries(content).map(([key, text]) => ({ name: key, value: expression(text) }));
      place.body.add({ name: place.name, body: new Body(values) });
    },
  };
}

function isOn(value: Value): Value {
  return mayBe(value, null) ? expression("coalesce(value, false)", { value }) : value;
}

function isOff(value: Value): boolean {
  return value.constant === null || truthOf(value) === false;
}
