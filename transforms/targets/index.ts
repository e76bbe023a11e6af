import type { Transform } from "../../src/edit/index.ts";
import backendSettings from "./backend-settings.ts";
import cloudBlock from "./cloud-block.ts";
import cloudinitConfig from "./cloudinit-config.ts";
import configurationAliases from "./configuration-aliases.ts";
import oneInstance from "./one-instance.ts";
import registryHost from "./registry-host.ts";
import remoteModules from "./remote-modules.ts";
import removedBlocks from "./removed-blocks.ts";
import removedFeatures from "./removed-features.ts";
import s3Backend from "./s3-backend.ts";

/** What Terraform 1.x and OpenTofu need beyond 0.12. */
export const targets: readonly Transform[] = [
  backendSettings,
  s3Backend,
  cloudBlock,
  removedFeatures,
  removedBlocks,
  remoteModules,
  registryHost,
  cloudinitConfig,
  oneInstance,
  configurationAliases,
];
