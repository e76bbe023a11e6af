import {
  type Context,
  childrenOf,
  commentLines,
  type Declaration,
  defineTransform,
  descendantsOf,
  type Edit,
  type EntryNode,
  fingerprint,
  insert,
  isCall,
  literalText,
  memoizeRecursion,
  type Name,
  type ObjectNode,
  removeWithComments,
  replace,
  startsLine,
  unwrap,
  withComments,
} from "../../src/edit/index.ts";
import { obstacleTo } from "./obstacles.ts";

export default defineTransform({
  id: "merge-locals",
  kind: "opt-in",
  summary: "Keep one of a module's identical locals, and point the references of the others at it.",
  why: "Two names for one expression drift apart. A lone number, bool or empty value is equal by chance, and uuid() differs each time, so those stay.",
  example: {
    before: `locals {
  prefix = "app-\${terraform.workspace}"
  name   = "app-\${terraform.workspace}"
}

output "name" {
  value = local.name
}
`,
    after: `locals {
  prefix = "app-\${terraform.workspace}"
}

output "name" {
  value = local.prefix
}
`,
  },

  visit: {
    module(_, context) {
      const keeperOf = findKeepers(context);
      const [first] = keeperOf.keys();
      if (!first) return;
      const renames = [...keeperOf].flatMap(([local, keeper]) =>
        context.analysis.references
          .to(local)
          .map(({ file, steps }) => replace({ file, ...(steps[1] as Name) }, keeper.name)),
      );
      context.change(first.entry, [...renames, ...removals(keeperOf)]);
    },
  },
});

/** Each local that goes, with the earlier one that takes its place. */
function findKeepers(context: Context): Map<Declaration, Declaration> {
  const { module, analysis, note } = context;
  const { references } = analysis;
  const isMergeable = (local: Declaration): boolean =>
    module.definitions(local.address).length === 1 && isDistinctive(local);
  const numbers = new Map<string, number>();
  // Locals that are made from identical locals are identical too.
  const identityOf: (local: Declaration) => number | undefined = memoizeRecursion((local) => {
    const text = fingerprint(local.entry.value, (node) => {
      const named = references.resolve(node);
      const identity =
        named?.declaration.kind === "local" && isMergeable(named.declaration)
          ? identityOf(named.declaration)
          : undefined;
      return identity === undefined
        ? undefined
        : [`#${identity}`, ...(named?.rest.map((step) => step.text) ?? [])].join(".");
    });
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text);
  }, undefined);

  const keeperOf = new Map<Declaration, Declaration>();
  for (const [keeper, ...others] of Map.groupBy(module.ofKind("local").filter(isMergeable), identityOf).values()) {
    if (!keeper) continue;
    for (const local of others) {
      const reason = obstacleTo("merge-locals", local, [keeper.entry, ...references.to(local)], context);
      if (reason === undefined) keeperOf.set(local, keeper);
      else {
        note(local.entry, {
          message: `${local.address} is the same as ${keeper.address}, but stays, because ${reason}.`,
          remedy: "It works as it is.",
        });
      }
    }
  }
  return keeperOf;
}

function isDistinctive({ entry }: Declaration): boolean {
  const value = unwrap(entry.value);
  const isPlain = value.kind !== "reference" && childrenOf(value).length === 0 && !literalText(value);
  return !isPlain && !descendantsOf(value).some((node) => isCall(node, "uuid", "timestamp", "bcrypt"));
}

/** A `locals` block goes with its last local. Comments move to the local that stays. */
function removals(keeperOf: ReadonlyMap<Declaration, Declaration>): Edit[] {
  const blockOf = ({ entry }: Declaration): EntryNode => entry.parent?.parent as EntryNode;
  const removed = [...Map.groupBy(keeperOf, ([local]) => blockOf(local))].flatMap(([block, pairs]) => {
    const isEmptied = pairs.length === (block.value as ObjectNode).entries.length;
    return (isEmptied ? pairs.slice(0, 1) : pairs).map(([local, keeper]) => ({
      entry: isEmptied ? block : local.entry,
      keeper,
    }));
  });
  const comments = [...Map.groupBy(removed, ({ keeper }) => keeper)].flatMap(([keeper, group]) => {
    const anchor = startsLine(keeper.entry) ? keeper.entry : blockOf(keeper);
    const present = commentLines(withComments(anchor));
    const texts = new Set(group.map(({ entry }) => commentLines(withComments(entry))));
    const text = [...texts].filter((each) => each !== present).join("");
    return text === "" ? [] : [insert(anchor.file, anchor.start, text)];
  });
  return [...comments, ...removeWithComments(removed.map(({ entry }) => entry))];
}
