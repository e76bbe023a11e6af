/**
 * A provider of the 0.12 era keeps an argument that it has removed in its schema, in order to refuse it with a hint. Only
 * `validate` tells those from the ones that work.
 */

import { type Field, fieldsOf, type SchemaKind } from "../../src/analysis/schema/field.ts";
import { exampleBlock, sampleValue } from "./example.ts";
import { validateWith } from "./release.ts";

type Schemas = ReadonlyMap<string, Field>;

interface Probe {
  readonly key: string;
  /** A top-level field to set alone. Without it, everything is set. */
  readonly only?: string;
}

export function withoutRemoved(provider: string, release: string, schemas: Schemas): Schemas {
  const removed = new Set<string>();

  /** Returns the probes that it takes to look behind arguments which exclude each other. */
  function run(probes: readonly Probe[]): Probe[] {
    const files = Object.fromEntries(probes.map((probe, index) => [`${index}.tf`, probeText(probe, index, schemas)]));
    return validateWith(provider, release, files).flatMap(({ summary, range }) => {
      const key = probes[Number.parseInt(range?.filename ?? "", 10)]?.key;
      const [, path, problem] = /^"([\w.]+)": (\[REMOVED\]|conflicts with)/.exec(summary) ?? [];
      if (!key || !path) return [];
      if (problem === "[REMOVED]") removed.add(`${key} ${path.replaceAll(/\.\d+/g, "")}`);
      return problem === "[REMOVED]" ? [] : [{ key, only: path.split(".")[0] as string }];
    });
  }

  run(run([...schemas.keys()].map((key) => ({ key }))));
  return new Map([...schemas].map(([key, schema]) => [key, prune(schema, `${key} `, removed)]));
}

function probeText({ key, only }: Probe, index: number, schemas: Schemas): string {
  const [kind, type] = key.split(" ") as [SchemaKind, string];
  const text = exampleBlock(kind, type, `probe${index}`, schemas.get(key) as Field, {
    wants: (path) => path !== "id" && (only === undefined || path.split(".")[0] === only),
    valueOf: (_, field) => sampleValue(field),
  });
  // The default configuration would be validated along with every other probe.
  return kind === "provider" ? text.replace("{", `{\n  alias = "probe${index}"`) : text;
}

function prune(field: Field, prefix: string, removed: ReadonlySet<string>): Field {
  if (field.element) return { ...field, element: prune(field.element, prefix, removed) };
  const kept = [...(fieldsOf(field) ?? [])].filter(([name]) => !removed.has(prefix + name));
  const fields = new Map(kept.map(([name, each]) => [name, prune(each, `${prefix}${name}.`, removed)]));
  return field.fields ? { ...field, fields } : field;
}
