/** The provider renders its `template` argument again, so a `${` in any value that is part of it comes alive. */

import { valueEntryOf } from "../../analysis/values/flow.ts";
import { isOnly, Type } from "../../analysis/values/value.ts";
import type { Expression, Node } from "../../syntax/nodes.ts";
import { childrenOf, entriesNamed, entryNamed, isCall, unwrap } from "../../syntax/tree.ts";
import type { Declaration } from "../../workspace/declarations.ts";
import type { Analysis } from "../analysis.ts";

/** `unknown`: it depends on a value that the repository does not show. */
export type MarkerRisk = "none" | "unknown" | "likely";

const MARKER = /[$%]\{|\$\$/;
const HARMLESS_RESULT =
  /^(?:cidr\w+|(?:file)?(?:base64)?(?:sha\d+|md5)|base64(?:encode|gzip)|filebase64|urlencode|uuid|time\w+)$/;
/** Attributes that hold what a cloud assigns, and no text that a person wrote. */
const HARMLESS_ATTRIBUTE =
  /(?:^|_)(?:ids?|arns?|names?|ips?|address(?:es)?|cidr|block|dns|fqdn|endpoint|hex|dec|pem|link)$/;

export function markerRiskOf(start: Expression, analysis: Analysis): MarkerRisk {
  const { before, references, flow, workspace } = analysis;
  let risk: MarkerRisk = "none";
  const queue = new Set<Node>([start]);
  const follow = (nodes: readonly (Node | undefined)[]): void => {
    if (nodes.length === 0 || nodes.includes(undefined)) risk = "unknown";
    for (const node of nodes) if (node) queue.add(node);
  };

  for (const node of queue) {
    if (node.kind !== "entry" && isOnly(before.of(node), Type.number | Type.bool)) continue;
    if (node.kind === "call" && HARMLESS_RESULT.test(node.name.text)) continue;
    if (isCall(node, "file", "templatefile", "base64decode")) return "likely";
    if (node.kind === "template" && node.parts.some((part) => part.kind === "text" && MARKER.test(part.value)))
      return "likely";
    if (node.kind !== "reference") {
      for (const child of childrenOf(node)) queue.add(child);
      continue;
    }
    const named = references.resolve(node);
    if (!named) continue;
    const { module, declaration, rest } = named;
    if (declaration.kind === "variable") follow(flow.inputsOf(declaration));
    else if (declaration.kind === "local") follow([valueEntryOf(declaration, module)]);
    else if (declaration.kind === "module") {
      const child = workspace.childOf({ caller: module, declaration });
      const output = child?.find(`output.${rest[0]?.text}`);
      follow([child && output && valueEntryOf(output, child)]);
    } else if (declaration.type === "template_file") {
      const parts = renderedPartsOf(declaration);
      if (!parts) return "likely";
      for (const part of parts) queue.add(part);
    } else if (!HARMLESS_ATTRIBUTE.test(rest.at(-1)?.text ?? "")) follow([]);
  }
  return risk;
}

/** What goes into another template's result. Rendering uses up its markers, so nothing is given if an escape outlives it. */
function renderedPartsOf({ body }: Declaration): readonly Node[] | undefined {
  const written = entryNamed(body, "template")?.value;
  const template = written && unwrap(written);
  if (template?.kind !== "template") return template && [template];
  const text = template.parts.map((part) => (part.kind === "text" ? part.value : " ")).join("");
  if (/\$\$|%%\{/.test(text)) return undefined;
  const vars = entriesNamed(body, "vars");
  const values = vars.flatMap(({ value }): readonly Node[] =>
    value.kind === "object" ? value.entries.filter(({ name }) => text.includes(name ?? "")) : [value],
  );
  return [...childrenOf(template), ...values];
}
