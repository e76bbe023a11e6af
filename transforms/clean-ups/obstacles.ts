/** What keeps any clean-up from rewriting a declaration. A reason ends the sentence "… stays as it is, because …". */
import { basename } from "node:path";
import {
  type Context,
  type Declaration,
  declarationAround,
  type Node,
  type Span,
  type TransformId,
} from "../../src/edit/index.ts";

/** `references` are those that the clean-up would have to edit too. */
export function obstacleTo(
  id: TransformId,
  declaration: Declaration,
  references: readonly Node[],
  { module, analysis }: Pick<Context, "module" | "analysis">,
): string | undefined {
  const { workspace, scope } = analysis;
  if (module.files.some(({ reading }) => reading === "0.11")) return "this run leaves its module on 0.11";
  if (module.definitions(declaration.address).length > 1) return "an override file changes it";
  for (const node of [declaration.entry, ...references]) {
    if (node.file.isJson) return `clean-ups do not edit JSON, and ${placeOf(node)} would have to change`;
    if (workspace.modulesOf(node.file).length > 1) return `several modules share ${basename(node.file.path)}`;
    if (!scope.mayChange(id, node)) return `this run may not change ${placeOf(node)}`;
    const block = declarationAround(node) ? undefined : topLevelName(node);
    if (block !== undefined && block !== "check") return `the ${block} block at ${placeOf(node)} names it`;
  }
  return undefined;
}

export function placeOf({ file, start }: Span): string {
  return `${basename(file.path)}:${file.position(start).line}`;
}

function topLevelName(node: Node): string | undefined {
  return node.kind === "entry" && node.parent === node.file.body ? node.name : node.parent && topLevelName(node.parent);
}
