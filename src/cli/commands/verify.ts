import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import { describeVerification, UsageError, verificationJson, verify } from "../../index.ts";
import { colorsFor, printable } from "../../support/text.ts";
import { EXIT, interruptibly, print } from "../io.ts";
import { addMigrationOptions, resolveOptions } from "../options.ts";

interface Flags {
  readonly state?: string;
  readonly workspace?: string;
  readonly remoteState?: readonly string[];
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
  readonly engine?: string;
  readonly pluginDir?: string;
  readonly oldEngine?: string;
  readonly oldPluginDir?: string;
  readonly terragrunt?: string;
  readonly jobs?: number;
  readonly online?: boolean;
  readonly format?: "text" | "json";
}

const EXAMPLES = `
Examples:
  tflift verify --to opentofu
  tflift verify layers/network modules --state network.tfstate
  terraform state pull | tflift verify . --state - --var-file prod.tfvars

Exit status: 0 no difference; 1 a difference; 2 no plan could be made.`;

export function addVerify(program: Command): void {
  const command = program
    .command("verify")
    .description("plan the migrated code against copies of the states, in a temporary folder")
    .argument(
      "[paths...]",
      "folders, as the migration will get them; each root in them is planned (default: the working folder)",
    )
    .optionsGroup("What to plan:")
    .option(
      "--state <path>",
      "the output of `state pull`, - for stdin, or a folder of ROOT/WORKSPACE.tfstate (default: local states)",
    )
    .option("--workspace <name>", "the workspace that the state belongs to (default: the selected one)")
    .option("--var-file <file>", "a variable file, as plan takes it", collect)
    .option("--var <name=value>", "a variable, as plan takes it", collectAssignment)
    .option("--remote-state <name=file>", "a copy of what that terraform_remote_state reads", collectAssignment)
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]))
    .optionsGroup("Engines:")
    .option("--engine <program>", "OpenTofu or Terraform 1.x (default: from PATH)")
    .option("--plugin-dir <folder>", "its providers, as `init -plugin-dir` takes them")
    .option("--old-engine <program>", "Terraform 0.11, to tell drift from the migration (default: from PATH)")
    .option("--old-plugin-dir <folder>", "its providers (default: those in the root's .terraform)")
    .option("--terragrunt <program>", "Terragrunt 1.0, for units (default: from PATH)")
    .option("--jobs <count>", "how many roots to plan at once (default: one for each core, up to 4)", parseJobs)
    .option("--online", "let providers sign in: for those that cannot plan otherwise, and to judge --providers");
  addMigrationOptions(command).addHelpText("after", EXAMPLES).action(run);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function collectAssignment(value: string, earlier: readonly string[] = []): string[] {
  if (!/^[^=]+=/.test(value)) throw new InvalidArgumentError("It needs a name and an equals sign.");
  return collect(value, earlier);
}

function parseJobs(value: string): number {
  if (!/^[1-9]\d?$/.test(value)) throw new InvalidArgumentError("It needs a number from 1 to 99.");
  return Number(value);
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  const read = (path: string): string => readFileSync(path, "utf8");
  const remoteStates = (flags.remoteState ?? []).map((each) => each.split(/=(.*)/s) as [string, string]);
  const { state } = flags;
  const isFolder = state !== undefined && state !== "-" && statSync(state).isDirectory();
  const options = {
    migrate: await resolveOptions(command, paths),
    state: isFolder ? undefined : state === "-" ? await text(process.stdin) : state && read(state),
    stateFolder: isFolder ? resolve(state) : undefined,
    workspace: flags.workspace,
    remoteStates: new Map(remoteStates.map(([name, path]) => [name, read(path)])),
    variables: flags.var,
    variableFiles: flags.varFile,
    engine: flags.engine,
    pluginFolder: flags.pluginDir,
    oldEngine: flags.oldEngine,
    oldPluginFolder: flags.oldPluginDir,
    terragrunt: flags.terragrunt,
    isOnline: flags.online,
    jobs: flags.jobs,
    onProgress: (step: string): unknown => process.stderr.isTTY && process.stderr.write(`${printable(step)}...\n`),
  };
  const verification = await interruptibly((signal) => verify({ ...options, signal }));
  const { roots } = verification;
  const [only] = roots;
  if (roots.length === 1 && only && "error" in only) throw new UsageError(only.error);

  const cwd = process.cwd();
  await print([
    flags.format === "json"
      ? verificationJson(verification, cwd)
      : describeVerification(verification, cwd, colorsFor(process.stdout)),
  ]);
  const statuses = roots.map((root) => {
    if ("error" in root) return EXIT.error;
    return root.subjects.some(({ verdict }) => verdict === "differs") ? EXIT.attention : EXIT.done;
  });
  process.exitCode = Math.max(...statuses);
}
