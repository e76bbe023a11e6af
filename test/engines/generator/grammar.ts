/**
 * Terraform 0.11's expressions, by the kind of value that they give. `#kind` is a hole for another expression.
 * A kind promises enough for most uses to succeed; 0.11 itself weeds out the rest.
 */

import { CIPHERTEXT_FILE, KEY_FILE, TEXT_FILES } from "./data-files.ts";

export type Kind =
  | "string"
  | "int"
  /** A whole number from 1 to about 10. */
  | "positive"
  | "float"
  | "bool"
  /** A string that holds a whole number. */
  | "digits"
  /** A string that holds a boolean. */
  | "flag"
  /** Two strings or more. */
  | "list"
  /** Strings, perhaps none. */
  | "anyList"
  /** Two or more of `digits`, among them 2. */
  | "numbers"
  /** Strings under the keys a, b and perhaps more. */
  | "map"
  | "listOfLists"
  | "listOfMaps"
  | "mapOfLists"
  /** Maps that stand for nested blocks. */
  | "parts"
  | "cidr"
  | "file";

export interface Rule {
  /** Expressions with no hole. */
  readonly literals: readonly string[];
  /** HCL values, as a default, a variable file or a local may spell them. */
  readonly constants: readonly string[];
  readonly forms: readonly string[];
}

/** Splits on line ends and on " ¦ ". */
export function options(text: TemplateStringsArray): string[] {
  return text.raw
    .join("")
    .trim()
    .split(/\s*\n\s*| ¦ /)
    .map((option) => option.replaceAll("@{", "${"));
}

// In these tables `@{` stands for `${`, which JavaScript would take for its own.
const STRINGS = options`
  "a" ¦ "web" ¦ "Prod-1" ¦ "" ¦ "a,b,c" ¦ "x y" ¦ " padded " ¦ "/srv/app/main.conf" ¦ "true" ¦ "007" ¦ "5.10"
  "a" ¦ "b" ¦ "eu-west-1" ¦ "héllo" ¦ "привет" ¦ "line\n" ¦ "say \"hi\"" ¦ "C:\\dir" ¦ "a<b&c"
  "100%" ¦ "%{x}" ¦ "$5" ¦ "$$5" ¦ "$@{x}"`;

export const GRAMMAR: Readonly<Record<Kind, Rule>> = {
  string: {
    literals: STRINGS,
    constants: [
      ...STRINGS,
      ...options`true ¦ false ¦ 8 ¦ 1.5 ¦ 010 ¦ "tab\there" ¦ "\u00e9"`,
      "<<EOT\nfirst \\n\n  second\nEOT",
    ],
    forms: options`
      #digits ¦ #flag ¦ "@{#string}-@{#string}" ¦ "n@{#int}" ¦ "@{#bool}!" ¦ "@{#flag}/@{#digits}" ¦ "f@{#float}"
      #bool ? #string : #string ¦ #bool ? #string : #string ¦ #flag ? #string : "" ¦ #bool ? #digits : #flag
      upper(#string) ¦ lower(#string) ¦ title(#string) ¦ trimspace(#string) ¦ chomp(#string) ¦ upper(#bool)
      basename(#string) ¦ dirname(#string) ¦ pathexpand(#string) ¦ urlencode(#string) ¦ indent(#positive, #string)
      md5(#string) ¦ sha1(#string) ¦ sha256(#string) ¦ sha512(#string) ¦ md5(#int)
      base64sha256(#string) ¦ base64sha512(#string) ¦ base64encode(#string) ¦ base64gzip(#string)
      base64decode(base64encode(#string)) ¦ file(#file) ¦ md5(file(#file)) ¦ base64encode(file(#file))
      base64sha256(file(#file)) ¦ filemd5(#file) ¦ filesha1(#file) ¦ filesha256(#file) ¦ filesha512(#file)
      filebase64sha256(#file) ¦ filebase64sha512(#file)
      replace(#string, "a", #string) ¦ replace(#string, "/(\\w)\\w/", "$1") ¦ replace(#flag, "1", "yes")
      substr("@{#string}abc", 0, #positive % 4) ¦ substr("xy@{#string}", 1, -1) ¦ substr("@{#string}abc", -2, 2)
      coalesce(#string, #string) ¦ coalesce(#string, #digits, "none")
      element(#list, #positive) ¦ element(#numbers, #positive) ¦ element(concat(#anyList, list("")), 0)
      #list[0] ¦ #list[#positive % 2] ¦ #map["a"] ¦ lookup(#map, "b") ¦ lookup(#listOfMaps[0], "a")
      lookup(#map, #string, #string) ¦ lookup(#map, "c", #bool) ¦ lookup(#map, "c", #int)
      join(",", #anyList) ¦ join(#string, #list) ¦ join("-", #numbers, #list)
      format("%s-%s", #string, #string) ¦ format("%03d", #int) ¦ format("%.2f", #float) ¦ format("%t", #bool)
      format("%v", #int) ¦ format("%v", #flag) ¦ format("%-6s|", #string) ¦ format("%q", #string) ¦ format("%x", #int)
      format("%s%%", #digits) ¦ format("%s", #int)
      jsonencode(#string) ¦ jsonencode(#anyList) ¦ jsonencode(#numbers) ¦ jsonencode(#map) ¦ jsonencode(#listOfMaps)
      jsonencode(#mapOfLists) ¦ jsonencode(#listOfLists) ¦ #cidr ¦ cidrhost(#cidr, #positive) ¦ cidrnetmask(#cidr)
      timeadd("2020-02-28T23:00:00Z", "@{#int}h")`.concat(
      `rsadecrypt(file("${CIPHERTEXT_FILE}"), file("${KEY_FILE}"))`,
    ),
  },
  int: {
    literals: options`0 ¦ 1 ¦ 2 ¦ 3 ¦ 7 ¦ 10 ¦ 255 ¦ -1 ¦ -7 ¦ 1000000`,
    constants: options`0 ¦ 1 ¦ 5 ¦ 22 ¦ -3 ¦ "0" ¦ "7" ¦ "-9" ¦ "1024" ¦ true ¦ false`,
    forms: options`
      #digits ¦ #positive ¦ #int + #int ¦ #int - #int ¦ #int * #int ¦ #int / #positive ¦ #int / #positive
      #int % #positive ¦ #positive / #positive ¦ -#positive ¦ (#int) ¦ #int * #positive / #positive
      #bool ? #int : #int ¦ #bool ? 1 : 0 ¦ #flag ? #digits : 0 ¦ #bool ? #int : #float ¦ #bool ? #int : #digits
      length(#anyList) ¦ length(#map) ¦ length(#string) ¦ length(#listOfLists) ¦ signum(#int)
      ceil(#float) ¦ floor(#float) ¦ ceil(#int / #positive) ¦ floor(#int / #positive)
      index(#numbers, 2) ¦ index(#numbers, "2") ¦ index(concat(#anyList, list("a")), "a")`,
  },
  positive: {
    literals: options`1 ¦ 2 ¦ 2 ¦ 3 ¦ 4`,
    constants: options`1 ¦ 2 ¦ 3 ¦ "2" ¦ "4"`,
    forms: options`length(#list) ¦ (#positive + 1) ¦ #bool ? #positive : #positive ¦ ceil(max(#positive, 2))`,
  },
  float: {
    literals: options`0.5 ¦ 1.5 ¦ 2.0 ¦ 0.1 ¦ 1024.0 ¦ -2.5`,
    constants: [],
    forms: options`
      #float + #float ¦ #float - #int ¦ #int * #float ¦ #int / 2.0 ¦ #float / #positive ¦ #bool ? #float : #int
      max(#int, #int) ¦ min(#int, #float) ¦ max(#digits, 1, #positive) ¦ abs(#int) ¦ abs(#float)
      pow(2, #positive) ¦ pow(#int, 2) ¦ log(#positive, 2)`,
  },
  bool: {
    literals: options`true ¦ false`,
    constants: options`true ¦ false ¦ "true" ¦ "false"`,
    forms: options`
      #flag ¦ !#bool ¦ #bool && #bool ¦ #bool || #bool ¦ #bool ? #bool : #bool ¦ #bool ? #flag : false
      #string == #string ¦ #string != "" ¦ #int == #int ¦ #int != #digits ¦ #digits == #int ¦ #digits == "1"
      #flag == "true" ¦ #flag != "false" ¦ #flag == true ¦ true == #flag ¦ #flag == 1 ¦ #flag == "1" ¦ #flag == #flag
      #bool == #bool ¦ #bool == "true" ¦ length(#anyList) == "0" ¦ length(#anyList) > 0 ¦ #float == #int
      #int < #int ¦ #int >= #digits ¦ #digits > #digits ¦ #float <= #float ¦ #int > #float
      contains(#anyList, #string) ¦ contains(#numbers, #int) ¦ contains(#numbers, "2") ¦ contains(keys(#map), "c")`,
  },
  digits: {
    literals: options`"0" ¦ "1" ¦ "2" ¦ "12"`,
    constants: options`0 ¦ 1 ¦ 2 ¦ 8 ¦ 443 ¦ -4 ¦ "0" ¦ "1" ¦ "3" ¦ "80" ¦ "010" ¦ 0x10`,
    forms: options`"@{#int}" ¦ element(#numbers, #positive) ¦ #numbers[1] ¦ #bool ? #digits : #digits`,
  },
  flag: {
    literals: options`"true" ¦ "false" ¦ "1" ¦ "0"`,
    constants: options`true ¦ false ¦ true ¦ false ¦ "true" ¦ "false" ¦ "true" ¦ "false" ¦ 1 ¦ 0 ¦ "1" ¦ "0" ¦ "True"`,
    forms: options`"@{#bool}" ¦ #bool ? #flag : #flag ¦ lower(#flag) ¦ lookup(map("on", #flag), "on")`,
  },
  list: {
    literals: options`list("a", "b") ¦ split(",", "c,a,b")`,
    constants: options`["a", "b"] ¦ ["web", "", "db", "web"] ¦ ["b", "a", "10", "9"] ¦ [true, false] ¦ ["x", 1, true]`,
    forms: options`
      #numbers ¦ list(#string, #string) ¦ list(#flag, #digits, #string) ¦ concat(#list, #anyList) ¦ sort(#list)
      keys(#map) ¦ values(#map) ¦ split(",", "@{#string},z") ¦ formatlist("%s:%s", #list, #string)
      formatlist("<%v>", #numbers) ¦ coalescelist(#anyList, #list) ¦ flatten(#listOfLists) ¦ slice(#list, 0, 2)
      split(",", #bool ? join(",", #list) : "x,y") ¦ #listOfLists[0] ¦ #mapOfLists["a"]`,
  },
  anyList: {
    literals: options`list() ¦ list("a")`,
    constants: options`[] ¦ [] ¦ [""] ¦ ["a"] ¦ ["a", "b", "a"]`,
    forms: options`
      #list ¦ #list ¦ compact(#anyList) ¦ distinct(#anyList) ¦ concat(#anyList, #anyList) ¦ split(",", #string)
      coalescelist(#anyList, #anyList) ¦ slice(#list, 0, #bool ? 1 : 0) ¦ formatlist("%s!", #anyList)
      matchkeys(slice(#list, 0, 2), list("a", "2"), #anyList) ¦ flatten(list(#anyList, #anyList))`,
  },
  numbers: {
    literals: options`list("1", "2") ¦ split(",", "2,10")`,
    constants: options`[1, 2, 3] ¦ [22, 2, 443] ¦ ["2", "10"] ¦ [2, "8"]`,
    forms: options`concat(#numbers, #numbers) ¦ distinct(#numbers) ¦ sort(#numbers) ¦ list(#digits, "2")`,
  },
  map: {
    literals: options`map("a", "x", "b", "y") ¦ map("a", 1, "b", 2) ¦ map("a", true, "b", false)`,
    constants: [
      '{\n  a = "x"\n  b = "y"\n}',
      '{\n  "a" = 1\n  "b" = 2\n  "c" = 3\n}',
      "{\n  a = true\n  b = false\n}",
      '{\n  a = "web"\n  b = 2\n  c = true\n}',
      '{ a = "", b = "true", "k.dotted" = "z" }',
    ],
    forms: options`
      map("a", #string, "b", #string) ¦ map("a", #int, "b", #int) ¦ map("a", #flag, "b", #digits, "k@{#string}", "v")
      merge(#map, #map) ¦ merge(#map, map("c", #string)) ¦ merge(map(), #map) ¦ #listOfMaps[0]
      zipmap(list("a", "b"), slice(#list, 0, 2))`,
  },
  listOfLists: {
    literals: options`list(list("a", "b"), list("c"))`,
    constants: options`[["a", "b"], ["c"]] ¦ [[1, 2], [3, 4]]`,
    forms: options`list(#list, #anyList) ¦ chunklist(#list, 2) ¦ concat(#listOfLists, #listOfLists)`,
  },
  listOfMaps: {
    literals: options`list(map("a", "x", "b", "y"))`,
    constants: options`[{ a = "x", b = "y" }, { a = "z", b = "" }] ¦ [{ a = 80, b = true }]`,
    forms: options`list(#map, #map) ¦ concat(#listOfMaps, #listOfMaps) ¦ slice(#listOfMaps, 0, 1)`,
  },
  mapOfLists: {
    literals: options`map("a", list("a", "b"))`,
    constants: options`{ a = ["a", "b"], b = ["a"] } ¦ { a = [1, 2], b = [] }`,
    forms: options`map("a", #list, "b", #anyList) ¦ transpose(map("x", list("a"), "y", concat(#list, list("a"))))`,
  },
  parts: {
    literals: options`list(map("content", "a"))`,
    constants: options`[{ content = "a" }] ¦ [{ content = "a", filename = "a.sh" }, { content = "b" }]`,
    forms: [],
  },
  cidr: {
    literals: options`"10.0.0.0/16" ¦ "192.168.0.0/20"`,
    constants: options`"10.1.0.0/16" ¦ "172.16.0.0/12"`,
    forms: options`cidrsubnet(#cidr, 4, #positive) ¦ cidrsubnet(#cidr, #positive, #positive / 2)`,
  },
  file: {
    literals: Object.keys(TEXT_FILES).flatMap((name) => [`"${name}"`, `"\${path.root}/${name}"`]),
    constants: [],
    forms: [],
  },
};

const SCALAR_VALUES = options`"@{#}"`;
const LIST_VALUES = options`"@{#}" ¦ "@{#}" ¦ ["@{#}"]`;

/** How HCL wraps an expression, at `#`, to make it the value of an output, a local or a module's argument. */
export function valueForms(kind: Kind): readonly string[] {
  if (kind === "list" || kind === "anyList") {
    return [...LIST_VALUES, ...options`["@{#}", "@{#string}"] ¦ ["@{#anyList}", "@{#}"]`];
  }
  if (kind === "map")
    return [...SCALAR_VALUES, ...SCALAR_VALUES, '{\n  a = "${#string}"\n  b = "${#bool}"\n  c = true\n}'];
  if (kind === "string") return [...SCALAR_VALUES, ...SCALAR_VALUES, ...PRINTED_VALUES];
  return declaredType(kind) === "list" ? LIST_VALUES : SCALAR_VALUES;
}

/** An output that is a boolean may change its spelling; one that prints it may not. */
export const PRINTED_VALUES: readonly string[] = [
  ...options`"x=@{#}" ¦ "x=@{#}" ¦ "x=@{#}" ¦ "\"@{#}\"\t\\ $$ $@{no} %{no}\n"`,
  '<<EOT\nx="${#}" \\n $${no} 5%\nEOT',
  "<<-EOT\n    x:\n      - ${#}\n    EOT",
];

/** What published modules do with their variables, beside computing an output. */
export const PUBLISHED_BODIES: readonly string[] = [
  ...options`#flag ¦ #positive ¦ #bool ? 1 : 0 ¦ #flag * #positive ¦ 1 - #flag ¦ #flag == 1 ? 1 : 0 ¦ #positive / 2`.map(
    (count) =>
      `data "null_data_source" "each" {\n  count = "\${${count}}"\n}\n\noutput "out" {\n  value = "\${length(data.null_data_source.each.*.id)}"\n}`,
  ),
  ...options`
    "@{#flag} @{#flag ? "on" : "off"}" ¦ "@{#digits} @{#digits + 1}" ¦ "@{#digits == 0 ? "none" : #digits}"
    "@{lookup(#map, "a", "0") == 1}" ¦ "@{lookup(#map, "z", false) ? 1 : 2}" ¦ "x=@{#map["a"]}" ¦ "@{length(#anyList)}"
    "@{join(",", keys(#map))}" ¦ "@{jsonencode(merge(#mapOfLists, #map))}" ¦ "@{lookup(#listOfMaps[0], "b", "0") != 0}"`.map(
    (value) => `locals {\n  value = ${value}\n}\n\noutput "out" {\n  value = "\${local.value}"\n}`,
  ),
  'locals {\n  on = "${#flag}"\n  all = {\n    on = "${local.on}"\n    n  = "${#int}"\n  }\n}\n\noutput "out" {\n  value = "${local.on}/${local.all["on"]}/${local.all["n"]}"\n}',
  'locals {\n  own = {\n    on   = false\n    size = "small"\n  }\n\n  all = "${merge(local.own, #map)}"\n}\n\noutput "out" {\n  value = "${lookup(#listOfMaps[0], "b", local.all["on"]) == 1} ${lookup(#map, "z", local.all["on"]) != 0}"\n}',
  'data "template_cloudinit_config" "all" {\n  gzip          = false\n  base64_encode = false\n  part          = ["${#parts}"]\n}\n\noutput "out" {\n  value = "${data.template_cloudinit_config.all.rendered}"\n}',
];

export function declaredType(kind: Kind): "string" | "list" | "map" {
  if (kind.startsWith("map")) return "map";
  return /list|numbers|parts/i.test(kind) ? "list" : "string";
}
