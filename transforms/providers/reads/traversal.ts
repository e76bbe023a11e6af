/** A chain such as `x.y[0].z[*].id` as one list of steps, however the parser has nested it. */

import { type Expression, literalText, type Range } from "../../../src/edit/index.ts";

/** Its range includes the dot or the brackets. */
export interface Step extends Range {
  readonly kind: "dot" | "bracket" | "splat";
  /** For `.name` and `["name"]`. */
  readonly name?: string;
  /** For `.0` and `[0]`. */
  readonly index?: number;
  /** `.*`, which ends at the first bracket, where `[*]` covers all that follows. */
  readonly isLegacy?: boolean;
}

export interface Traversal {
  /** The whole chain. */
  readonly node: Expression;
  readonly steps: readonly Step[];
}

/** The steps after `base`. The first `named` steps of a reference are its address, and are left out. */
export function traversalFrom(base: Expression, named: number): Traversal {
  const steps =
    base.kind === "reference"
      ? base.steps.slice(named).map(({ text, start, end }) => dotted(text, start - 1, end))
      : [];
  let node = base;
  for (
    let { parent } = node;
    (parent?.kind === "attribute" || parent?.kind === "index") && parent.target === node;
    parent = node.parent
  ) {
    const [start, end] = [node.end, parent.end];
    if (parent.kind === "index") {
      const { key } = parent;
      steps.push({
        kind: "bracket",
        name: literalText(key),
        index: key.kind === "number" ? key.value : undefined,
        start,
        end,
      });
    } else
      steps.push(parent.file.text[end - 1] === "]" ? { kind: "splat", start, end } : dotted(parent.name, start, end));
    node = parent;
  }
  return { node, steps };
}

function dotted(text: string, start: number, end: number): Step {
  if (text === "*") return { kind: "splat", isLegacy: true, start, end };
  return /^\d+$/.test(text)
    ? { kind: "dot", index: Number(text), start, end }
    : { kind: "dot", name: text, start, end };
}
