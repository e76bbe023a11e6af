import { isAbsolute } from "node:path";
import { relativePath } from "../support/paths.ts";
import type { Inventory } from "./inventory.ts";

/** Text from the user's code or from git, which may look like a path without being one. */
const VERBATIM: ReadonlySet<string> = new Set(["expression", "author", "keys", "source"]);

/** The inventory with every path made relative to the working folder. */
export function withRelativePaths(inventory: Inventory, cwd: string): Inventory {
  const convert = (value: unknown): unknown => {
    if (typeof value === "string") return isAbsolute(value) ? relativePath(cwd, value) : value;
    if (Array.isArray(value)) return value.map(convert);
    if (typeof value !== "object" || value === null) return value;
    const fields = Object.entries(value).map(([name, field]) => [name, VERBATIM.has(name) ? field : convert(field)]);
    return Object.fromEntries(fields);
  };
  const remoteStates = inventory.remoteStates.map((state) =>
    state.backend === "local" ? { ...state, keys: convert(state.keys) } : state,
  );
  return convert({ ...inventory, remoteStates }) as Inventory;
}

export function render(inventory: Inventory, cwd: string): string[] {
  return [`${JSON.stringify(withRelativePaths(inventory, cwd), undefined, 2)}\n`];
}
