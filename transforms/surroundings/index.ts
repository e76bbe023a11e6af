import type { Transform } from "../../src/edit/index.ts";
import pipelines from "./pipelines/index.ts";
import providerInstallation from "./provider-installation.ts";
import scripts from "./scripts.ts";
import terragruntCommands from "./terragrunt-commands/index.ts";
import versionFiles from "./version-files.ts";

/** The files around the code: version files, pipelines and scripts. */
export const surroundings: readonly Transform[] = [
  versionFiles,
  pipelines,
  scripts,
  terragruntCommands,
  providerInstallation,
];
