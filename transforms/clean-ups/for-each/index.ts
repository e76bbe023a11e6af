import {
  blocksNamed,
  type Context,
  type Declaration,
  defineTransform,
  descendantsOf,
  type Edit,
  type EntryNode,
  entryNamed,
  isCall,
  isWithin,
  type Node,
  quote,
  replace,
  rewrite,
  unwrap,
} from "../../../src/edit/index.ts";
import { firstIndexMove, insertAfter, MOVED_SINCE, movedBlocks } from "../moving.ts";
import { obstacleTo, placeOf } from "../obstacles.ts";
import { countIndexesIn, isStatic, type Keyed, rewriteCountIndexes, rewriteReferences } from "./keyed-instances.ts";
import { type Doubt, isDoubt, knownList } from "./known-list.ts";

interface Conversion extends Keyed {
  readonly count: EntryNode;
}

const LIST = 'variable "zones" {\n  type    = list(string)\n  default = ["b", "a"]\n}\n\n';

export default defineTransform({
  id: "for-each",
  kind: "opt-in",
  targets: ["terraform", "opentofu"],
  summary: "Turn a count over a list into for_each, with moved blocks.",
  why: "With count, removing an element replaces every instance after it. The moved blocks need literal keys, so the list must be known, and the same in every caller and variable file. Splats keep the list's order.",
  example: {
    before: `${LIST}resource "terraform_data" "zone" {
  count = length(var.zones)
  input = var.zones[count.index]
}

output "ids" {
  value = terraform_data.zone[*].id
}
`,
    after: `${LIST}resource "terraform_data" "zone" {
  for_each = toset(var.zones)
  input    = each.value
}

moved {
  from = terraform_data.zone[0]
  to   = terraform_data.zone["b"]
}

moved {
  from = terraform_data.zone[1]
  to   = terraform_data.zone["a"]
}

output "ids" {
  value = [for key in var.zones : terraform_data.zone[key].id]
}
`,
  },

  visit: {
    module(module, context) {
      const { analysis, change, note } = context;
      const conversions = module.declarations.flatMap((declaration) => {
        const count = declaration.body && analysis.references.countOf({ module, declaration });
        if (!count || !descendantsOf(count.value).some((node) => isCall(node, "length"))) return [];
        const outcome = convert(declaration, count, context);
        if (!("reason" in outcome)) return [outcome];
        note(count, {
          message: `${declaration.address} keeps its count, because ${outcome.reason}.`,
          remedy: "It works as it is. To use for_each, move each state's instances with `state mv`.",
        });
        return [];
      });

      // Blocks over one list name each other's instances by key, so they change together.
      for (const group of Map.groupBy(conversions, ({ list }) => list).values()) {
        const peers = new Set(group.map(({ declaration }) => declaration));
        const { count, list, keys } = group[0] as Conversion;
        const edits = group.flatMap((each) => [...rewriteBlock(each), ...rewriteReferences(each, peers, analysis)]);
        change(count, edits, {
          needsVersion: MOVED_SINCE,
          note: {
            message: `The instances over ${list} are now keyed by ${keys.map(quote).join(", ")}, the list as this repository gives it.`,
            remedy:
              "Apply before you edit the list. If a state was last applied with another list, from -var or a caller elsewhere, its plan shows replacements: move that state's instances with `state mv` first.",
          },
        });
      }
    },
  },
});

function convert(declaration: Declaration, count: EntryNode, context: Context): Conversion | Doubt {
  const references = context.analysis.references.to(declaration);
  const obstacle = obstacleTo("for-each", declaration, references, context);
  if (obstacle) return { reason: obstacle };
  const length = unwrap(count.value);
  const list = isCall(length, "length") && length.args[0] ? unwrap(length.args[0]) : undefined;
  if (list?.kind !== "reference") return { reason: "that is not simply the length of a variable or a local" };
  const keys = knownList(list, context.analysis);
  if (isDoubt(keys)) return keys;
  if (keys.length === 0) return { reason: "its list is empty here, so nothing shows which keys a state has" };
  if (new Set(keys.map((key) => key.normalize())).size < keys.length)
    return { reason: "its list holds a value twice, and for_each would merge the two" };

  const isComputedInstance = ({ parent }: Node): boolean => parent?.kind === "index" && parent.key.kind !== "number";
  const fixed = [
    ...countIndexesIn(declaration).filter((node) => isStatic(node) || isInDestroyProvisioner(node, declaration)),
    ...references.filter((reference) => isStatic(reference) && isComputedInstance(reference)),
  ];
  if (fixed[0]) return { reason: `${placeOf(fixed[0])} needs the index, and may not read the list to find it` };
  return { declaration, count, list: list.file.slice(list), keys };
}

function isInDestroyProvisioner(node: Node, { body }: Declaration): boolean {
  const atDestroy = blocksNamed(body, "provisioner", 1).filter((block) => {
    const when = entryNamed(block.body, "when")?.value;
    return when?.file.slice(when).includes("destroy");
  });
  // Such a provisioner also uses the resource's own connection.
  const blocks = atDestroy.length > 0 ? [...atDestroy, ...blocksNamed(body, "connection")] : [];
  return blocks.some((block) => isWithin(node, block.body));
}

function rewriteBlock(conversion: Conversion): Edit[] {
  const { declaration, count, list, keys } = conversion;
  const { address } = declaration;
  const moves = keys.map((key, index) => [`${address}[${index}]`, `${address}[${quote(key)}]`] as const);
  const unindexed = keys.length === 1 && declaration.kind === "resource" ? [firstIndexMove(address)] : [];
  return [
    replace(count.key, "for_each"),
    rewrite(count.value, `toset(${list})`),
    ...rewriteCountIndexes(conversion),
    ...(declaration.kind === "data" ? [] : [insertAfter(declaration.entry, movedBlocks([...unindexed, ...moves]))]),
  ];
}
