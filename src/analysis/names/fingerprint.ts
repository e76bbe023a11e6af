/** Text that is equal for code that says the same, whatever its layout, comments and `"${…}"` wrappers. */
import type { Expression, Node } from "../../syntax/nodes.ts";
import { childrenOf, unwrap } from "../../syntax/tree.ts";

const TEMPLATE_LOGIC = /%\{|\{~|~\}/;

/** `spell` may give the text for a node itself. */
export function fingerprint(subject: Node, spell?: (node: Expression) => string | undefined): string {
  const print = (node: Node): string => fingerprint(node, spell);
  if (subject.kind === "entry") {
    const labels = subject.labels.map(({ text }) => ` ${JSON.stringify(text)}`).join("");
    const key = subject.name === undefined ? `(${print(subject.key)})` : JSON.stringify(subject.name);
    return `${key}${labels}=${print(subject.value)}`;
  }
  const node = unwrap(subject);
  const spelled = spell?.(node);
  if (spelled !== undefined) return spelled;
  const children = (): string => childrenOf(node).map(print).join();
  // Parentheses end a splat.
  const target = (inner: Expression): string => (unwrap(inner) === inner ? print(inner) : `(${print(inner)})`);
  switch (node.kind) {
    case "template": {
      if (TEMPLATE_LOGIC.test(node.file.slice(node))) return node.file.slice(node);
      const parts = node.parts.map((part) =>
        part.kind === "text" ? textPrint(part.value) : `\${${part.expression && print(part.expression)}}`,
      );
      return `"${parts.join("")}"`;
    }
    case "object":
      return `{${node.entries.map(print).sort().join()}}`;
    case "list":
      return `[${children()}]`;
    case "call":
      return `${node.name.text}(${children()}${node.isExpanded ? "..." : ""})`;
    case "index":
      return `${target(node.target)}[${print(node.key)}]`;
    case "attribute":
      return target(node.target) + node.file.text.slice(node.target.end, node.end).trim();
    case "unary":
    case "binary":
      return `(${node.operator} ${children()})`;
    case "conditional":
      return `(? ${children()})`;
    case "for": {
      const isGrouping = /^\s*\.\.\./.test(node.file.text.slice(node.value.end, node.end));
      return `(for ${node.names.join()} ${node.key ? "{" : "["}${children()}${isGrouping ? "..." : ""})`;
    }
    default:
      return node.file.slice(node);
  }
}

export function textPrint(text: string): string {
  return JSON.stringify(text).slice(1, -1).replaceAll("$", "\\$");
}
