/** What Terragrunt 1.0 calls the commands, flags and variables of earlier releases. */

/** Without `--terragrunt-`. The others only lose that prefix. An empty name stands for what 1.0 does by default. */
const RENAMED_FLAGS: Readonly<Record<string, string>> = {
  tfpath: "tf-path",
  "iam-role": "iam-assume-role",
  "iam-web-identity-token": "iam-assume-role-web-identity-token",
  debug: "inputs-debug",
  "ignore-dependency-errors": "queue-ignore-errors",
  "ignore-dependency-order": "queue-ignore-dag-order",
  "exclude-dir": "queue-exclude-dir",
  "include-dir": "queue-include-dir",
  "excludes-file": "queue-excludes-file",
  "include-external-dependencies": "queue-include-external",
  "fetch-dependency-output-from-state": "dependency-fetch-output-from-state",
  "fail-on-state-bucket-creation": "backend-require-bootstrap",
  "forward-tf-stdout": "tf-forward-stdout",
  "hclfmt-file": "file",
  "strict-validate": "strict",
  "ignore-external-dependencies": "",
  "strict-include": "",
  "include-module-prefix": "",
  "no-destroy-dependencies-check": "",
};

const PLAIN_FLAGS: ReadonlySet<string> = new Set(
  `config non-interactive working-dir download-dir source source-map source-update no-auto-init no-auto-retry
  no-auto-approve parallelism iam-assume-role-duration iam-assume-role-session-name log-level log-format log-disable
  no-color out-dir json-out-dir disable-bucket-update use-partial-parse-config-cache auth-provider-cmd provider-cache
  provider-cache-dir check diff`.split(/\s+/),
);

/** Under its old name or its new one. */
export const TAKES_VALUE: RegExp =
  /^--?(?:terragrunt-)?(?:config|tf-?path|[\w-]+-(?:dir|file|level|format|duration|name|token|cmd)|source|source-map|parallelism|iam-(?:assume-)?role|\w+-that-include)$/;

/** Absent for a flag that has no successor, and empty for one that can go. */
export function successorOfFlag(name: string): string | undefined {
  return PLAIN_FLAGS.has(name) ? name : Object.hasOwn(RENAMED_FLAGS, name) ? RENAMED_FLAGS[name] : undefined;
}

/** These three said what to do, and their successors say what not to. */
export const INVERTED_VARIABLE: RegExp = /^AUTO_(?:INIT|RETRY|APPROVE)$/;

/** Without `TERRAGRUNT_`. Absent for a name that Terragrunt never read, such as a pipeline's own VERSION. */
export function successorOfVariable(name: string): string | undefined {
  const flag = INVERTED_VARIABLE.test(name) ? `NO_${name}` : name === "DOWNLOAD" ? "DOWNLOAD_DIR" : name;
  const successor = successorOfFlag(flag.toLowerCase().replaceAll("_", "-"));
  return successor && name !== "DOWNLOAD_DIR" ? `TG_${successor.toUpperCase().replaceAll("-", "_")}` : undefined;
}

export const RENAMED_COMMANDS: Readonly<Record<string, string>> = {
  hclfmt: "hcl fmt",
  hclvalidate: "hcl validate",
  "validate-inputs": "hcl validate --inputs",
  "terragrunt-info": "info print",
  "graph-dependencies": "dag graph",
  "render-json": "render --json --write",
};

/** The engine's commands that Terragrunt still takes as its own, with its flags and the engine's in any order. */
export const SHORTCUT: RegExp =
  /^(?:apply|destroy|force-unlock|import|init|output|plan|refresh|show|state|test|validate)$/;

/** The others, which need `run`. */
export const NEEDS_RUN: RegExp =
  /^(?:console|env|fmt|get|graph|login|logout|providers|taint|untaint|version|workspace)$/;
