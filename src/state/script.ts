/** The state steps as a POSIX script: first what is particular to each root, then the procedure. */
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cloudBlockOf } from "../analysis/states/backend-uses.ts";
import { currentEngine } from "../analysis/states/engines.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Run } from "../engine/run.ts";
import type { StateStep } from "../support/migration.ts";
import { packageRoot } from "../support/package.ts";
import { relativePath } from "../support/paths.ts";
import { printable } from "../support/text.ts";
import { COMMANDS } from "../workspace/releases.ts";
import { cutoverOf, type LeftOut, type Move } from "./cutover.ts";
import { resultOf } from "./upgrades.ts";
import { backendOf, namingOf, variableFilesByWorkspace } from "./workspaces.ts";

export interface StateScript {
  /** Absent if no root is left that needs anything. */
  readonly script: string | undefined;
  /** The roots that could not run afterwards. */
  readonly leftOut: readonly LeftOut[];
  /** The folders of the modules that cannot be migrated as they are. Their findings say why. */
  readonly untouched: readonly string[];
}

/** How to run `tflift steps` with the same options again. A script that also moves providers does. */
export interface StepsCommand {
  readonly program: readonly string[];
  readonly args: readonly string[];
}

const NEW_RELEASES = { "0.12": "Terraform v0.12.", terraform: "Terraform v1.", opentofu: "OpenTofu v" };
const PROCEDURE = ["reporting", "engine", "terragrunt", "backups", "before", "after", "rollback", "main"];

export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The script is to be run in `cwd`. */
export function stateScriptOf(run: Run, cwd: string, command: StepsCommand): StateScript {
  const { moves, leftOut } = cutoverOf(run, cwd);
  const script = moves.length > 0 ? scriptOf(moves, run, cwd, command) : undefined;
  return { script, leftOut, untouched: [...run.untouched].map(({ folder }) => folder) };
}

function scriptOf(moves: readonly Move[], run: Run, cwd: string, { program, args }: StepsCommand): string {
  const { root } = run.migration;
  const rerun = [
    `if [ -n "\${TFLIFT_COMMAND:-}" ]; then set -- "$TFLIFT_COMMAND" ${args.map(shellQuote).join(" ")} "$@"`,
    `else set -- ${[...program, ...args].map(shellQuote).join(" ")} "$@"; fi`,
    '"$@"',
  ];
  const settings = [
    `new_engine=${COMMANDS[run.target]}`,
    ...(run.target === "opentofu"
      ? ["# A provider mirror in ~/.terraformrc must serve registry.opentofu.org too."]
      : []),
    `new_release=${shellQuote(NEW_RELEASES[run.target])}`,
    `repository=${shellQuote(relativePath(cwd, root))}`,
    `repository_name=${shellQuote(basename(root))}`,
    ...define("tflift_steps", moves.some(({ needsInterimCode }) => needsInterimCode) ? rerun : []),
  ];
  const names = moves.map((_, index) => `root_${index + 1}`);
  const roots = moves.map((move, index) => define(names[index] as string, describeRoot(move, run, cwd)));
  const sections = [settings, ...roots, [`roots=${shellQuote(names.join(" "))}`]].map(
    (lines) => `${lines.join("\n")}\n`,
  );
  return [readPart("header"), ...sections, ...PROCEDURE.map(readPart)].join("\n");
}

function readPart(name: string): string {
  return readFileSync(join(packageRoot, "src/state/procedure", `${name}.sh`), "utf8").replaceAll("\r\n", "\n");
}

function call(name: string, ...args: readonly string[]): string {
  return [name, ...args.map(shellQuote)].join(" ");
}

function define(name: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${name}() {`, ...lines.map((line) => `  ${line}`), "}"] : [];
}

function describeRoot(move: Move, run: Run, cwd: string): string[] {
  const { stack, steps, oldReaders } = move;
  const { root, folder, unit } = stack;
  const { analysis, migration } = run;
  const { workspace } = analysis;
  const backend = backendOf(stack);
  const staysBackend = !cloudBlockOf(resultOf(run).moduleAt(root.folder));
  const unread = [...modulesUnder(root, analysis)].flatMap((caller) =>
    caller.ofKind("module").filter((declaration) => !workspace.childOf({ caller, declaration })),
  );
  const { before = [], after = [] } = Object.groupBy(steps, ({ when }) => when);
  // Commands other than `state` need the providers, which init installs only once the state is converted.
  const firstLater = after.findIndex(({ args }) => args[0] !== "state");
  const later = firstLater === -1 ? [] : after.splice(firstLater);
  const variables = {
    folder: relativePath(cwd, folder),
    place: relativePath(migration.root, folder),
    is_unit: unit && "yes",
    backend,
    naming: namingOf(stack),
    init_option: (unit || (backend !== "none" && backend !== "local")) && staysBackend && "-reconfigure",
    old_engine: !move.isFrom011 && currentEngine(root, workspace.repository) === "opentofu" && "tofu",
    old_release: move.isFrom011 && "Terraform v0.11.",
    is_only_for_rollback: move.isOnlyForRollback && "yes",
    upgrades: move.upgradesProviders && "yes",
    interim: move.needsInterimCode && "yes",
    has_later_steps: later.length > 0 && "yes",
  };
  return [
    ...Object.entries(variables).flatMap(([name, value]) => (value ? [`${name}=${shellQuote(value)}`] : [])),
    ...(unit && !unit.moduleFolder ? ["# Its source is remote, and was not read. It must be migrated too."] : []),
    ...unread.map(({ address }) => `# The code of ${printable(address)} was not read. It must be migrated too.`),
    ...define(
      "variable_files",
      [...variableFilesByWorkspace(stack, workspace)].map(([name, path]) =>
        call("for_workspace", name, relativePath(root.folder, path)),
      ),
    ),
    ...define(
      "needed_by_readers",
      oldReaders.map((reader) => call("read_by", relativePath(cwd, reader.folder))),
    ),
    ...define("on_old_code", before.map(callFor)),
    ...define("on_new_engine", after.map(callFor)),
    ...define("on_new_code", later.map(callFor)),
  ];
}

/** The script's own function for a step, where it has one that looks at the state first. */
function callFor({ args }: StateStep): string {
  const [command, action, ...operands] = args;
  const [from = "", to = ""] = operands.slice(-2);
  if (command === "state" && action === "mv") return call("move", from, to);
  if (command === "state" && action === "rm") return operands.map((address) => call("forget", address)).join("; ");
  if (command === "state" && from.startsWith("-/")) return call("set_source", from.slice(2), to);
  return call("run_once", ...args);
}
