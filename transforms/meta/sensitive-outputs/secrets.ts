/** Which expressions later engines take for sensitive. */
import {
  type Analysis,
  bodiesOf,
  callAround,
  childrenOf,
  type EntryNode,
  type Expression,
  entriesNamed,
  has,
  hasSecretField,
  isCall,
  isConvertedTemplate,
  isInstanceStep,
  literalText,
  type Node,
  type ReferenceNode,
  type Resolution,
  Trait,
  unwrap,
  type Value,
  valueEntryOf,
} from "../../../src/edit/index.ts";

/** An attribute that a block sets is as sensitive as what it is set to, so this follows values through resources. */
export function isSecret(start: Expression, analysis: Analysis): boolean {
  if (holdsSecret(analysis.after.of(start))) return true;
  const queue = new Set<Node>([start]);
  for (const node of queue) {
    // The size of a collection gives none of its elements away.
    if (isCall(node, "length", "keys", "nonsensitive")) continue;
    if (node.kind !== "reference") {
      for (const child of childrenOf(node)) queue.add(child);
      continue;
    }
    for (const named of analysis.references.resolveAll(node)) {
      const values = narrowed(entriesBehind(named, analysis), keysRead(node, named));
      if (named.declaration.type && values.some((value) => holdsSecret(analysis.after.of(value)))) return true;
      for (const value of values) queue.add(value);
    }
  }
  return false;
}

function holdsSecret(value: Value): boolean {
  return (
    has(value, Trait.sensitive) ||
    hasSecretField(value.schema) ||
    (value.element !== undefined && holdsSecret(value.element))
  );
}

/** The entries that give the name its value. For a resource, those of the attribute that is read. */
function entriesBehind({ module, declaration, rest }: Resolution, analysis: Analysis): readonly EntryNode[] {
  const { flow, workspace } = analysis;
  if (declaration.kind === "variable") return flow.inputsOf(declaration);
  if (declaration.kind === "local") return [valueEntryOf(declaration, module) ?? declaration.entry];
  if (declaration.kind === "module") {
    const child = workspace.childOf({ caller: module, declaration });
    const output = child?.find(`output.${rest[0]?.text}`);
    const entry = child && output && valueEntryOf(output, child);
    return entry ? [entry] : [];
  }
  if (isConvertedTemplate(declaration, analysis)) return declaration.body?.entries ?? [];
  const name = rest.find((step) => !isInstanceStep(step))?.text ?? "";
  if (name === "count" || declaration.type === "terraform_remote_state") return [];
  return module.definitionsOf(declaration).flatMap(({ body }) => entriesNamed(body, name));
}

/** The keys that pick a part of that value: further steps, then an index or a `lookup`. */
function keysRead(reference: ReferenceNode, { declaration, rest }: Resolution): string[] {
  const steps = rest.filter((step) => !isInstanceStep(step)).map(({ text }) => text);
  const { parent } = reference;
  const { call, position } = callAround(reference) ?? {};
  const isIndexed = parent?.kind === "index" && parent.target === reference;
  const key = literalText(isIndexed ? parent.key : isCall(call, "lookup") && position === 0 ? call.args[1] : undefined);
  const named = declaration.kind === "variable" || declaration.kind === "local" ? 0 : 1;
  return [...steps.slice(named), ...(key === undefined ? [] : [key])];
}

function narrowed(entries: readonly EntryNode[], [key, ...keys]: readonly string[]): Expression[] {
  return entries.flatMap(({ value }) => {
    const bodies = bodiesOf(unwrap(value));
    if (key === undefined || bodies.length === 0) return [value];
    const inner = bodies.flatMap((body) => body.entries.filter(({ name }) => name === undefined || name === key));
    return narrowed(inner, keys);
  });
}
