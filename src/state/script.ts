/** The state steps as a POSIX script: first what is particular to each root, then the procedure. */
import { basename } from "node:path";
import { backendOfRoot, cloudBlockOf } from "../analysis/states/backend-uses.ts";
import { isOn011 } from "../analysis/states/engines.ts";
import { modulesUnder } from "../analysis/states/roots.ts";
import type { Analysis } from "../decisions/analysis.ts";
import type { Run } from "../engine/run.ts";
import { relativePath } from "../support/paths.ts";
import { printable } from "../support/text.ts";
import { isAutoLoaded } from "../workspace/file-names.ts";
import type { Module } from "../workspace/module.ts";
import { COMMANDS } from "../workspace/releases.ts";
import { PROCEDURE } from "./procedure.ts";
import { type Route, routesOf } from "./steps.ts";

const NEW_RELEASES = { "0.12": "Terraform v0.12.", terraform: "Terraform v1.", opentofu: "OpenTofu v" };

const HEADER = `#!/bin/sh
# Takes the state of each root module below, in every workspace, to the migrated code. It never applies.
# Run it in the folder where it was made. It stops at the first failure, and is safe to run again.
#
#   1. sh THIS before   On the OLD code: checks for drift, backs up, and renames.
#   2.                  Put the new code in place. Nobody may apply from 1 until 3 is done.
#   3. sh THIS after    THE POINT OF NO RETURN: the old engine cannot read a converted state.
#                       It ends with a plan, which should add, change and destroy nothing.
#   4.                  Apply in each root and workspace, to store the new form. Commit any new .terraform.lock.hcl.
#
# Name roots after the phase to take only those. Give -backend-config in TF_CLI_ARGS_init, and variables in
# TF_CLI_ARGS_plan. The way back is the old code, and a backup given to the old engine's "state push -force".
set -euf
`;

export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** Absent if no state needs anything. */
export function stateScript(run: Run, cwd: string): string | undefined {
  const routes = producersFirst(routesOf(run), run.analysis);
  if (routes.length === 0) return undefined;
  const settings = [
    `old_engine=\${TFLIFT_OLD:-terraform}`,
    `new_engine=\${TFLIFT_NEW:-${COMMANDS[run.target]}}`,
    ...(run.target === "opentofu"
      ? ["# A provider mirror in ~/.terraformrc must serve registry.opentofu.org too."]
      : []),
    `new_release=${shellQuote(NEW_RELEASES[run.target])}`,
    "# States hold secrets, so the backups stay out of the repository.",
    `backups=\${TFLIFT_BACKUPS:-$HOME/tflift-backups/${shellQuote(basename(run.migration.root))}}`,
  ];
  const names = routes.map((_, index) => `root_${index + 1}`);
  const roots = routes.map((route, index) => `${names[index]}() {\n${describeRoot(route, run, cwd).join("\n")}\n}\n`);
  return [HEADER, `${settings.join("\n")}\n`, ...roots, `roots=${shellQuote(names.join(" "))}\n`, PROCEDURE].join("\n");
}

function describeRoot({ root, moves, earlyRemovals, removals, providers }: Route, run: Run, cwd: string): string[] {
  const { analysis, applied, migration } = run;
  const call = (name: string, ...args: string[]): string => [name, ...args.map(shellQuote)].join(" ");
  const define = (name: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`${name}() {`, ...lines.map((line) => `  ${line}`), "}"] : [];
  const becomesCloud = applied.some(({ transform, module }) => transform.id === "cloud-block" && module === root);
  const isRemote = (backendOfRoot(root)?.type ?? "local") !== "local" && !becomesCloud;
  const unknown = [...modulesUnder(root, analysis)].flatMap((caller) =>
    caller.ofKind("module").filter((declaration) => !analysis.workspace.childOf({ caller, declaration })),
  );
  const variableFiles = analysis.workspace
    .variableFilesOf(root)
    .files.filter(({ path }) => !isAutoLoaded(path))
    .map(({ path }) =>
      call("for_workspace", basename(path).replace(/\.tfvars(?:\.json)?$/, ""), relativePath(root.folder, path)),
    );
  return [
    `folder=${shellQuote(relativePath(cwd, root.folder))}`,
    `saved=$backups/${shellQuote(relativePath(migration.root, root.folder))}`,
    `old_release=${shellQuote(isOn011(root) ? "Terraform v0.11." : "")}`,
    ...(backendOfRoot(root) || cloudBlockOf(root) ? [] : ["has_backend=no"]),
    ...(isRemote ? ["init_option=-reconfigure"] : []),
    ...unknown.map(({ address }) => `# The code of ${printable(address)} was not read. It must be migrated too.`),
    ...define("variable_files", variableFiles),
    ...define("on_old_code", [
      ...moves.map(([from, to]) => call("move", from, to)),
      ...earlyRemovals.map((address) => call("forget", address)),
    ]),
    ...define("on_new_code", [
      ...removals.map((address) => call("forget", address)),
      ...[...providers].map(([name, source]) => call("set_source", name, source)),
    ]),
  ].map((line) => `  ${line}`);
}

/** No order is forced, but this is the one in which layers are usually applied. */
function producersFirst(routes: readonly Route[], analysis: Analysis): Route[] {
  const byRoot = new Map(routes.map((route) => [route.root, route]));
  const ordered: Route[] = [];
  const visit = (root: Module): void => {
    const route = byRoot.get(root);
    if (!route) return;
    byRoot.delete(root);
    const readers = [...modulesUnder(root, analysis)]
      .flatMap((module) => module.ofKind("data"))
      .filter(({ type }) => type === "terraform_remote_state");
    for (const producer of readers.flatMap((reader) => analysis.remoteStates.producersOf(reader))) visit(producer);
    ordered.push(route);
  };
  for (const { root } of routes) visit(root);
  return ordered;
}
