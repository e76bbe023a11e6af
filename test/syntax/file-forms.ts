/** Whole files as 0.11 writes them, and as they are migrated. Each has an output named `o`. */
export const FILE_FORMS = [
  [
    "a comment before the comma of a repeat",
    'output "o" {\n  value = "a" /* x */,\n  value = "b"\n}\n',
    'output "o" {\n  /* x */\n  value = "b"\n}\n',
  ],
  [
    "a comment in the header of a one-line block",
    'output "o" { value = # x\n"a" }\n',
    'output "o" {\n  # x\n  value = "a"\n}\n',
  ],
  ["quoted names", '"output" "o" {\n  "value" = "a"\n}\n', 'output "o" {\n  value = "a"\n}\n'],
  [
    "quoted variable",
    '"variable" "v" {\n  "default" = "a$$b"\n}\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type    = string\n  default = "a$$b"\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "commas after",
    'locals {\n  a = "1",\n  b = "2", # two\n},\noutput "o" {\n  value = "${local.a}${local.b}",\n}\n',
    'locals {\n  a = "1"\n  b = "2" # two\n}\noutput "o" {\n  value = "${local.a}${local.b}"\n}\n',
  ],
  [
    "one line",
    'locals { a = "1" b = "2" } output "o" { value = "${local.a}${local.b}" }',
    'locals {\n  a = "1"\n  b = "2"\n}\noutput "o" { value = "${local.a}${local.b}" }',
  ],
  [
    "closing brace",
    'locals {\n  a = "1"\n  b = "2" }\noutput "o" {\n  value = "${local.a}"\n}\n',
    'locals {\n  a = "1"\n  b = "2"\n}\noutput "o" {\n  value = local.a\n}\n',
  ],
  [
    "opening brace",
    'locals { a = "1"\n  b = "2"\n}\noutput "o" {\n  value = "${local.a}"\n}\n',
    'locals {\n  a = "1"\n  b = "2"\n}\noutput "o" {\n  value = local.a\n}\n',
  ],
  ["one-line comma", 'output "o" { value = "a", }\n', 'output "o" { value = "a" }\n'],
  ["next line", 'output\n"o"\n{\n  value\n  =\n  "a"\n}\n', 'output "o" {\n  value = "a"\n}\n'],
  [
    "comments in header",
    'output /* a */ "o" # b\n{ // c\n  value /* d */ = # e\n  /* f */ "a" /* g */ , # h\n} # i\n',
    '# b\noutput /* a */ "o" { // c\n  # e\n  /* f */\n  value /* d */ = "a" /* g */ # h\n}                             # i\n',
  ],
  [
    "long comment in header",
    'output /* a\nb */ "o" {\n  value = /* c\n d */ "a"\n}\n',
    'output /* a\nb */ "o" {\n  value = /* c\n d */ "a"\n}\n',
  ],
  [
    "long comment between",
    'locals {\n  a = "1" /* x\n y */ b = "2"\n}\noutput "o" {\n  value = "${local.b}"\n}\n',
    'locals {\n  a = "1" /* x\n y */\n  b = "2"\n}\noutput "o" {\n  value = local.b\n}\n',
  ],
  ["long comment in one-liner", 'output "o" { /* x\n y */ value = "a" }\n', 'output "o" { /* x\n y */ value = "a" }\n'],
  [
    "for block key",
    'variable "v" {\n  default {\n    for = "1"\n  }\n}\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = map(string)\n  default = {\n    "for" = "1"\n  }\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "for label",
    'variable "v" {\n  default = {\n    for "x" {\n      a = "1"\n    }\n  }\n}\n\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = map(map(map(string)))\n  default = {\n    "for" = {\n      x = {\n        a = "1"\n      }\n    }\n  }\n}\n\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "for local",
    'locals {\n  for = "1"\n}\noutput "o" {\n  value = "${local.for}"\n}\n',
    'locals {\n  for = "1"\n}\noutput "o" {\n  value = local.for\n}\n',
  ],
  [
    "block in map",
    'variable "v" {\n  default = {\n    k {\n      a = "1"\n    }\n    j{a="2"}\n  }\n}\n\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = map(map(string))\n  default = {\n    k = {\n      a = "1"\n    }\n    j = { a = "2" }\n  }\n}\n\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "block in list",
    'variable "v" {\n  default = [{\n    k {\n      a = "1"\n    }\n  }]\n}\n\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = list(map(map(string)))\n  default = [{\n    k = {\n      a = "1"\n    }\n  }]\n}\n\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "labels",
    'variable "v" {\n  default "a" "b" {\n    c = "1"\n  }\n}\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = map(map(map(string)))\n  default = {\n    a = {\n      b = {\n        c = "1"\n      }\n    }\n  }\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "labels with comments",
    'variable "v" {\n  default /* p */ "a" # q\n  "b" /* r */ {\n    c = "1"\n  }\n}\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = map(map(map(string)))\n  /* p */\n  # q\n  /* r */\n  default = {\n    a = {\n      b = {\n        c = "1"\n      }\n    }\n  }\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "top equals one line",
    'locals = { a = "1", b = "2" }\noutput "o" {\n  value = "${local.a}"\n}\n',
    'locals {\n  a = "1"\n  b = "2"\n}\noutput "o" {\n  value = local.a\n}\n',
  ],
  [
    "lifecycle equals",
    'resource "null_resource" "r" {\n  lifecycle = { create_before_destroy = true }\n}\noutput "o" {\n  value = "a"\n}\n',
    'resource "null_resource" "r" {\n  lifecycle { create_before_destroy = true }\n}\noutput "o" {\n  value = "a"\n}\n',
  ],
  [
    "nested one line",
    'resource "null_resource" "r" { lifecycle { create_before_destroy = true } }\noutput "o" {\n  value = "a"\n}\n',
    'resource "null_resource" "r" {\n  lifecycle { create_before_destroy = true }\n}\noutput "o" {\n  value = "a"\n}\n',
  ],
  [
    "spare label",
    'output "o" /* c */ "x" {\n  value = "a"\n}\nprovider "null" "x" {}\n',
    '/* c */\noutput "o" {\n  value = "a"\n}\nprovider "null" {}\n',
  ],
  ["spare label next line", 'output "o"\n "x" {\n  value = "a"\n}\n', 'output "o" {\n  value = "a"\n}\n'],
  [
    "bare labels",
    'variable v {\n  default = "a"\n}\noutput o {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type    = string\n  default = "a"\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "tight",
    'variable"v"{default="a"}output"o"{value="${var.v}"}',
    'variable "v" {\n  type    = string\n  default = "a"\n}\noutput "o" { value = var.v }',
  ],
  [
    "twice",
    'output "o" {\n  value = "a" # first\n  value = "b" # second\n}\n',
    'output "o" {\n  # first\n  value = "b" # second\n}\n',
  ],
  ["twice one line", 'output "o" { value = "a", value = "b" }\n', 'output "o" {\n  value = "b"\n}\n'],
  [
    "twice list",
    'variable "v" {\n  default = ["a"] # x\n  default = ["b"] # y\n}\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type = list(string)\n  # x\n  default = ["a", "b"] # y\n}\noutput "o" {\n  value = var.v\n}\n',
  ],
  ["heredoc one-liner", 'output "o" { value = <<A\nx\nA\n}\n', 'output "o" {\n  value = <<A\nx\nA\n}\n'],
  ["heredoc comma", 'output "o" {\n  value = <<A\nx\nA\n,\n}\n', 'output "o" {\n  value = <<A\nx\nA\n}\n'],
  [
    "default",
    'variable "v" {\n  default = ["$$", "$${x}", "%{x}"]\n}\n\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type    = list(string)\n  default = ["$$", "$$${x}", "%%{x}"]\n}\n\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "default heredoc",
    'variable "v" {\n  default = <<A\n$$ $${x} %{x}\nA\n}\n\noutput "o" {\n  value = "${var.v}"\n}\n',
    'variable "v" {\n  type    = string\n  default = <<A\n$$ $$${x} %%{x}\nA\n}\n\noutput "o" {\n  value = var.v\n}\n',
  ],
  [
    "descriptions",
    'variable "v" {\n  description = "${x} %{"\n  default = "a"\n}\noutput "o" {\n  description = "${y} $$"\n  value = "${var.v}"\n}\nlocals {\n  description = "${var.v}"\n}\n',
    'variable "v" {\n  description = "$${x} %%{"\n  type        = string\n  default     = "a"\n}\noutput "o" {\n  description = "$${y} $$"\n  value       = var.v\n}\nlocals {\n  description = var.v\n}\n',
  ],
  [
    "dash names",
    'variable "n-1" {\n  default = "9"\n}\nvariable "n" {\n  default = "3"\n}\n\nlocals {\n  v = ["${var.n-1}", "${var.n -1}", "${var.n*2}", "${var.n+1}", "${1-var.n}", "${- -var.n}", "${2--1}"]\n}\n\noutput "o" {\n  value = "${local.v}"\n}\n',
    'variable "n-1" {\n  type    = string\n  default = "9"\n}\nvariable "n" {\n  type    = number\n  default = 3\n}\n\nlocals {\n  v = [var.n-1, var.n - 1, var.n * 2, var.n + 1, 1 - var.n, --var.n + 0, 2 - -1]\n}\n\noutput "o" {\n  value = local.v\n}\n',
  ],
  [
    "break index",
    'variable "l" {\n  default = ["a"]\n}\nlocals {\n  v = "${var.l\n[0]}"\n}\n\noutput "o" {\n  value = "${local.v}"\n}\n',
    'variable "l" {\n  type    = list(string)\n  default = ["a"]\n}\nlocals {\n  v = var.l[0]\n}\n\noutput "o" {\n  value = local.v\n}\n',
  ],
  [
    "carriage returns for line ends",
    'locals {\r  a = "1"\r}\noutput "o" {\n  value = "${local.a}"\n}\n',
    'locals { a = "1" }\noutput "o" {\n  value = local.a\n}\n',
  ],
  [
    "stray cr",
    'locals {\n  a = "1"\r\r\n}\noutput "o" {\n  value = "${local.a}"\n}\n',
    'locals {\n  a = "1"\r\n}\noutput "o" {\n  value = local.a\n}\n',
  ],
  [
    "quoted odd local",
    'locals {\n  "a-b" = "1"\n  "é" = "2"\n}\noutput "o" {\n  value = "${local.a-b}"\n}\n',
    'locals {\n  a-b = "1"\n  é   = "2"\n}\noutput "o" {\n  value = local.a-b\n}\n',
  ],
  ["an escape in a label", 'output "\\x6f" {\n  value = "a"\n}\n', 'output "o" {\n  value = "a"\n}\n'],
];
