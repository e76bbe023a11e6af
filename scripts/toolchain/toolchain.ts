/** The real programs that the engine tests and the benchmark run. */

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addToMirror, CACHE, installPackage, installProvider, link } from "./conda.ts";

const PROGRAMS = {
  "terraform-0.11": { name: "terraform", version: "0.11.14", binary: "terraform" },
  "terraform-0.12": { name: "terraform", version: "0.12.31", binary: "terraform" },
  "terraform-1": { name: "terraform", version: "1.15.5", binary: "terraform" },
  tofu: { name: "opentofu", version: "1.11.5", binary: "tofu" },
  terragrunt: { name: "terragrunt", version: "1.0.6", binary: "terragrunt" },
  nvim: { name: "nvim", version: "0.11", binary: "nvim" },
} as const;
export type Program = keyof typeof PROGRAMS;

/** Providers that need no cloud, in releases that every engine can load. */
export const PROVIDERS: Readonly<Record<string, string>> = {
  archive: "1.3.0",
  cloudinit: "2.3.2",
  external: "1.2.0",
  local: "1.4.0",
  null: "2.1.2",
  random: "2.3.0",
  template: "2.2.0",
  tls: "2.2.0",
};

/** For `init -plugin-dir` on 0.11 and 0.12. */
export const PLUGINS: string = join(CACHE, "plugins");
/** For `init -plugin-dir` on later engines. */
export const MIRROR: string = join(CACHE, "mirror");
/** An empty CLI configuration, which keeps the user's own out of a run. */
export const CLI_CONFIG: string = join(CACHE, "empty.tfrc");

export function programPath(program: Program): string {
  return join(CACHE, "bin", program);
}

export function installProgram(program: Program): void {
  const { name, version, binary } = PROGRAMS[program];
  const prefix = installPackage(name, version, { withDependencies: name === "nvim" });
  link(join(prefix, "bin", binary), programPath(program));
  writeFileSync(CLI_CONFIG, "");
}

export function installToolchain(): void {
  for (const program of Object.keys(PROGRAMS) as Program[]) installProgram(program);
  for (const [name, version] of Object.entries(PROVIDERS)) {
    const program = installProvider(name, version);
    link(program, join(PLUGINS, `terraform-provider-${name}_v${version}_x4`));
    addToMirror(MIRROR, name, version, program);
  }
}
