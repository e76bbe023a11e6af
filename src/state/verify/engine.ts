/** Finds the user's engines, and runs them apart from the user's settings and, where it can, from the network. */
import { spawn, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { once } from "../../support/memoize.ts";
import { type Target, UsageError } from "../../support/migration.ts";
import { compareVersions, parseVersion, type Version } from "../../workspace/version-constraint.ts";

export interface Engine {
  readonly program: string;
  /** Such as "OpenTofu v1.11.5". */
  readonly title: string;
  readonly version: Version;
  readonly target: Target;
}

export interface Session {
  readonly folder: string;
  readonly environment: NodeJS.ProcessEnv;
  readonly signal: AbortSignal | undefined;
}

/** The message is the engine's own, and may hold sensitive values. */
export class EngineError extends Error {}

const HOW_TO_GET = {
  opentofu: 'Install OpenTofu (https://opentofu.org/docs/intro/install/, or "tenv tofu install")',
  terraform: 'Install Terraform 1.x (https://developer.hashicorp.com/terraform/install, or "tenv tf install")',
};

/** Settings that could point an engine back at the user's folder, or write secrets to a log. */
const UNSAFE_SETTING = /^TF_(?:CLI_ARGS|DATA_DIR|WORKSPACE|LOG|CLOUD_|ENCRYPTION|TEMP_LOG)/;

export function cleanEnvironment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !UNSAFE_SETTING.test(name));
  return { ...Object.fromEntries(kept), CHECKPOINT_DISABLE: "1", TF_IN_AUTOMATION: "1", TF_INPUT: "0" };
}

async function identify(name: string, session: Session): Promise<Engine | undefined> {
  const program = /[\\/]/.test(name) ? resolve(name) : name;
  const printed = await run([program, "version"], session).catch((error: unknown) => {
    if (error instanceof EngineError) return "";
    throw error;
  });
  const [title, product, version] = /^(Terraform|OpenTofu) v(\d+\.\d+\.\d+)/m.exec(printed) ?? [];
  if (!title || !version) return undefined;
  return { program, title, version: parseVersion(version), target: product === "OpenTofu" ? "opentofu" : "terraform" };
}

async function firstOf(
  names: readonly string[],
  fits: (engine: Engine) => boolean,
  session: Session,
): Promise<Engine | undefined> {
  for (const name of names) {
    const engine = await identify(name, session);
    if (engine && fits(engine)) return engine;
  }
  return undefined;
}

export async function findEngine(given: string | undefined, to: Target | undefined, session: Session): Promise<Engine> {
  const usual = to === "opentofu" ? ["tofu"] : to === "terraform" ? ["terraform"] : ["tofu", "terraform"];
  const engine = await firstOf(given ? [given] : usual, ({ version }) => compareVersions(version, [1]) >= 0, session);
  if (engine) return engine;
  const problem = given ? `${given} is not` : `PATH has no ${usual.join(" or ")} that is`;
  throw new UsageError(
    `verify plans with OpenTofu or Terraform 1.x, and ${problem} one. ${HOW_TO_GET[to === "terraform" ? to : "opentofu"]}, or name one with --engine.`,
  );
}

export async function findOldEngine(given: string | undefined, session: Session): Promise<Engine | undefined> {
  const names = given ? [given] : ["terraform-0.11", "terraform0.11", "terraform"];
  const engine = await firstOf(names, ({ version }) => version[0] === 0 && version[1] === 11, session);
  if (engine || !given) return engine;
  throw new UsageError(
    `${given} is not Terraform 0.11. Get it from https://releases.hashicorp.com/terraform/0.11.14/.`,
  );
}

/** What to put before a command so that it has no network. Only Linux has this, and not in every container. */
export const withoutNetwork: () => readonly string[] | undefined = once(() =>
  [
    ["unshare", "--net"],
    ["unshare", "--map-root-user", "--net"],
  ].find(([program = "", ...args]) => spawnSync(program, [...args, "true"]).status === 0),
);

/** Resolves to stdout. On an abort it settles only once the engine has gone, so that its folder can be removed. */
export function run(
  [program = "", ...args]: readonly string[],
  { folder, environment, signal }: Session,
): Promise<string> {
  const interrupted = new UsageError("Interrupted.");
  if (signal?.aborted) return Promise.reject(interrupted);
  // In a group of its own, the engine can be ended together with its providers.
  const detached = process.platform !== "win32";
  const child = spawn(program, args, { cwd: folder, env: environment, stdio: ["ignore", "pipe", "pipe"], detached });
  const stop = (): void => {
    try {
      if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
    } catch {}
  };
  signal?.addEventListener("abort", stop);
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      printed[stream] += text;
    });
  }
  return new Promise<string>((succeed, fail) => {
    child.on("error", (error) => fail(new EngineError(error.message)));
    child.on("close", (status) => {
      if (signal?.aborted) fail(interrupted);
      else if (status === 0) succeed(printed.stdout);
      else fail(new EngineError(withoutQuotedCode(printed.stderr || `The engine ended with status ${status}.`)));
    });
  }).finally(() => signal?.removeEventListener("abort", stop));
}

/** Engines quote the source line and the values in it, either of which may be a secret. */
function withoutQuotedCode(printed: string): string {
  return printed
    .replace(/^(?: +\d+:| +[\u2502\u251c]).*\n/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
