/** The API. The command line and the language server reach the rest of tflift only through this file. */

import type { Verification, VerifyOptions } from "./state/verify/verdicts.ts";
import { parserReady } from "./syntax/tree-sitter.ts";

export { type Group, groups, transforms } from "../transforms/index.ts";
export { CONFIG_NAME, findConfig } from "./config/find.ts";
export { type Config, readConfig } from "./config/read.ts";
export type { CopiedModule, Drift } from "./inventory/copies.ts";
export type { DuplicateLocals, LocalPlace } from "./inventory/duplicate-locals.ts";
export { type GraphNode, type ModuleGraph, migrateWithGraph } from "./inventory/graph.ts";
export type { LastChange } from "./inventory/history.ts";
export { type Inventory, inventory, type ModuleSummary, migrateWithInventory } from "./inventory/inventory.ts";
export { render as inventoryJson } from "./inventory/json.ts";
export type { ProviderMajor } from "./inventory/providers.ts";
export type { RemoteStateSummary } from "./inventory/remote-states.ts";
export { render as inventoryTable } from "./inventory/table.ts";
export { migrate, migrateWithScript } from "./migrate.ts";
export { diffFile } from "./output/diff.ts";
export { FORMATS, type FormatName, renderReport } from "./output/formats/index.ts";
export { ignoreComment } from "./output/ignore-comment.ts";
export { saveSeries } from "./output/patches/save.ts";
export { type ProviderChange, providerChanges, providerChangesTo } from "./output/provider-changes.ts";
export type { Report } from "./output/report.ts";
export { type Rule, ruleFor } from "./output/rules.ts";
export { describeFindings, describeSummary, describeTotals, describeWithheld } from "./output/summary.ts";
export { JOURNAL_NAME, WriteError } from "./output/write/journal.ts";
export { describePending, finishWrite, pendingWrites } from "./output/write/recover.ts";
export { writeFiles } from "./output/write/write.ts";
export { writeInterimCode } from "./state/interim.ts";
export type { StateScript, StepsCommand } from "./state/script.ts";
export { describeVerification, verificationJson } from "./state/verify/report.ts";
export type { RootResult, Subject, Verification, VerifyOptions } from "./state/verify/verdicts.ts";
export * from "./support/migration.ts";
export { roleOf } from "./workspace/file-names.ts";
export { parserReady };

/** Loaded when it is asked for, since most runs start no engine. */
export async function verify(options: VerifyOptions): Promise<Verification> {
  return (await import("./state/verify/verify.ts")).verify(options);
}

// biome-ignore lint/suspicious/noConfusingLabels: the build drops this from the command, a script, which waits in main.ts
OUTSIDE_SCRIPTS: await parserReady;
