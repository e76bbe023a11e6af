import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import { relativePath } from "../../support/paths.ts";
import { colorsFor } from "../../support/text.ts";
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
  readonly online?: boolean;
  readonly format?: "text" | "json";
}

const EXAMPLES = `
Examples:
  tflift verify layers/network --state network.tfstate
  terraform state pull | tflift verify . --state - --var-file prod.tfvars

Exit status: 0 no difference; 1 a difference; 2 no plan could be made.`;

export function addVerify(program: Command): void {
  const command = program
    .command("verify")
    .description("plan the migrated code against a copy of the state, in a temporary folder")
    .argument("<root>", "a root module's folder, migrated or not")
    .optionsGroup("What to plan:")
    .option("--state <file>", "the output of `state pull`, or - for stdin (default: the local state)")
    .option("--workspace <name>", "the workspace that the state belongs to")
    .option("--var-file <file>", "a variable file, as plan takes it", collect)
    .option("--var <name=value>", "a variable, as plan takes it", collectAssignment)
    .option("--remote-state <name=file>", "a copy of what that terraform_remote_state reads", collectAssignment)
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]))
    .optionsGroup("Engines:")
    .option("--engine <program>", "OpenTofu or Terraform 1.x (default: from PATH)")
    .option("--plugin-dir <folder>", "its providers, as `init -plugin-dir` takes them")
    .option("--old-engine <program>", "Terraform 0.11, to tell drift from the migration (default: from PATH)")
    .option("--old-plugin-dir <folder>", "its providers (default: those in the root's .terraform)")
    .option("--online", "let providers sign in, for those that cannot plan otherwise");
  addMigrationOptions(command).addHelpText("after", EXAMPLES).action(run);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function collectAssignment(value: string, earlier: readonly string[] = []): string[] {
  if (!/^[^=]+=/.test(value)) throw new InvalidArgumentError("It needs a name and an equals sign.");
  return collect(value, earlier);
}

async function run(root: string, flags: Flags, command: Command): Promise<void> {
  const { verify } = await import("../../state/verify/verify.ts");
  const { describeVerification } = await import("../../state/verify/report.ts");
  const read = (path: string): string => readFileSync(path, "utf8");
  const remoteStates = (flags.remoteState ?? []).map((each) => each.split(/=(.*)/s) as [string, string]);
  const options = {
    root,
    migrate: await resolveOptions(command, [root]),
    state: flags.state === "-" ? await text(process.stdin) : flags.state && read(flags.state),
    workspace: flags.workspace,
    remoteStates: new Map(remoteStates.map(([name, path]) => [name, read(path)])),
    variables: flags.var,
    variableFiles: flags.varFile,
    engine: flags.engine,
    pluginFolder: flags.pluginDir,
    oldEngine: flags.oldEngine,
    oldPluginFolder: flags.oldPluginDir,
    isOnline: flags.online,
    onProgress: (step: string): unknown => process.stderr.isTTY && process.stderr.write(`${step}...\n`),
  };
  const verification = await interruptibly((signal) => verify({ ...options, signal }));

  const cwd = process.cwd();
  const local = (key: string, value: unknown): unknown => (key === "path" ? relativePath(cwd, value as string) : value);
  await print([
    flags.format === "json"
      ? `${JSON.stringify(verification, local, 2)}\n`
      : describeVerification(verification, cwd, colorsFor(process.stdout)),
  ]);
  process.exitCode = verification.subjects.some(({ verdict }) => verdict === "differs") ? EXIT.attention : EXIT.done;
}
