/** How to start an engine so that it reaches no network, no account and no user's settings. */

import { spawnSync } from "node:child_process";
import { CLI_CONFIG, type Program, programPath } from "./toolchain.ts";

export const ENGINE_ENVIRONMENT: NodeJS.ProcessEnv = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TMPDIR: process.env.TMPDIR,
  AWS_DEFAULT_REGION: "us-east-1",
  AWS_EC2_METADATA_DISABLED: "true",
  CHECKPOINT_DISABLE: "1",
  TF_CLI_CONFIG_FILE: CLI_CONFIG,
  TF_IN_AUTOMATION: "1",
  TF_INPUT: "0",
};

// Only root may make a network namespace, and not in every container.
const canUnshare = spawnSync("unshare", ["--net", "true"]).status === 0;

export function offline(file: string, args: readonly string[]): [file: string, args: string[]] {
  return canUnshare ? ["unshare", ["--net", file, ...args]] : [file, [...args]];
}

export function engineCommand(program: Program, args: readonly string[]): [file: string, args: string[]] {
  return offline(programPath(program), args);
}
