export { offline } from "../../../scripts/toolchain/offline.ts";
export { MIRROR, PLUGINS, PROVIDERS, programPath } from "../../../scripts/toolchain/toolchain.ts";
export * from "./aws-mock.ts";
export * from "./engine.ts";
export * from "./folders.ts";
export * from "./jobs.ts";
export * from "./migration.ts";
export * from "./state-script.ts";
export * from "./values.ts";
