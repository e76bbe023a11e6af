/** What each 0.11 function takes and gives. */

export type LegacyType = "string" | "int" | "float" | "bool";

/**
 * How a function treats an argument.
 * - A legacy type: converts it to that.
 * - `texts`: reads a list's elements as text, in order. `members`: compares them, so their types matter.
 * - `list`, `map`: hands the elements on to the result.
 * - `other`: has a rule of its own where it matters.
 */
export type Parameter = LegacyType | "texts" | "members" | "list" | "map" | "other";

export interface Signature {
  /** The last one repeats. */
  readonly parameters: readonly Parameter[];
  readonly result: LegacyType | "list" | "map" | "other";
}

const TABLE: readonly (readonly [string, Signature["result"], ...Parameter[]])[] = [
  [
    "base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt chomp cidrnetmask",
    "string",
    "string",
  ],
  [
    "coalesce dirname file filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512",
    "string",
    "string",
  ],
  ["lower md5 pathexpand replace rsadecrypt sha1 sha256 sha512 timeadd timestamp title trimspace", "string", "string"],
  ["upper urlencode uuid", "string", "string"],
  ["cidrhost cidrsubnet substr", "string", "string", "int"],
  ["__builtin_BoolToString", "string", "bool"],
  ["__builtin_IntToString", "string", "int"],
  ["__builtin_FloatToString", "string", "float"],
  ["__builtin_IntToFloat", "float", "int"],
  ["__builtin_FloatToInt", "int", "int"],
  ["__builtin_StringToInt", "int", "int"],
  ["__builtin_StringToFloat", "float", "float"],
  ["__builtin_StringToBool", "bool", "bool"],
  ["indent", "string", "int", "string"],
  ["format", "string", "string", "other"],
  ["jsonencode", "string", "other"],
  ["join", "string", "string", "texts"],
  ["element", "string", "other", "int"],
  ["lookup", "string", "other", "string", "other"],
  ["abs log max min pow", "float", "float"],
  ["ceil floor", "int", "float"],
  ["signum", "int", "int"],
  ["length", "int", "other"],
  ["index", "int", "members", "string"],
  ["contains", "bool", "members", "string"],
  ["split", "list", "string"],
  ["compact sort", "list", "texts"],
  ["distinct", "list", "members"],
  ["coalescelist concat", "list", "list"],
  ["slice", "list", "list", "int"],
  ["matchkeys", "list", "list", "members"],
  ["chunklist", "list", "other", "int"],
  ["formatlist", "list", "string", "other"],
  ["flatten keys list values", "list", "other"],
  ["merge", "map", "map"],
  ["zipmap", "map", "texts", "other"],
  ["map transpose", "map", "other"],
];

const SIGNATURES: ReadonlyMap<string, Signature> = new Map(
  TABLE.flatMap(([names, result, ...parameters]) =>
    names.split(" ").map((name) => [name, { parameters, result }] as const),
  ),
);

export function signatureOf(name: string): Signature | undefined {
  return SIGNATURES.get(name);
}

export function parameterOf(name: string, position: number): Parameter | undefined {
  const parameters = SIGNATURES.get(name)?.parameters;
  return parameters?.[Math.min(position, parameters.length - 1)];
}

export function isLegacyType(kind: string | undefined): kind is LegacyType {
  return kind === "string" || kind === "int" || kind === "float" || kind === "bool";
}
