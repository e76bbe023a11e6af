/** Generated Terraform 0.11 repositories. Each grows in one direction, in proportion to `scale`. */

export type Files = Record<string, string>;

export const SHAPES: Readonly<Record<string, (scale: number) => Files>> = {
  "one huge file": (scale) => ({ "main.tf": repeat(200 * scale, service) }),

  "many tiny modules": (scale) =>
    Object.fromEntries(range(300 * scale).map((i) => [`modules/m${i}/main.tf`, passThrough('"${var.size / 2}"')])),

  "a deep module chain": (scale) => {
    const depth = 50 * scale;
    const caller = (i: number): string =>
      call("next", `../m${i + 1}`, '"${var.size}"') + passThrough('"${module.next.size}"');
    return {
      ...Object.fromEntries(range(depth).map((i) => [`m${i}/main.tf`, caller(i)])),
      [`m${depth}/main.tf`]: passThrough('"${var.size / 2}"'),
    };
  },

  "a module with many callers": (scale) => ({
    "shared/main.tf": passThrough('"${var.size / 2}"') + service(0),
    ...Object.fromEntries(range(100 * scale).map((i) => [`roots/r${i}/main.tf`, call("app", "../../shared", `${i}`)])),
  }),

  "a long chain of locals": (scale) => {
    const length = 1000 * scale;
    const links = repeat(length, (i) => `  l${i + 1} = "\${local.l${i} + 1}"\n`);
    return { "main.tf": `locals {\n  l0 = "\${var.size}"\n${links}}\n\n${passThrough(`"\${local.l${length} / 2}"`)}` };
  },

  "layers that read each other's state": (scale) =>
    Object.fromEntries(range(100 * scale).map((i) => [`layers/l${i}/main.tf`, layer(i, "prod")])),

  "the same, with keys that are partly known": (scale) =>
    Object.fromEntries(range(300 * scale).map((i) => [`layers/l${i}/main.tf`, layer(i, "${var.stage}")])),

  "variable files far from their modules": (scale) =>
    Object.fromEntries(
      range(200 * scale).flatMap((i) => [
        [`stacks/s${i}/main.tf`, `variable "size" {}\n\nvariable "only_${i}" {}\n`],
        [`settings/s${i}.tfvars`, `size = 1\nonly_${i} = true\n`],
      ]),
    ),

  "one name of unknown shape, read everywhere": (scale) => ({
    "main.tf":
      call("remote", "example/remote/aws", "1") +
      repeat(1000 * scale, (i) => `output "ids_${i}" {\n  value = ["\${module.remote.ids}"]\n}\n\n`),
  }),
};

/** Roots of an ordinary size, for comparing tools. */
export function ordinaryRepository(modules: number): Files {
  return Object.fromEntries(
    range(modules).flatMap((module) => range(3).map((i) => [`stacks/s${module}/service-${i}.tf`, service(i)])),
  );
}

function service(i: number): string {
  return `variable "enabled_${i}" {
  default = true
}

variable "zones_${i}" {
  type    = "list"
  default = ["a", "b", "c"]
}

# The start-up script of service ${i}.
data "template_file" "script_${i}" {
  template = "serve --zones $\${zones}"

  vars {
    zones = "\${join(",", var.zones_${i})}"
  }
}

resource "null_resource" "service_${i}" {
  count = "\${var.enabled_${i} ? length(var.zones_${i}) : 0}"

  triggers {
    zone   = "\${element(var.zones_${i}, count.index)}"
    quorum = "\${length(var.zones_${i}) / 2 + 1}"
    script = "\${data.template_file.script_${i}.rendered}"
  }
}

output "ids_${i}" {
  value = ["\${null_resource.service_${i}.*.id}"]
}

`;
}

function layer(i: number, stage: string): string {
  return `terraform {
  backend "s3" {
    bucket = "states"
    key    = "prod/l${i}.tfstate"
  }
}

variable "stage" {}

data "terraform_remote_state" "below" {
  backend = "s3"

  config {
    bucket = "states"
    key    = "${stage}/l${i >> 1}.tfstate"
  }
}

output "is_ready" {
  value = true
}

output "label" {
  value = "ready-\${data.terraform_remote_state.below.is_ready}"
}
`;
}

function passThrough(value: string): string {
  return `variable "size" {\n  default = 5\n}\n\noutput "size" {\n  value = ${value}\n}\n\n`;
}

function call(name: string, source: string, size: string): string {
  return `module "${name}" {\n  source = "${source}"\n  size   = ${size}\n}\n\n`;
}

function range(length: number): number[] {
  return [...Array(length).keys()];
}

function repeat(count: number, text: (i: number) => string): string {
  return range(count).map(text).join("");
}
