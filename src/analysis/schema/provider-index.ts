/**
 * The built-in index of one provider: ASCII lines in sorted order, so that a binary search finds a type and nothing
 * else is decoded. A line is a key, a tab and an object's fields. A field is a name, its flags and its type:
 *
 *     resource aws_instance<TAB>ami:Rs tags:ms root_block_device:BOlo12
 *     12<TAB>iops:n volume_id:Cs
 *
 * `o12` is the object on line `12`. Equal objects share a line, which keeps deeply nested schemas small.
 */

import { join } from "node:path";
import { packageRoot } from "../../support/package.ts";
import type { Field, FieldType } from "./field.ts";

export const INDEX_FOLDER: string = join(packageRoot, "src", "analysis", "schema", "providers");

export const TYPE_CODES = {
  string: "s",
  number: "n",
  bool: "b",
  any: "a",
  list: "l",
  set: "t",
  map: "m",
  object: "o",
} as const satisfies Record<FieldType, string>;

export const FLAG_CODES = {
  isBlock: "B",
  isSingle: "O",
  isRequired: "R",
  isReadOnly: "C",
  isSensitive: "S",
  isLater: "L",
  isComputed: "P",
  isDeprecated: "D",
} as const;
export type Flag = keyof typeof FLAG_CODES;

const TYPES = byCode(TYPE_CODES);
const FLAGS = byCode(FLAG_CODES);
const NEWLINE = 0x0a;

type Fields = ReadonlyMap<string, Field>;

export class ProviderIndex {
  readonly #bytes: Buffer;
  readonly #objects = new Map<string, Fields>();
  readonly #fieldsByCode = new Map<string, Field>();

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  find(key: string): Field | undefined {
    const fields = this.#object(key);
    return fields && { type: "object", fields };
  }

  /** The types and the provider, without the nested objects. */
  keys(): string[] {
    return this.#bytes.toString("latin1").match(/^[a-z]+ [^\t]+/gm) ?? [];
  }

  #object(key: string): Fields | undefined {
    const known = this.#objects.get(key);
    if (known) return known;
    const line = this.#line(key);
    if (line === undefined) return undefined;
    const fields = new Map<string, Field>();
    for (const entry of line === "" ? [] : line.split(" ")) {
      const colon = entry.lastIndexOf(":");
      fields.set(entry.slice(0, colon), this.#field(entry.slice(colon + 1)));
    }
    this.#objects.set(key, fields);
    return fields;
  }

  #field(code: string): Field {
    const field = this.#fieldsByCode.get(code) ?? this.#decode(code);
    this.#fieldsByCode.set(code, field);
    return field;
  }

  #decode(code: string): Field {
    const rest = code.slice(1);
    const flag = FLAGS.get(code.charAt(0));
    if (flag) return Object.assign(this.#decode(rest), { [flag]: true });
    const type = TYPES.get(code.charAt(0)) as FieldType;
    if (type !== "object") return rest ? { type, element: this.#field(rest) } : { type };
    // A resource can nest hundreds of blocks, of which a module uses a few.
    return Object.defineProperty({ type }, "fields", { enumerable: true, get: () => this.#object(rest) });
  }

  #line(key: string): string | undefined {
    const bytes = this.#bytes;
    const wanted = `${key}\t`;
    let low = 0;
    let high = bytes.length;
    while (low < high) {
      const end = bytes.indexOf(NEWLINE, (low + high) >>> 1);
      const start = bytes.lastIndexOf(NEWLINE, end - 1) + 1;
      const head = bytes.toString("latin1", start, start + wanted.length);
      if (head === wanted) return bytes.toString("latin1", start + wanted.length, end).trimEnd();
      if (head < wanted) low = end + 1;
      else high = start;
    }
    return undefined;
  }
}

function byCode<Name extends string>(codes: Record<Name, string>): ReadonlyMap<string, Name> {
  return new Map((Object.keys(codes) as Name[]).map((name) => [codes[name], name]));
}
