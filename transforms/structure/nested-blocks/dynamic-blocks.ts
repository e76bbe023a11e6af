/** What a `dynamic` block must contain to stand for the blocks that a list of maps gave, and its text in both formats. */
import {
  type Code,
  code,
  type Field,
  type Fragment,
  has,
  isOnly,
  joinCode,
  member,
  SEQUENCE,
  Trait,
  Type,
  UNKNOWN,
  type Value,
  withTraits,
} from "../../../src/edit/index.ts";

export interface DynamicBlock {
  readonly name: string;
  readonly iterator: string;
  /** Each argument's expression. */
  readonly args: readonly (readonly [string, string])[];
  /** Each nested block, with the expression for its `for_each`. */
  readonly blocks: readonly (readonly [DynamicBlock, string])[];
}

export function hasKnownKeys(value: Value): value is Value & { readonly fields: NonNullable<Value["fields"]> } {
  return value.types === Type.map && value.fields !== undefined && !has(value, Trait.otherKeys | Trait.unset);
}

/** `outer` holds the iterators that are in use, since a block may have the name of one around it. */
export function planDynamicBlock(
  name: string,
  schema: Field | undefined,
  element: Value,
  outer: readonly string[] = [],
): DynamicBlock {
  const isTaken = outer.includes(name) || /^(?:var|local|module|data|path|self|count|each|terraform)$/.test(name);
  const iterator = isTaken ? `${name}_${outer.length + 1}` : name;
  const settable = [...(schema?.fields ?? [])].filter(([, field]) => !field.isReadOnly && !field.isLater);
  // A caller may set any key. Those in sight count too, since an older provider may have had more.
  const inSight = element.fields?.keys() ?? [];
  const keys = new Set([...(hasKnownKeys(element) ? [] : settable.map(([key]) => key)), ...inSight]);

  const args: [string, string][] = [];
  const blocks: [DynamicBlock, string][] = [];
  for (const key of keys) {
    const field = schema?.fields?.get(key);
    const given = element.fields?.get(key) ?? UNKNOWN;
    if (field && (field.isBlock || (field.element?.type === "object" && field.type !== "map"))) {
      const read = `try(${iterator}.value.${key}, [])`;
      // 0.11 took one map for a list of one.
      const items = isOnly(given, SEQUENCE) ? member(given) : given.types === Type.map ? given : UNKNOWN;
      const known = hasKnownKeys(element) ? items : withTraits(items, Trait.otherKeys);
      const isList = hasKnownKeys(element) && isOnly(given, SEQUENCE);
      const nested = planDynamicBlock(key, field.element ?? field, known, [...outer, iterator]);
      blocks.push([nested, isList ? read : `flatten([${read}])`]);
    } else {
      const read = field?.isRequired ? `${iterator}.value.${key}` : `lookup(${iterator}.value, "${key}", null)`;
      // Later engines take "1" for a bool, but not 1.
      args.push([key, field?.type === "bool" && given.types & Type.number ? `tostring(${read})` : read]);
    }
  }
  return { name, iterator, args, blocks };
}

export function printDynamicBlock({ name, iterator, args, blocks }: DynamicBlock, collection: Fragment): Code {
  const lines = args.map(([key, value]) => `${key} = ${value}`).join("\n");
  const nested = blocks.map(([block, items]) => printDynamicBlock(block, items));
  const content = joinCode([...(lines ? [lines] : []), ...nested], "\n\n");
  const renamed = iterator === name ? "" : `iterator = ${iterator}\n`;
  return code`dynamic "${name}" {\nfor_each = ${collection}\n${renamed}\ncontent {\n${content}\n}\n}`;
}

/** The members that follow `"for_each"` in a JSON file. */
export function printJsonMembers({ name, iterator, args, blocks }: DynamicBlock): string {
  const interpolated = (expression: string): string => JSON.stringify(`\${${expression}}`);
  const nested = blocks.map(
    ([block, items]) => `"${block.name}": { "for_each": ${interpolated(items)}, ${printJsonMembers(block)} }`,
  );
  const content = [
    ...args.map(([key, value]) => `"${key}": ${interpolated(value)}`),
    ...(nested.length > 0 ? [`"dynamic": { ${nested.join(", ")} }`] : []),
  ];
  return `${iterator === name ? "" : `"iterator": "${iterator}", `}"content": { ${content.join(", ")} }`;
}
