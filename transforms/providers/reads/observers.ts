/** Where a value comes from and where it ends up, through locals, variables and outputs. */

import {
  type Analysis,
  callAround,
  declarationAround,
  type EntryNode,
  type Expression,
  entryAround,
  type Node,
  unwrap,
  valueEntryOf,
} from "../../../src/edit/index.ts";
import type { Read } from "./find-reads.ts";

/** An element is picked by its position. */
export function isIndexed({ traversal, position }: Read): boolean {
  const next = traversal.steps[position + 1];
  if (next) return next.kind === "bracket" || next.index !== undefined;
  const around = callAround(traversal.node);
  return around?.position === 0 && /^(?:element|slice|index)$/.test(around.call.name.text);
}

/** Functions whose result is made of their arguments, or of elements of them, unchanged. */
const CHOOSES =
  /^(?:element|lookup|one|try|coalesce|coalescelist|concat|flatten|compact|distinct|tolist|toset|tostring|join)$/;

/** The operands that the expression may give as they are, or end with. */
export function partsOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "parentheses":
      return [node.inner];
    case "conditional":
      return [node.whenTrue, node.whenFalse];
    case "list":
      return node.items;
    case "index":
      return [node.target];
    case "template": {
      const last = node.parts.at(-1);
      return last?.kind === "interpolation" && last.expression ? [last.expression] : [];
    }
    case "call": {
      const name = node.name.text;
      if (name === "element") return node.args.slice(0, 1);
      return CHOOSES.test(name)
        ? node.args.filter((_, index) => (name === "lookup" ? index !== 1 : name !== "join" || index > 0))
        : [];
    }
    default:
      return [];
  }
}

/** The expressions in sight that the value may be, or end with. */
export function sourcesOf(start: Expression, analysis: Analysis): Expression[] {
  const sources: Expression[] = [];
  const nodes = new Set([start]);
  for (const node of nodes) {
    const earlier = node.kind === "reference" ? valuesBehind(node, analysis) : partsOf(node);
    // A variable is a source too, since a caller out of sight may give it anything.
    if (earlier.length === 0 || (node.kind === "reference" && node.root === "var")) sources.push(node);
    for (const each of earlier) nodes.add(each);
  }
  return sources;
}

function valuesBehind(reference: Expression, { references, flow, workspace }: Analysis): Expression[] {
  const { declaration, module, rest = [] } = references.resolve(reference) ?? {};
  if (!declaration || !module) return [];
  const child = declaration.kind === "module" && workspace.childOf({ caller: module, declaration });
  const output = child && rest.length === 1 && child.find(`output.${rest[0]?.text}`);
  if (output) return [valueEntryOf(output, child)].flatMap((entry) => entry?.value ?? []);
  if (rest.length > 0) return [];
  if (declaration.kind === "variable") return flow.inputsOf(declaration).map(({ value }) => value);
  return declaration.kind === "local" ? [declaration.entry.value] : [];
}

/** Whether each way that the value takes comes to an expression that the test accepts. An output never does. */
export function endsOnlyAt(start: Expression, analysis: Analysis, accepts: (node: Expression) => boolean): boolean {
  const nodes = new Set([start]);
  for (const node of nodes) {
    const { parent } = node;
    if (accepts(node)) continue;
    if (parent && parent.kind !== "entry" && partsOf(parent).includes(node)) {
      nodes.add(parent);
      continue;
    }
    const destination = parent?.kind === "entry" ? analysis.flow.destinationOf(parent) : undefined;
    if (!destination || destination.kind === "output") return false;
    const holders = destination.kind === "variable" ? destination.variables : [destination.declaration];
    const readers = holders.flatMap((each) => analysis.flow.readersOf(each));
    if (readers.length === 0) return false;
    for (const { reference } of readers) nodes.add(reference);
  }
  return true;
}

/** The argument that the expression is the value of, as a rule's `at` spells it. */
export function argumentAt(node: Node): string | undefined {
  const declaration = declarationAround(node);
  if (node.parent?.kind !== "entry" || (declaration?.kind !== "resource" && declaration?.kind !== "data"))
    return undefined;
  const names: string[] = [];
  for (
    let entry: EntryNode | undefined = node.parent;
    entry && entry !== declaration.entry;
    entry = entryAround(entry)
  ) {
    const name = entry.labels[0]?.text ?? entry.name ?? "";
    if (name !== "content" && name !== "dynamic") names.unshift(name);
  }
  return [declaration.kind === "data" ? `data.${declaration.type}` : declaration.type, ...names].join(".");
}

/** The expression is the first argument of one of these functions. */
export function isGivenTo(node: Expression, names: RegExp): boolean {
  const around = callAround(unwrap(node));
  return around?.position === 0 && names.test(around.call.name.text);
}
