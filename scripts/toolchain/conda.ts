/** Installs engines and providers from conda-forge, each once, into the project's cache folder. */

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const CACHE: string = resolve(process.env.TFLIFT_CACHE ?? join(homedir(), ".cache", "tflift"));

const PLATFORM = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;

interface InstallOptions {
  readonly withDependencies?: boolean;
  /** Optional dependencies that it needs here. */
  readonly extras?: readonly string[];
}

/** Returns the folder that the package is installed in. */
export function installPackage(
  name: string,
  version: string,
  { withDependencies, extras = [] }: InstallOptions = {},
): string {
  const prefix = join(CACHE, "packages", `${name}-${version}`);
  const marker = join(prefix, "installed");
  if (existsSync(marker)) return prefix;

  console.error(`Installing ${name} ${version} from conda-forge`);
  rmSync(prefix, { recursive: true, force: true });
  const options = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix", prefix];
  if (!withDependencies) options.push("--no-deps");
  const { error, status } = spawnSync("micromamba", ["create", ...options, `${name}=${version}`, ...extras], {
    stdio: ["ignore", 2, 2],
  });
  if (error) throw new Error(`Cannot run micromamba, which installs ${name}. Put it on PATH. (${error.message})`);
  if (status !== 0) throw new Error(`micromamba could not install ${name} ${version}.`);
  writeFileSync(marker, "");
  return prefix;
}

/** Returns the provider's program. Packages differ in where they put it, and some add a small launcher. */
export function installProvider(name: string, version: string): string {
  const prefix = installPackage(`terraform-provider-${name}`, version);
  const [program] = readdirSync(prefix, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.startsWith("terraform-provider-"))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  if (!program) throw new Error(`No provider program in ${prefix}`);
  return program;
}

/** Lays a provider out as `init -plugin-dir` expects on 0.13 and later. */
export function addToMirror(mirror: string, name: string, version: string, program: string): void {
  for (const host of ["registry.opentofu.org", "registry.terraform.io"]) {
    link(program, join(mirror, host, "hashicorp", name, version, PLATFORM, `terraform-provider-${name}_v${version}`));
  }
}

export function link(target: string, path: string): void {
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}
