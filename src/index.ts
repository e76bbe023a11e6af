import { parserReady } from "./syntax/tree-sitter.ts";

export type { CopiedModule, Drift } from "./inventory/copies.ts";
export type { DuplicateLocals, LocalPlace } from "./inventory/duplicate-locals.ts";
export type { LastChange } from "./inventory/history.ts";
export { type Inventory, inventory, type ModuleSummary } from "./inventory/inventory.ts";
export type { RemoteStateSummary } from "./inventory/remote-states.ts";
export { migrate } from "./migrate.ts";
export { diffFile } from "./output/diff.ts";
export { WriteError } from "./output/write/journal.ts";
export { finishWrite, pendingWrites } from "./output/write/recover.ts";
export { writeFiles } from "./output/write/write.ts";
export * from "./support/migration.ts";

await parserReady;
