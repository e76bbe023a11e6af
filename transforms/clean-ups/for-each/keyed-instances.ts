/** Rewrites what names the instances of a counted block, once they are keyed by the strings of its list. */

import {
  type Analysis,
  type Code,
  callAround,
  code,
  type Declaration,
  declarationAround,
  descendantsOf,
  type Edit,
  type Expression,
  entryAround,
  type Fragment,
  isReferenceTo,
  type Name,
  type Node,
  outermost,
  quote,
  type ReferenceNode,
  rewrite,
  span,
  unwrap,
} from "../../../src/edit/index.ts";

export interface Keyed {
  readonly declaration: Declaration;
  /** The name of the list, as the `count` spells it. */
  readonly list: string;
  readonly keys: readonly string[];
}

/** `list[key]` or `element(list, key)`. */
interface Pick {
  readonly node: Expression;
  readonly key: Expression;
}

/** The engine reads these arguments without evaluating them. */
const STATIC_ARGUMENTS: ReadonlySet<string | undefined> = new Set(["depends_on", "replace_triggered_by"]);

export function isStatic(node: Node): boolean {
  return STATIC_ARGUMENTS.has(entryAround(node)?.name);
}

export function countIndexesIn({ entry }: Declaration): Expression[] {
  return descendantsOf(entry).filter((node): node is ReferenceNode => isReferenceTo(node, "count.index"));
}

/** Within the block itself. An edit that lies inside a replaced one is dropped, so the general one can stand beside it. */
export function rewriteCountIndexes({ declaration, list }: Keyed): Edit[] {
  const picks = descendantsOf(declaration.entry)
    .filter((node): node is ReferenceNode => isReferenceTo(node, list))
    .flatMap((node) => pickFrom(node) ?? [])
    .filter(({ key }) => isReferenceTo(unwrap(key), "count.index"));
  return [
    ...picks.map(({ node }) => rewrite(node, "each.value")),
    ...countIndexesIn(declaration).map((node) => rewrite(node, `index(${list}, each.key)`)),
  ];
}

/** `peers` are the blocks that get the same keys, so that their `count.index` stands for the same instance. */
export function rewriteReferences(keyed: Keyed, peers: ReadonlySet<Declaration>, { references }: Analysis): Edit[] {
  const { declaration, list, keys } = keyed;
  const isOwnIndex = (key: Expression): boolean =>
    isReferenceTo(unwrap(key), "count.index") && peers.has(declarationAround(key) as Declaration);

  return references.to(declaration).flatMap((reference) => {
    const [step] = references.resolve(reference)?.rest ?? [];
    const { node, instance } = instancesAt(reference, step, declaration.address);
    const keyAt = (position: number): string =>
      isStatic(reference) ? quote(keys[position] ?? "") : `${list}[${position}]`;
    if (step && step.text !== "*") return rewrite(node, instance(keyAt(Number(step.text))));

    const pick = pickFrom(node);
    if (pick && isOwnIndex(pick.key)) return rewrite(pick.node, instance("each.key"));
    if (pick?.node.kind === "index")
      return rewrite(
        pick.node,
        instance(pick.key.kind === "number" ? keyAt(pick.key.value) : code`${list}[${pick.key}]`),
      );
    if (isStatic(reference) || (node === reference && !step && callAround(node)?.call.name.text === "length"))
      return [];
    // values() would sort the instances by key, and so change whatever is made from them.
    const name = unusedName(node.file.text.slice(reference.end, node.end));
    return rewrite(node, code`[for ${name} in ${list} : ${instance(name)}]`);
  });
}

/** The expression that the reference starts, up to the end of any splat, and the same for one instance. */
function instancesAt(
  reference: ReferenceNode,
  step: Name | undefined,
  address: string,
): { node: Expression; instance: (key: Fragment) => Code } {
  const { file, parent } = reference;
  const splat = !step && parent?.kind === "attribute" && parent.name === "*" ? parent : undefined;
  const node = splat ? endOfSplat(splat) : reference;
  const tail = span(file, (step ?? splat ?? reference).end, node.end);
  return { node, instance: (key) => code`${address}[${key}]${tail}` };
}

/** `[*]` applies every attribute and index that follows it to each element. */
function endOfSplat(node: Expression): Expression {
  const { parent } = node;
  return (parent?.kind === "attribute" || parent?.kind === "index") && parent.target === node
    ? endOfSplat(parent)
    : node;
}

function pickFrom(list: Expression): Pick | undefined {
  const whole = outermost(list);
  const { parent } = whole;
  if (parent?.kind === "index" && parent.target === whole) return { node: parent, key: parent.key };
  const { call, position } = callAround(list) ?? {};
  const key = call?.args[1];
  return call?.name.text === "element" && position === 0 && key ? { node: call, key } : undefined;
}

function unusedName(text: string, name = "key"): string {
  return new RegExp(`\\b${name}\\b`).test(text) ? unusedName(text, `${name}_`) : name;
}
