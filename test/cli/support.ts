import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { packageRoot } from "../../src/support/package.ts";

/** Node's arguments to run the command from its sources, in any folder. */
export const COMMAND = [join(packageRoot, "src/cli/main.ts")];

export function tflift(cwd, args = [], options = {}) {
  return spawnSync(process.execPath, [...COMMAND, ...args], { cwd, encoding: "utf8", maxBuffer: 1 << 28, ...options });
}

/** No file can grow beyond 2 kB. */
export function tfliftOnFullDisk(cwd, args) {
  const limited = ["-c", 'ulimit -f 4 && exec "$@"', "sh", process.execPath, ...COMMAND, ...args];
  return spawnSync("sh", limited, { cwd, encoding: "utf8" });
}

export const OUTPUT = 'variable "name" {\n  type = "string"\n}\n\noutput "name" {\n  value = "${var.name}"\n}\n';
export const OUTPUT_MIGRATED = 'variable "name" {\n  type = string\n}\n\noutput "name" {\n  value = var.name\n}\n';

/** Converting the data source edits both Terraform files. */
export const TEMPLATE = {
  "main.tf": [
    'data "template_file" "greeting" {',
    '  template = "${file("${path.module}/greeting.tpl")}"',
    "",
    "  vars {",
    '    name = "world"',
    "  }",
    "}",
    "",
    'output "module" {',
    '  value = "${terraform.workspace}"',
    "}",
    "",
  ].join("\n"),
  "outputs.tf": 'output "greeting" {\n  value = "${data.template_file.greeting.rendered}"\n}\n',
  "greeting.tpl": "Hello, ${name}!\n",
};
