import type { Node, ObjectNode } from "../syntax/nodes.ts";
import { entryNamed, isWithin } from "../syntax/tree.ts";
import { blocksNamed, type Declaration, declarationAround } from "../workspace/declarations.ts";
import { staticText } from "./providers.ts";

export function provisionersOf(resource: Declaration): ObjectNode[] {
  return resource.kind === "resource" ? blocksNamed(resource.body, "provisioner", 1).map(({ body }) => body) : [];
}

/** The blocks that are evaluated as the resource is destroyed: such provisioners, and the connection that they inherit. */
export function destroyTimeBlocks(resource: Declaration): ObjectNode[] {
  const provisioners = provisionersOf(resource).filter((body) => {
    const when = entryNamed(body, "when");
    return when && staticText(when.value) === "destroy";
  });
  const connections = provisioners.length > 0 ? blocksNamed(resource.body, "connection") : [];
  return [...provisioners, ...connections.map(({ body }) => body)];
}

export function isAtDestroyTime(node: Node): boolean {
  const holder = declarationAround(node);
  return holder !== undefined && destroyTimeBlocks(holder).some((body) => isWithin(node, body));
}
