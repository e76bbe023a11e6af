/** A program that stores states as the service behind the `remote` backend does. It runs no plans. */

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const PORT = 8000;
const names = process.argv.slice(2);
const states = new Map<string, Buffer>();

function workspace(name: string): object {
  const attributes = { name, operations: false, "execution-mode": "local", "terraform-version": "latest" };
  return { id: `ws-${name}`, type: "workspaces", attributes };
}

function stateVersion(name: string): object {
  const attributes = { "hosted-state-download-url": `http://localhost:${PORT}/states/${name}` };
  return { data: { id: "sv-1", type: "state-versions", attributes } };
}

function answer(path: string, body: string): [status: number, content?: object | Buffer] {
  const name = /(?:workspaces|states)\/(?:ws-)?([^/]+)/.exec(path)?.[1] ?? "";
  if (path.endsWith("/ping")) return [204];
  if (path.endsWith("/entitlement-set"))
    return [200, { data: { id: "org", type: "entitlement-sets", attributes: { operations: false } } }];
  if (path.endsWith("/workspaces"))
    return [200, { data: names.map(workspace), meta: { pagination: { "current-page": 1, "total-pages": 1 } } }];
  if (!names.includes(name)) return [404];
  if (path.startsWith("/states/")) return [200, states.get(name)];
  if (path.endsWith("/current-state-version")) return states.has(name) ? [200, stateVersion(name)] : [404];
  if (!path.endsWith("/state-versions")) return [200, { data: workspace(name) }];
  // Newer engines first offer to upload the state apart.
  const { state } = JSON.parse(body).data.attributes;
  if (!state) return [422, { errors: [{ title: "param is missing or the value is empty: state" }] }];
  states.set(name, Buffer.from(state, "base64"));
  return [201, stateVersion(name)];
}

createServer(async (request, response) => {
  const [status, content] = answer((request.url ?? "").replace(/\?.*/, ""), await text(request));
  response.writeHead(status, { "Content-Type": "application/vnd.api+json", "TFP-API-Version": "2.6" });
  response.end(Buffer.isBuffer(content) ? content : JSON.stringify(content));
}).listen(PORT, "127.0.0.1", () => console.log("ready"));
process.stdin.resume().on("end", () => process.exit());
